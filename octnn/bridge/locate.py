"""Which Octave octnn uses."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from octnn.errors import OctnnError

CHOICE_VARIABLE = "OCTAVE_EXECUTABLE"


class OctaveNotFoundError(OctnnError):
    """There is no Octave to run."""


@dataclass(frozen=True)
class Installation:
    executable: Path
    reason: str

    @property
    def environment(self) -> dict[str, str]:
        """The variables that it needs: a conda build finds its own files only through OCTAVE_HOME."""
        prefix = self.executable.resolve().parent.parent
        return {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}


def private_folder() -> Path:
    return user_cache_path("octnn") / "octave"


def completion_marker() -> Path:
    """Written last, so that an interrupted install is never used."""
    return private_folder() / ".complete"


def find_octave() -> Installation:
    """The Octave that OCTAVE_EXECUTABLE names, else the system's, else the private one."""
    if chosen := os.environ.get(CHOICE_VARIABLE):
        if found := shutil.which(chosen):
            return Installation(_without_launcher(found), f"named by {CHOICE_VARIABLE}")
        raise OctnnError(f"{CHOICE_VARIABLE} is {chosen!r}, which is not a program. Correct it, or unset it.")
    if found := shutil.which("octave-cli") or shutil.which("octave"):
        return Installation(_without_launcher(found), "found on PATH")
    if found := _from_windows_installer():
        return Installation(Path(found), "found where its installer puts it")
    if completion_marker().exists():
        return Installation(private_folder() / "bin" / "octave-cli", "octnn's private copy")
    raise OctaveNotFoundError("Octave was not found. Run `octnn doctor --install` to get it.")


def _from_windows_installer() -> str | None:
    """The newest, by its version. The installer leaves PATH alone."""
    roots = [("PROGRAMFILES", ""), ("LOCALAPPDATA", "Programs")]
    programs = [
        str(program)
        for variable, below in roots
        if variable in os.environ
        for program in Path(os.environ[variable], below).glob("GNU Octave/*/mingw64/bin/octave-cli.exe")
    ]
    return max(programs, key=lambda name: list(map(int, re.findall(r"\d+", name))), default=None)


def _without_launcher(program: str) -> Path:
    """`octave` only launches `octave-cli`, and conda's launcher fails outside an activated environment."""
    path = Path(program).absolute()
    return Path((path.stem == "octave" and shutil.which("octave-cli", path=path.parent)) or path)
