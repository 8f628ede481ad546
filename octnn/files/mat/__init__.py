"""MAT-files, as `save -v6` and `save -v7` write them.

SciPy's reader and writer are not used, because they alter values that Octave saves: text that is not ASCII,
small char matrices, logicals and sparse logicals.
"""

from octnn.files.mat.reader import read_mat
from octnn.files.mat.writer import write_mat

__all__ = ["read_mat", "write_mat"]
