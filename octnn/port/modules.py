"""The name of the Python module for each `.m` file."""

import keyword
import sys
from collections.abc import Container

from octnn.port.names import unused_name

# What a port, or a notebook that runs one, may import beside the standard library.
_PACKAGES = {
    *("octnn", "numpy", "scipy", "threadpoolctl", "matplotlib", "mpl_toolkits", "pylab", "PIL", "contourpy"),
    *(
        "cycler",
        "dateutil",
        "fontTools",
        "kiwisolver",
        "packaging",
        "pyparsing",
        "six",
        "IPython",
        "ipykernel",
    ),
    *("sitecustomize", "usercustomize", "__main__", "__init__"),
}


def module_name(stem: str, stems: Container[str] = ()) -> str:
    """The stem itself, unless that would hide a module that Python needs: `random.m` gives `random_.py`."""
    hides = stem in sys.stdlib_module_names or stem in _PACKAGES or keyword.iskeyword(stem)
    return unused_name(f"{stem}_", stems) if hides else stem
