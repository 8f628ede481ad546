import time

import psutil


def has_ended(process, seconds=20):
    """Whether a process is gone, or goes soon. One that only waits to be reaped is gone."""
    deadline = time.monotonic() + seconds
    try:
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
    except psutil.NoSuchProcess:
        pass
    return True
