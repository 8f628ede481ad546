"""Passing on what Octave prints, as it comes."""

import codecs
import sys
from pathlib import Path


class Printed:
    """Follows the two files into which a streaming request sends Octave's stdout and stderr."""

    def __init__(self, folder: Path) -> None:
        self._files = {name: open(folder / name, "w+b", buffering=0) for name in ("stdout", "stderr")}  # noqa: SIM115
        self._decoders = {name: codecs.getincrementaldecoder("utf-8")("replace") for name in self._files}

    def pass_on(self) -> None:
        for name, file in self._files.items():
            if text := self._decoders[name].decode(file.read()):
                print(text, end="", file=getattr(sys, name), flush=True)

    def close(self) -> None:
        for file in self._files.values():
            file.close()
