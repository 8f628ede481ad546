"""The process in which a probing port runs: `python -m octnn.port.probing PORT RESULT SECONDS DRAWS`."""

import _thread
import os
import pickle
import runpy
import signal
import sys
import threading
import time
import traceback
from pathlib import Path

from octnn.translate import probe

REPEATS = 30
REPEAT_SECONDS = 2
SHORT_SECONDS = 4


def main(port: str, result: str, seconds: str, draws: str) -> None:
    """A short script that draws random numbers is run several times, to show what may vary."""
    target, folder = Path(result).absolute(), os.getcwd()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts without it
    timer = threading.Timer(float(seconds), _thread.interrupt_main)
    sys.path.insert(0, folder)
    try:
        timer.start()
        start = time.process_time()
        _run(port)
        until = time.process_time() + REPEAT_SECONDS
        for _ in range(REPEATS * int(draws) * (time.process_time() - start < SHORT_SECONDS)):
            if time.process_time() < until and os.getcwd() == folder:
                _run(port)
    except KeyboardInterrupt:
        traceback.print_exc()
    timer.cancel()
    target.write_bytes(pickle.dumps(probe.found))
    os._exit(0)  # its figures are of no use


def _run(port: str) -> None:
    try:
        runpy.run_path(port, run_name="__main__")
    except (Exception, SystemExit):  # what was seen so far still holds
        traceback.print_exc()


if __name__ == "__main__":
    main(*sys.argv[1:])
