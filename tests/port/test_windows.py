"""On a terminal with a display, figures are drawn and tended while the script waits."""

import os
import pty
import signal
import subprocess
import sys

import pytest

from octnn.port import port
from tests.port.folders import lay_out

# A matplotlib backend whose window is a line of text, printed when its events are seen to.
BACKEND = """
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

class Manager(FigureManagerBase):
    def show(self):
        self.is_open = True

class FigureCanvas(FigureCanvasAgg):
    manager_class, picture = Manager, None

    def draw(self):
        super().draw()
        self.picture = f"window: {len(self.figure.gca().lines)} lines"

    def flush_events(self):
        if self.picture and self.manager.is_open:
            print(self.picture, flush=True)
            self.picture = None
"""


@pytest.fixture
def start(tmp_path):
    """Run the port of some code with a terminal for its keyboard. Gives the process, and a way to type."""
    keyboard, terminal = pty.openpty()
    started = []

    def run(code):
        port(lay_out(tmp_path / "m", main=code), tmp_path, verify=False)
        (tmp_path / "window.py").write_text(BACKEND)
        process = subprocess.Popen(
            [sys.executable, "main.py"],
            cwd=tmp_path,
            env={**os.environ, "MPLBACKEND": "module://window"},
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            # A test run in the background would pass on that it ignores Ctrl-C. The alarm ends a hang.
            preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(60)),
        )
        started.append(process)
        return process, lambda keys: os.write(keyboard, keys.encode())

    yield run
    for process in started:
        process.kill()
        process.communicate()
    os.close(keyboard)
    os.close(terminal)


def test_a_figure_is_drawn_whenever_the_script_waits(start, tmp_path):
    code = "plot(1:2); hold on; pause; plot(2:3); disp(input('', 's')); plot(3:4); pause(0.01); close all"
    process, type_ = start(code)
    assert process.stdout.readline() == "window: 1 lines\n"
    type_("\n")
    assert process.stdout.readline() == "window: 2 lines\n"
    type_("yes\n")
    assert process.stdout.read() == "yes\nwindow: 3 lines\n"
    assert process.wait() == 0
    assert not list(tmp_path.glob("*.png"))


def test_windows_stay_open_at_the_end(start):
    process, _ = start("plot(1:2)")
    assert process.stdout.readline().startswith("Close the figures")
    assert process.stdout.readline() == "window: 1 lines\n"
    process.send_signal(signal.SIGINT)
    assert (process.stdout.read(), process.wait()) == ("", 0)


def test_ctrl_c_in_a_pause_ends_the_script_at_once(start):
    process, _ = start("plot(1:2); pause")
    assert process.stdout.readline() == "window: 1 lines\n"
    process.send_signal(signal.SIGINT)
    assert process.stdout.read().endswith("KeyboardInterrupt\n")
