"""Nothing here downloads: where a test installs, the download is replaced by a link to the real Octave."""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from octnn.bridge import install
from octnn.bridge.locate import completion_marker, find_octave, private_folder


@pytest.fixture
def fetches(tmp_path, monkeypatch):
    """A machine without Octave. The list grows with each download."""
    real, fetches = find_octave(), []

    async def fetch(folder, downloads, report):
        fetches.append(folder)
        (folder / "bin").mkdir(parents=True)
        report("Downloading", 0.5)
        time.sleep(0.1)
        (folder / "bin" / "octave-cli").symlink_to(real.executable)

    monkeypatch.setattr(install, "_fetch", fetch)
    monkeypatch.setattr(install, "NEEDED_BYTES", 1)
    monkeypatch.setattr("octnn.bridge.locate.user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    return fetches


def test_says_which_octave_and_installs_nothing_where_there_is_one(cli, octave, monkeypatch):
    monkeypatch.delattr(install, "install_octave")
    result = cli("doctor", "--install")
    assert result.exit_code == 0
    for fact in octave.installation.executable, octave.installation.reason, octave.version(), "works":
        assert str(fact) in result.stdout


def test_without_octave_it_says_what_to_do(cli, fetches):
    result = cli("doctor")
    assert (result.exit_code, fetches) == (2, [])
    assert "octnn doctor --install" in result.stderr


def test_a_program_that_is_no_octave_is_reported(cli, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", shutil.which("false"))
    result = cli("doctor")
    assert result.exit_code == 2
    assert "false: this Octave does not work" in result.stderr


def test_an_interrupted_install_is_never_used_and_is_taken_up_again(cli, fetches):
    def interrupt(step, share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install.install_octave(interrupt)
    assert private_folder().exists()
    assert cli("doctor").exit_code == 2
    result = cli("doctor", "--install")
    assert result.exit_code == 0
    assert "private copy" in result.stdout
    assert "Downloading: 50%" in result.stderr


def test_two_runs_at_once_install_once(fetches):
    with ThreadPoolExecutor() as pool:
        list(pool.map(install.install_octave, [lambda step, share: None] * 2))
    assert len(fetches) == 1
    assert completion_marker().exists()


def test_a_full_disk_is_noticed_before_the_download(cli, fetches, monkeypatch):
    monkeypatch.setattr(install, "NEEDED_BYTES", 10**18)
    assert "GB is free" in cli("doctor", "--install").stderr
    assert not fetches


def test_a_failed_download_names_the_systems_command(cli, fetches, monkeypatch, tmp_path):
    async def offline(*arguments):
        raise ConnectionError("no network")

    (tmp_path / "dnf").symlink_to(sys.executable)
    monkeypatch.setattr(install, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(install, "_fetch", offline)
    assert "no network\nInstall it with `sudo dnf install octave`" in cli("doctor", "--install").stderr
    assert not completion_marker().exists()


def test_windows_is_sent_to_winget(cli, fetches, monkeypatch):
    monkeypatch.setattr(install, "sys", SimpleNamespace(platform="win32"))
    assert "winget install GNU.Octave" in cli("doctor", "--install").stderr
    assert not fetches
