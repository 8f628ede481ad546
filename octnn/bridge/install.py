"""Installing a private Octave from conda-forge, without root."""

import asyncio
import shutil
import subprocess
import sys
from collections.abc import Callable
from os import environ
from pathlib import Path

import rattler
from filelock import FileLock, Timeout

from octnn.bridge.locate import Installation, completion_marker, private_folder
from octnn.errors import OctnnError

VERSION = "10.3"
NEEDED_BYTES = 3 * 10**9

_PLATFORM_COMMANDS = {
    "winget": "winget install GNU.Octave",
    "apt-get": "sudo apt-get install octave",
    "dnf": "sudo dnf install octave",
    "pacman": "sudo pacman -S octave",
    "zypper": "sudo zypper install octave",
    "apk": "sudo apk add octave",
    "pkg": "sudo pkg install octave",
    "brew": "brew install octave",
}

Report = Callable[[str, float], None]  # Takes the current step, and the share of the work that is done.


def install_octave(report: Report) -> None:
    """Fill the private folder. A run that was cut short is resumed, and a second run waits for the first."""
    try:
        if sys.platform not in ("linux", "darwin"):
            raise OctnnError("conda-forge has no Octave for this system")
        private_folder().parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(private_folder().with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            report("Waiting for another octnn, which is installing Octave", 0)
            lock.acquire()
        try:
            if not completion_marker().exists():
                _install(private_folder(), report)
        finally:
            lock.release()
    except Exception as error:  # rattler's errors have no common base.
        cause = " ".join(str(error).split())
        raise OctnnError(f"Octave could not be installed: {cause}\n{platform_advice()}") from error


def platform_advice() -> str:
    usual = {"win32": "winget", "darwin": "brew"}.get(sys.platform)
    manager = usual or next(filter(shutil.which, _PLATFORM_COMMANDS), None)
    if manager is None:
        return "Install the package `octave` with your system's package manager."
    return f"Install it with `{_PLATFORM_COMMANDS[manager]}`."


def _install(folder: Path, report: Report) -> None:
    downloads = folder.with_name("downloads")
    if folder.exists():  # Half linked. The downloads, which take the time, are kept.
        shutil.rmtree(folder)
    free = shutil.disk_usage(folder.parent).free
    if free + sum(file.lstat().st_size for file in downloads.rglob("*")) < NEEDED_BYTES:
        raise OctnnError(
            f"it needs {NEEDED_BYTES / 1e9:g} GB in {folder.parent}, and {free / 1e9:.1f} GB is free"
        )
    asyncio.run(_fetch(folder, downloads, report))
    _check_that_it_runs(Installation(folder / "bin" / "octave-cli", "just installed"))
    completion_marker().touch()
    shutil.rmtree(downloads, ignore_errors=True)


async def _fetch(folder: Path, downloads: Path, report: Report) -> None:
    report(f"Finding Octave {VERSION} on conda-forge", 0)
    records = await rattler.solve(
        ["conda-forge"],
        [f"octave {VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    progress = _Progress(records, report)  # type: ignore[abstract]  # The other hooks may stay empty.
    await rattler.install(records, folder, cache_dir=downloads / "packages", reporter=progress)


def _check_that_it_runs(octave: Installation) -> None:
    done = subprocess.run(
        [octave.executable, "--norc", "--no-history", "--eval", "mean(1:3);"],
        env=environ | octave.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise OctnnError(f"conda-forge's Octave does not run here: {done.stderr}")


class _Progress(rattler.InstallerReporter):
    """Counts bytes received. A package that an earlier run fetched counts in full."""

    def __init__(self, records: list[rattler.RepoDataRecord], report: Report) -> None:
        self.sizes = {record.name.normalized: record.size or 1 for record in records}
        self.names: dict[int, str] = {}
        self.received: dict[str, int] = {}
        self.report = report

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        self.names[operation] = package_name
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._count(self.names[download_idx], progress)

    def on_populate_cache_complete(self, cache_entry: int) -> None:
        self._count(self.names[cache_entry], self.sizes[self.names[cache_entry]])

    def _count(self, name: str, size: int) -> None:
        self.received[name] = size
        total = sum(self.sizes.values())
        self.report(f"Downloading and unpacking {total / 1e6:.0f} MB", sum(self.received.values()) / total)
