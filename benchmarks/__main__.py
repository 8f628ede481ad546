"""`python -m benchmarks [AREA...]` prints each ratio as a row of a Markdown table."""

import sys
from importlib import import_module

AREAS = [
    "training",
    "files",
    "bridge",
    "compare",
    "translation",
    "proving",
    "programs",
    "jit",
    "port",
    "scripts",
    "projects",
    "exercises",
]

for area in sys.argv[1:] or AREAS:
    print(f"\n## {area}\n\n| job | octnn, s | peer | peer, s | speed-up | goal |\n|---|--:|---|--:|--:|---|")
    for ratio in import_module(f"benchmarks.{area}").measure():
        goal = (
            f"{ratio.goal:.2g}x" + (", **missed**" if ratio.speed_up < ratio.goal else "")
            if ratio.goal
            else ""
        )
        cells = (
            ratio.job,
            f"{ratio.seconds:.3g}",
            ratio.peer,
            f"{ratio.peer_seconds:.3g}",
            f"{ratio.speed_up:.2f}x",
        )
        print("|", " | ".join([*cells, goal]), "|", flush=True)
