"""`octnn doctor`"""

from collections.abc import Callable
from functools import cache

import click

from octnn.bridge.locate import Installation, OctaveNotFoundError, find_octave
from octnn.cli.output import progress_bar
from octnn.errors import OctnnError

_PATIENCE = 60


@click.command()
@click.option("--install", is_flag=True, help="If there is no Octave, put one in your cache. Needs no root.")
def command(install: bool) -> None:
    """Say which Octave octnn uses, and check that it works.

    That is the one that OCTAVE_EXECUTABLE names, else the one on PATH, else octnn's private copy.
    """
    try:
        octave = find_octave()
    except OctaveNotFoundError as error:
        from octnn.bridge.install import install_octave, platform_advice

        if not install:
            raise OctnnError(f"{error}\nOr use your system's. {platform_advice()}") from None
        with progress_bar(otherwise=_log_by_tenths()) as report:
            install_octave(report)
        octave = find_octave()
    click.echo(f"Octave   {octave.executable} ({octave.reason})")
    click.echo(f"Version  {_version_through_bridge(octave)}")
    click.echo("Bridge   works: numbers and text went to Octave and came back right")


def _log_by_tenths() -> Callable[[str, float], None]:
    log = cache(lambda step, tenths: click.echo(f"{step}: {tenths}0%" if tenths else step, err=True))
    return lambda step, share: log(step, int(10 * share))


def _version_through_bridge(installation: Installation) -> str:
    from octnn.bridge.session import Octave

    try:
        with Octave(timeout=_PATIENCE) as octave:
            code = "B = A * A'; average = mean(A(:)); echoed = text; release = OCTAVE_VERSION;"
            got = octave.run(code, A=[[1, 2, 3], [4, 5, 6]], text="θ").variables
    except OctnnError as error:
        raise OctnnError(f"this Octave does not work: {error}", installation.executable) from error
    if (got["B"].tolist(), got["average"], got["echoed"]) != ([[14, 32], [32, 77]], 3.5, "θ"):
        raise OctnnError(f"this Octave gives wrong results: {got}", installation.executable)
    return got["release"]
