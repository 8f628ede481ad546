"""Laying out Octave files, and running their ports."""

import json
import os
import subprocess
import sys


def lay_out(folder, **files):
    """Write `name="code"` as name.m, and `name_txt="text"` as name.txt."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / (f"{name[:-4]}.txt" if name.endswith("_txt") else f"{name}.m")).write_text(text)
    return folder


def ported(cli, source, out, *options):
    """The exit code of `octnn port`, and its results by name."""
    done = cli("port", source, "-o", out, "--json", *options)
    return done.exit_code, {result["name"]: result for result in json.loads(done.stdout)["results"]}


def run_script(script):
    environment = {**os.environ, "MPLBACKEND": "Agg"}
    done = subprocess.run(
        [sys.executable, script.name],
        cwd=script.parent,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done
