"""Files, the terminal and the clock."""

import io
import os
import pty
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from octnn import runtime as rt
from tests.runtime.oracle import disagreements

FILES = {
    "lines.txt": "one two\r\n\nné 3\nlast",
    "vocab.txt": "1\taa\n2\tab\n",
    "table.txt": "1,2,3\n4,5,6\n",
    "ragged.csv": "x,y\n1,2,3\n\n4,,5e1\n6\n",
    "spaced.txt": "1  2\n 3\t4\n",
}
READING = [
    "f = fopen('~/lines.txt'); c = {fgetl(f), fgets(f), feof(f), ftell(f)};"
    " d = {fgetl(f), fgetl(f), feof(f), fgetl(f)};",
    "f = fopen('~/lines.txt'); a = fgets(f, 2); frewind(f); b = fscanf(f, '%c', inf); c = fgets(f);",
    "f = fopen('~/lines.txt'); c = {fgetl(f), fgetl(f)};",
    "f = fopen('~/vocab.txt'); c = {fscanf(f, '%d', 1), fscanf(f, '%s', 1), fscanf(f, '%d', 1), feof(f)};",
    "f = fopen('~/vocab.txt'); c = {fgetl(f), feof(f), fgetl(f), feof(f)};",
    "f = fopen('~/table.txt'); a = fscanf(f, '%f,%f,%f', [3 Inf]);",
    "f = fopen('~/table.txt'); fprintf(f, 'x');",
    "f = fopen('~/table.txt'); a = [fseek(f, -2, 'eof') fseek(f, 99) ftell(f)]; b = fgetl(f);",
    "[a, b] = fopen('~/none'); f = fopen('~/lines.txt');",
]
WHOLE = [
    "a = fileread('~/lines.txt'); b = load('~/table.txt');",
    "c = csvread('~/ragged.csv'); d = dlmread('~/spaced.txt');",
    "a = csvread('~/table.txt', 1, 1); b = dlmread('~/table.txt', ',', [0 1 0 2]);",
    "c = dlmread('~/table.txt');",
    "a = load('~/none'); % message",
    "a = fgetl(-1); % message",
    "a = [exist('~/table.txt', 'file') exist('~') exist('~/none')];",
    "a = [exist('OCTAVE_VERSION') exist('sum', 'var')];",
    "a = [isfile('~/table.txt') isfolder('~') isfile('~') stdin stdout stderr ischar(pwd) issparse(1)];",
    "f = fopen('~/out', 'w'); fprintf(f, '%d é\\n', 1:2); fclose(f);"
    " f = fopen('~/out', 'a'); fputs(f, 'x'); fclose(f); f = fileread('~/out');",
    "csvwrite('~/out', [1 pi;-3 1e20]); a = fileread('~/out');",
    "dlmwrite('~/out', [1 2], '\\t'); b = fileread('~/out');",
    "a = imread('~/colour.png'); b = imread('~/grey.png');",
    "a = imread('~/none.png');",
    "a = dlmread('~/ragged.csv', ',', 'emptyvalue', NaN); b = csvread('~/table.txt', 'B1:C2');",
    "dlmwrite('~/out', [pi 2;3 4], 'delimiter', '\\t', 'precision', 3); a = fileread('~/out');",
    "dlmwrite('~/out', [pi 2], ';', 1, 2); dlmwrite('~/out', 5, '-append'); a = fileread('~/out');",
    "csvwrite('~/out', [pi 2], 'precision', '%.2f', 'newline', 'pc', 'roffset', 1); a = fileread('~/out');",
    "imwrite(uint8(reshape(1:24, 2, 4, 3)), '~/out.png'); a = imread('~/out.png');",
    "imwrite([true false], '~/out.png'); a = imread('~/out.png');",
    "imwrite([0 0.2;1 2], '~/out.bmp'); a = imread('~/out.bmp');",
    "a = etime([2020 2 28 1 2 3], [2020 3 1 0 0 1.5]); b = size(clock); c = class(tic); d = time > cputime;",
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_files_read_and_write_as_in_octave(octave, folder):
    for name, content in FILES.items():
        (folder / name).write_bytes(content.encode())
    pixels = np.arange(18, dtype=np.uint8).reshape(2, 3, 3) * 9
    Image.fromarray(pixels).save("colour.png")
    Image.fromarray(pixels[..., 0]).save("grey.png")
    sources = [f"{line} f = fclose(f);" for line in READING] + WHOLE
    assert not disagreements(octave, [source.replace("~", str(folder)) for source in sources])


def test_octave_loads_what_is_saved(octave, folder):
    rt.save("a.mat", x=np.arange(3), name="né", other=1)
    rt.save("-ascii", "b.txt", x=np.array([[1.5, -2]]))
    left = octave.run("load(a); y = load(b);", a=str(folder / "a.mat"), b=str(folder / "b.txt")).variables
    assert left["x"].dtype == float and left["x"].tolist() == [[0], [1], [2]] and left["name"] == "né"
    assert left["y"].tolist() == [[1.5, -2]]
    assert list(rt.load("a", "x", "o*")) == ["x", "other"]


def test_input_reads_piped_lines_and_then_raises(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("q\n[1 2]\n"))
    rt.pause()
    rt.pause(1e6)
    assert rt.input("50%? ", "s") == "q"
    assert rt.input("").tolist() == [[1, 2]]
    with pytest.raises(rt.Error, match="reading user-input failed"):
        rt.input("", "s")
    assert capsys.readouterr().out == "50%? \n"


def test_pause_waits_for_a_line_on_a_terminal(monkeypatch):
    ours, theirs = pty.openpty()
    os.write(ours, b"first\nsecond\n")
    with open(theirs) as terminal:
        monkeypatch.setattr("sys.stdin", terminal)
        rt.pause()
        assert rt.input("", "s") == "second"
    os.close(ours)


def test_screen_commands_print_nothing_into_a_pipe(capsys):
    for name in ("clc", "home", "more", "page_screen_output", "page_output_immediately"):
        rt.BUILTINS[name].function()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("leave", [rt.exit, rt.quit])
def test_exit_ends_the_program(leave):
    with pytest.raises(SystemExit, match="3"):
        leave(3)


def test_toc_prints_only_as_a_statement(capsys):
    rt.tic()
    assert rt.toc() >= 0 and capsys.readouterr().out == ""
    rt.toc(nargout=0)
    assert capsys.readouterr().out.startswith("Elapsed time is ")


def test_import_loads_nothing_heavy():
    code = (
        "import sys, octnn.runtime; print(*{'scipy', 'matplotlib', 'PIL', 'numpy.random'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_a_script_that_runs_out_of_input_ends_without_a_traceback():
    script = "from octnn import runtime as rt\nwhile rt.input('More? ', 's') != 'q': pass"
    done = subprocess.run([sys.executable, "-c", script], input="y\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "More? More? \n")
    assert done.stderr == "The script stopped here: it asks for input, and there is no more.\n"
