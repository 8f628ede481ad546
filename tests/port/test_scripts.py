import os
import subprocess
import sys

import nbformat
import numpy as np
from jupyter_client.manager import start_new_kernel

import octnn
from octnn.bridge.locate import find_octave
from octnn.port import port
from tests.port.folders import lay_out, run_script

EXERCISE = r"""%% A line through some points
clear; close all; clc
global calls
calls = 0;
load points.mat
rand('state', 3);
order = randperm(numel(y));
X = [ones(numel(y), 1), x(order)];
y = y(order);
fprintf('Row %d: %.3f\n', [order(1:3); y(1:3)']);
pause;

%% Fit it
theta = descend(X, y, rand(2, 1))
try
  theta(3)
catch failure
  disp('there is no third weight')
end
if exist('theta', 'var'), fprintf('%d calls\n', calls); end

%% Read the notes
file = fopen('notes.txt');
line = fgetl(file);
fclose(file);
while ~isempty(line)
  [word, line] = strtok(line);
  disp(regexprep(upper(word), '[0-9]+', '#'))
end
"""
DESCEND = """function theta = descend(X, y, theta)
  global calls
  for step = 1:200
    theta -= 0.05 * X' * (X * theta - y) / rows(X);
    calls++;
  end
"""
DRAWING = """%% Points
x = (1:5)';
plot(x, x .^ 2, 'rx');
%% A line on the same axes
hold on
plot(x, 5 * x);
%% No drawing
fprintf('%d\\n', total(x));
"""


def test_a_ported_script_prints_what_octave_prints(tmp_path):
    source = lay_out(tmp_path / "m", exercise=EXERCISE, descend=DESCEND, notes_txt="fit 20 points\n")
    octnn.save(source / "points.mat", x=np.arange(6.0), y=np.arange(6.0) ** 1.5)
    stand_ins = lay_out(tmp_path / "stand-ins", pause="function pause\nend", clc="function clc\nend")
    installation = find_octave()
    words = [installation.executable, "-qfH", "-p", stand_ins, "exercise.m"]
    environment = {**os.environ, **installation.environment}
    theirs = subprocess.run(words, cwd=source, env=environment, capture_output=True, text=True, check=True)
    assert port(source, tmp_path / "py", verify=False).copied == ["notes.txt", "points.mat"]
    assert "200 calls" in theirs.stdout
    assert run_script(tmp_path / "py" / "exercise.py").stdout == theirs.stdout


def test_a_notebook_has_a_cell_for_each_section_and_runs_from_top_to_bottom(tmp_path):
    source = lay_out(tmp_path / "m", drawing=DRAWING, total="function t = total(x)\nt = sum(x);")
    for _ in range(2):
        assert port(source, tmp_path / "py", verify=False, notebook=True).exit_code == 0
    notebook = nbformat.read(tmp_path / "py" / "drawing.ipynb", as_version=4)
    nbformat.validate(notebook)
    kernel, client = start_new_kernel(cwd=str(tmp_path / "py"))
    shown = []
    try:
        for cell in notebook.cells:
            messages = []
            reply = client.execute_interactive(cell.source, output_hook=messages.append, timeout=100)
            assert reply["content"]["status"] == "ok", reply["content"]
            contents = [each["content"] for each in messages]
            pictures = ["picture" for each in contents if "image/png" in each.get("data", {})]
            shown.append(pictures + [each["text"] for each in contents if "text" in each])
        lines = client.execute_interactive("assert len(plt.gca().lines) == 2", output_hook=messages.append)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert shown == [[], ["picture"], ["picture"], ["15\n"]]
    assert lines["content"]["status"] == "ok"
    assert not list((tmp_path / "py").glob("*.png"))


def test_a_script_is_as_silent_as_octave_about_inf_and_nan(tmp_path):
    text = "x = [0; 1];\nif exist('OCTAVE_VERSION')\n  fprintf('%f ', x ./ x(1), exp(1000 * x));\nend"
    port(lay_out(tmp_path / "m", main=text), tmp_path / "py", verify=False)
    done = run_script(tmp_path / "py" / "main.py")
    assert (done.stdout, done.stderr) == ("NaN Inf 1.000000 Inf ", "")


def test_a_bad_data_file_is_named_when_porting_and_when_running(tmp_path):
    files = {"main": "disp(1)\nA = load('table.txt');", "careful": "try, A = load('table.txt'); end"}
    source = lay_out(tmp_path / "m", **files, table_txt="1 2\n3 n/a\n")
    careful, main = port(source, tmp_path / "py", verify=False).results
    [gap] = main.gaps
    assert careful.verdict == "unverified" and gap.line == 2 and "table.txt:2" in gap.cause
    port(lay_out(source, table_txt="1 2\n"), tmp_path / "py", verify=False)
    lay_out(tmp_path / "py", table_txt="1 2\n3 n/a\n")
    done = subprocess.run([sys.executable, "main.py"], cwd=tmp_path / "py", capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("error: load: table.txt:2: column 2 holds 'n/a'")
