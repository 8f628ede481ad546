"""The cell magics."""

import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from IPython.core.magic import Magics, cell_magic, magics_class

from octnn.bridge import drawing
from octnn.bridge.session import Octave
from octnn.compare.workbench import Workbench
from octnn.errors import InputError, OctnnError
from octnn.notebook import variables

_DRAWS = re.compile(rf"(?m)^[^%#]*?\b({'|'.join(drawing.NAMES)}) *\(")


class CellError(OctnnError):
    """Shown as one line: octnn's own frames would tell the user nothing."""

    def _render_traceback_(self) -> list[str]:
        return [f"Error: {self}"]


@click.command()
@click.option("-i", "inputs", multiple=True)
@click.option("-o", "outputs", multiple=True)
def _run_options() -> None: ...


@magics_class
class OctnnMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._shell = shell
        self._octave: Octave | None = None
        self._bench = Workbench()  # Its own Octave, as a proof must not disturb the cells'.
        self._scratch = tempfile.TemporaryDirectory(prefix="octnn-")
        self._added_folders: list[Path] = []

    @cell_magic
    def octnn_run(self, line: str, cell: str) -> None:
        """Run the cell in Octave. It gets the variables that it names, and gives back those that it sets.

        `-i X,y` passes only these in, and `-o theta` takes only these out.
        """
        with _plain_errors():
            options = _run_options.make_context("%%octnn_run", shlex.split(line)).params
            inputs, outputs = (re.findall(r"\w+", " ".join(options[each])) for each in ("inputs", "outputs"))
            given = (
                variables.chosen(inputs, self._visible)
                if inputs
                else variables.mentioned(cell, self._visible)
            )
            left = self._run(cell, given)
            if missing := [name for name in outputs if name not in left]:
                raise InputError(f"the cell leaves no variable {missing[0]}")
            for name, value in variables.changed(given, left).items():
                if name in outputs or not (outputs or name == "ans"):
                    self._shell.user_ns[variables.python_name(name)] = value
        if _DRAWS.search(cell):
            print("Octave's plots are not drawn here. Plot the variables in Python.", file=sys.stderr)

    @cell_magic
    def octnn_port(self, line: str, cell: str) -> object:
        """Show the cell beside its NumPy, typed by the notebook's variables and proven on them.

        It changes no variable. The result's `.code` is the NumPy.
        """
        from octnn.notebook.porting import port_cell

        with _plain_errors():
            if line.strip():
                raise InputError("%%octnn_port takes no options, and its code starts on the next line")
            return port_cell(self._bench, cell, variables.mentioned(cell, self._visible))

    @property
    def _visible(self) -> dict[str, Any]:
        hidden = self._shell.user_ns_hidden
        return {name: value for name, value in self._shell.user_ns.items() if hidden.get(name) is not value}

    def _run(self, cell: str, given: dict[str, Any]) -> dict[str, Any]:
        """From a file, so that an error has a line. It is no `.m`, or each cell would count as an edit."""
        self._octave = self._octave or Octave()
        file = Path(self._scratch.name).resolve() / "cell"
        file.write_text(f"1;\n{cell}", encoding="utf-8")
        folders = list(dict.fromkeys([Path.cwd(), *self._added_folders, file.parent]))
        quoted = str(file).replace("'", "''")  # It is parsed first, as `source` tells no syntax error's line.
        job = f"builtin ('__parse_file__', '{quoted}'); builtin ('source', '{quoted}');", given
        try:
            reply = self._octave.request("__octnn_run__", job, 1, folders, None, is_live=True, prints=True)
        except OctnnError as error:
            if error.file == file and error.line:
                raise OctnnError(f"line {error.line - 1}: {error.cause}") from None
            raise
        self._added_folders = reply.added_folders + self._added_folders
        return reply.outputs[0]


def load_ipython_extension(shell: Any) -> None:
    shell.register_magics(OctnnMagics)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        raise CellError(error.format_message()) from None
    except OctnnError as error:
        raise CellError(str(error)) from None
