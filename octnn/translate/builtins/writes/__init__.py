"""Assignment to a part of an array, a list or a dict: in place where Python does as Octave does."""

from octnn.translate.builtins.writes.containers import write
from octnn.translate.builtins.writes.fallback import by_runtime, path_of
from octnn.translate.builtins.writes.steps import DELETE, Step, Write, never_grew

__all__ = ["DELETE", "Step", "Write", "by_runtime", "never_grew", "path_of", "write"]
