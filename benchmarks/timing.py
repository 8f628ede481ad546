"""What the benchmarks share: timing side by side, and the row that each prints."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

OCTNN = str(Path(sys.executable).with_name("octnn"))
BY_PROCESSOR = os.environ.get("OCTNN_BENCH_CLOCK") == "cpu"  # for a machine that is busy with other work


def clock() -> float:
    """Seconds by the wall clock, or those that this process and its ended children have computed for."""
    return time.process_time() + sum(os.times()[2:4]) if BY_PROCESSOR else time.perf_counter()


@dataclass(frozen=True)
class Ratio:
    """octnn's seconds beside a peer's. `goal` is the least speed-up wanted: 0.5 allows twice the time."""

    job: str
    seconds: float
    peer: str
    peer_seconds: float
    goal: float | None = None

    @property
    def speed_up(self) -> float:
        return self.peer_seconds / self.seconds


def combined(job: str, ratios: Sequence[Ratio], goal: float | None, add: Callable[..., float] = sum) -> Ratio:
    ours, theirs = add(each.seconds for each in ratios), add(each.peer_seconds for each in ratios)
    return Ratio(job, ours, ratios[0].peer, theirs, goal)


def best_seconds(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's best time. The jobs take turns, so that a busy moment hits them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = clock()
            job()
            best[index] = min(best[index], clock() - start)
    return best


def command(*words: object, cwd: Path | None = None, exit_code: int = 0) -> Callable[[], None]:
    """A job that runs a program, which must end with `exit_code`."""

    def run() -> None:
        done = subprocess.run(list(map(str, words)), cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != exit_code:
            raise RuntimeError(f"{words} ended with {done.returncode}: {done.stdout + done.stderr!r}")

    return run
