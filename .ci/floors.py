"""Print each dependency in pyproject.toml, pinned to the oldest release that it admits."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
for requirement in project["dependencies"]:
    floor = re.fullmatch(r"([\w.-]+)>=([\d.]+)(?:,<[\d.]+)?", requirement)
    if not floor:
        raise SystemExit(f"pyproject.toml: {requirement!r} states no floor")
    print(f"{floor[1]}=={floor[2]}")
