"""`octnn port -e CODE` and `octnn port -`: a few lines of Octave, printed as NumPy."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from octnn.cli.output import print_json
from octnn.errors import InputError, OctnnError

_OWN_OPTIONS = {"source", "code", "args", "expressions", "exact", "as_json"}
_SECONDS = 60


def print_snippet(
    code: str | None,
    source: Path | None,
    args: Path | None,
    expressions: Sequence[str],
    exact: bool,
    as_json: bool,
) -> None:
    from octnn.port.snippets import listing
    from octnn.translate import snippet

    _refuse_other_options()
    if code is not None and source:
        raise click.UsageError("Give either -e or a file, not both.")
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if code is None else code
    if not text.strip():
        raise InputError("there is no code to translate")
    result = snippet(text.rstrip(), _examples(text, args, expressions), idiomatic=not exact)
    if as_json:
        print_json({"results": [{"name": "snippet", "verdict": "unverified", **result._asdict()}]})
    else:
        click.echo(listing(result))


def _refuse_other_options() -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") == click.core.ParameterSource.COMMANDLINE
        if is_given and option.name not in _OWN_OPTIONS:
            raise click.UsageError(f"A snippet is only printed, so it takes no {option.opts[-1]}.")


def _examples(text: str, args: Path | None, expressions: Sequence[str]) -> dict[str, Any]:
    """Only `--arg` needs Octave."""
    if not (args or expressions):
        return {}
    from octnn.bridge.session import Octave
    from octnn.compare.inputs.given import assigned_names, variables_in
    from octnn.files.values import NAME

    variables = variables_in(args) if args else {}
    for turn, name in enumerate(assigned_names(expressions)):
        if name not in NAME.findall(" ".join([text, *expressions[turn + 1 :]])):
            raise InputError(f"--arg names {name}, which the code does not use")
    if not expressions:
        return variables
    with Octave() as octave:
        job = "".join(f"{each};\n" for each in expressions), variables
        try:
            return octave.request("__octnn_run__", job, 1, [Path.cwd()], _SECONDS).outputs[0]
        except OctnnError as error:
            raise InputError(f"--arg failed in Octave: {error}") from None
