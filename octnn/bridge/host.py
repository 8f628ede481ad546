"""The program that holds oct2py and its Octave, one for each session.

Importing oct2py starts Octave, changes TERM, takes over Ctrl-C, and at exit deletes `./octave-workspace`.
In a process and a folder of its own, none of that reaches the user.

Each line on stdin is the Octave command that serves one request; each is answered by a line on stdout.
"""

import os
import queue
import shutil
import sys
import threading

import psutil

from octnn.bridge.family import kill_family


def end_with_owner(requests: "queue.SimpleQueue[str]") -> None:
    """Pass requests on. When stdin closes, however the owner ended, leave no process or file behind."""
    with open(0) as owner:
        for line in owner:
            requests.put(line)
    for child in psutil.Process().children():
        kill_family(child.pid)
    shutil.rmtree(os.getcwd(), ignore_errors=True)
    os._exit(0)


def main() -> None:
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=end_with_owner, args=[requests], daemon=True).start()
    answers, sys.stdout = sys.stdout, sys.stderr
    sys.stdin = open(os.devnull)  # noqa: SIM115 - oct2py answers Octave's prompts from here

    from oct2py import octave

    octave.feval("__octnn_start__", nout=0)
    while command := requests.get():
        # The request and the reply are files of octnn's own, so feval would only add two more to each call.
        octave._engine.line_handler = lambda line: None
        octave._engine.eval(command)
        print(file=answers, flush=True)


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
    os._exit(1)  # oct2py's own exit waits for half a second.
