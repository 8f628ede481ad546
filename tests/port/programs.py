"""Random Octave programs, and what Octave and their ports make of them."""

import random
import re
import warnings
from dataclasses import dataclass

import numpy as np

from octnn.files.values import cell_value, normalise
from octnn.port.translate import translate
from octnn.syntax import SourceError, parse

PARAMETERS = ("A", "B", "u", "v", "w", "k", "s")
LOCALS = ("x", "y", "z")
# How the translator learns the arguments: not at all, from one call, from all calls, or from the code itself.
HINTS = ("none", "first", "all", "inline")
# Loops leave out matrices with no rows: Octave 10 runs through their columns, and Octave 7 does not.
GRAMMAR = {
    "value": """<var> | <var> | <var> | <scalar> | <indexed> | <indexed> | <built> | <built> | <reduced>
        | <mask> | (<value> <op> <value>) | (<var> <op> <scalar>) | (<scalar> <op> <var>)
        | (<var> * <value>) | <var>' | -<var> | (<value>)' | (<var>' * <var>) | (<var> .^ 2)
        | <map>(<value>) | <shaped> | (<value>)(<index>) | (<var> / 2)""",
    "var": "A | A | B | u | u | v | w | x | x | y | y | z",
    "target": "x | x | y | y | z | A | u | v",
    "op": "+ | + | - | - | .* | .* | ./",
    "compare": "< | <= | == | != | > | >=",
    "map": """abs | floor | ceil | round | fix | sign | double | isnan | sqrt | logical | fliplr | flipud
        | diag""",
    "whole": "1 | 1 | 2 | 2 | 3 | 0 | k | k | k + 1 | k - 1 | <size> | <size>",
    "size": "size(<var>, 1) | size(<var>, 2) | numel(<var>) | length(<var>) | rows(<var>) | columns(<var>)",
    "scalar": """(<whole>) | (<whole>) | s | 0.5 | -1 | 2.5 | <var>(<one>) | <var>(<one>, <one>)
        | sum(<var>(:)) | true""",
    "one": "1 | 1 | 2 | end | end | end - 1 | k | k | k + 1 | <whole> | s",
    "span": """1:<whole> | 2:end | 1:end - 1 | end:-1:1 | 1:2:end | <whole>:<whole> | k:end | <whole>:-1:1
        | <one>:<one> | 2:2:<one> | end:-2:<one>""",
    "place": """: | : | <one> | <one> | <span> | <span> | [<one>, <one>] | [<one>; <one>] | [] | <mask>
        | w | find(<mask>)""",
    "index": "<place> | <place> | <place>, <place> | <place>, : | :, <place> | [1, 2; 2, 1]",
    "indexed": "<var>(<index>)",
    "mask": """(<var> <compare> <scalar>) | (<var> <compare> <var>) | (<var> > 0) | !(<var>)
        | isempty(<var>) | (<mask> & <mask>) | or(<mask>, <mask>)""",
    "built": """[<value>, <value>] | [<value>; <value>] | [<var>, <var>] | [<var>; <var>]
        | [<var>(:); <var>(:)] | [] | [<scalar>, <scalar>, <scalar>] | [<scalar>; <scalar>]
        | [<scalar>, <scalar>; <scalar>, <scalar>] | [<scalar>; <var>] | [<var>, <scalar>]
        | [ones(size(<var>, 1), 1), <var>] | (<whole>:<whole>) | (0:0.25:s) | (<whole>:-1:<whole>)
        | <fill>(<whole>, <whole>) | <fill>(<whole>) | <fill>(size(<var>)) | size(<var>)""",
    "fill": "zeros | zeros | ones | eye",
    "reduced": """<reduce>(<value>) | <reduce>(<var>) | <reduce>(<var>, <dim>) | <pick>(<value>)
        | <pick>(<var>, [], <dim>) | <pick>(<var>, <value>) | sum(sum(<value>)) | mean(<var>(:))
        | nnz(<value>) | find(<value>)""",
    "reduce": "sum | sum | sum | mean | prod | cumsum | any | all | sort | sumsq",
    "pick": "min | max",
    "dim": "1 | 2",
    "shaped": """reshape(<var>, <whole>, <whole>) | reshape(<var>, [], <whole>)
        | reshape(<var>, size(<var>)) | repmat(<var>, <whole>, <whole>) | <var>(:) | <var>(:)'
        | mod(<value>, <scalar>) | bsxfun(@minus, <var>, <var>)""",
    "simple": """<target> = <value>; | <target> = <value>; | <target> = <value>; | <target> = <var>;
        | <target>(<index>) = <scalar>; | <target>(<index>) = <value>; | <target>(<index>) = <indexed>;
        | <target>(end + 1) = <scalar>; | <target>(end + 1, :) = <value>;
        | <target>(:, <whole> + 2) = <value>; | <target>(<index>) = []; | <target> += <value>;
        | <target>(<index>) -= <scalar>; | <target> *= <scalar>; | [x, y] = <pick>(<value>);
        | [~, z] = <pick>(<var>, [], <dim>); | [y, z] = size(<value>); | [x, z] = sort(<var>);
        | k = <whole>;""",
    "turn": """<simple> | <target>(i) = <scalar> + i; | <target>(i, :) = <var>(i, :);
        | <target>(:, i) = <value>; | <target> = [<target>, i]; | <target> = [<target>; <var>(i, :)];
        | <target> += <var>(i); | k = i; | <target> = <var>(1:i, :); | <target>(i) = <var>(i - 1);
        | if <test>, break; end; | if <test>, continue; end;""",
    "turns": "1:<size> | 1:<size> | 1:<whole> | 2:<whole> | <whole>:-1:1 | w' | 1:size(<var>)",
    "test": "<scalar> <compare> <scalar> | <mask> | any(<var>(:)) | k > 1 && <mask> | isempty(<var>)",
    "statement": """<simple> | <simple> | <simple> | <simple> | <simple> | <simple>
        | for i = <turns>, <turn> end | for i = <turns>, <turn> <turn> end | if <test>, <simple> end
        | if <test>, <simple> else, <simple> end
        | t = <var>; if rows(t), for c = t, <target> = <value> + c; end; end""",
}
CHOICES = {name: re.split(r"\s+\|\s+", text) for name, text in GRAMMAR.items()}

# Keeps the statements that run on the first arguments, since few random programs would get far otherwise.
SIEVE = """
function kept = sieve(statements, A, B, u, v, w, k, s)
  x = A; y = u; z = []; kept = false(size(statements));
  for number = 1:numel(statements)
    before = {A, u, v, k, x, y, z};
    try
      eval(statements{number});
      kept(number) = max(cellfun(@length, {A, u, v, x, y, z})) < 40 && k < 40;
    end
    if !kept(number), [A, u, v, k, x, y, z] = before{:}; end
  end
end
warning('off', 'all');
kept = cellfun(@(job) sieve(job{:}), jobs, 'UniformOutput', false);"""
RUN = """
warning('off', 'all'); results = cell(size(calls));
for number = 1:numel(calls)
  eval(texts{number});
  for call = 1:numel(calls{number})
    outputs = cell(1, 7);
    try, [outputs{:}] = program(calls{number}{call}{:}); catch failure, outputs = failure.message; end
    results{number}{call} = outputs;
  end
end"""


@dataclass
class Program:
    statements: list[str]
    calls: list[tuple]
    hints: str

    @property
    def text(self):
        inline = self.hints == "inline"
        lines = [
            f"{name} = {literal(value)};"
            for name, value in zip(PARAMETERS, self.calls[0], strict=True)
            if inline
        ]
        lines += ["x = A; y = u; z = [];", *self.statements]
        lines.append(
            "shapes = [size(x), size(y), size(z), size(A), size(u), size(v), islogical(x), islogical(y)];"
        )
        return "\n".join(
            [f"function [x, y, z, A, u, v, shapes] = program({', '.join(PARAMETERS)})", *lines, "end"]
        )


def literal(value):
    table = np.atleast_2d(value)
    rows = "; ".join(", ".join(f"{each:g}" for each in row) for row in table)
    return f"[{rows}]" if table.size else "zeros({}, {})".format(*table.shape)


def expand(rng, symbol, depth=0):
    choices = CHOICES[symbol]
    if depth > 3:
        choices = [each for each in choices if not re.search("<(value|mask|scalar)>", each)]
    return re.sub(r"<(\w+)>", lambda inner: expand(rng, inner[1], depth + 1), rng.choice(choices))


def arguments(rng, m, n):
    pool = [-2, -1, -0.5, 0, 0, 1, 1, 1.5, 2, 2.5, 3, 4] + [np.nan, np.inf] * (rng.random() < 0.1)

    def table(rows, columns, numbers=pool):
        return normalise(np.array(rng.choices(numbers, k=rows * columns), float).reshape(rows, columns))

    w = table(m, 1, range(1, max(min(m, n), 1) + 1))
    return (
        table(m, n),
        table(n, m),
        table(m, 1),
        table(1, n),
        w,
        table(1, 1, [1, 1, 2]),
        table(1, 1, pool[:12]),
    )


def cell(items):
    return cell_value(items, (1, len(items)))


def generate(octave, seed, count):
    rng = random.Random(seed)
    programs = []
    for number in range(count):
        hints = HINTS[number % len(HINTS)]
        sizes = [rng.choices([2, 3, 3, 4] if rng.random() < 0.7 else [0, 1, 1, 2, 3], k=2)]
        sizes += [rng.choices([0, 1, 1, 2, 2, 3], k=2) for _ in range(0 if hints == "inline" else 3)]
        statements = [expand(rng, "statement") for _ in range(rng.randint(2, 10))]
        programs.append(Program(statements, [arguments(rng, *each) for each in sizes], hints))
    jobs = cell([cell([cell(each.statements), *each.calls[0]]) for each in programs])
    for program, kept in zip(programs, octave.run(SIEVE, jobs=jobs).variables["kept"].flat, strict=True):
        *earlier, last = program.statements
        program.statements = [each for each, runs in zip(earlier, kept.flat, strict=False) if runs]
        if kept.flat[-1] or not program.statements or rng.random() < 0.4:
            program.statements.append(last)
    return programs


def in_octave(octave, programs):
    """For each program and call, the outputs or the error's message."""
    calls = cell([cell([cell(call) for call in each.calls]) for each in programs])
    found = octave.run(RUN, texts=cell([each.text for each in programs]), calls=calls).variables["results"]
    return [list(each.flat) for each in found.flat]


def as_users_pass(value):
    """A Python number for a scalar, and a 1-D array for a column."""
    if np.ndim(value) == 0:
        return int(value) if float(value).is_integer() else float(value)
    return value[:, 0].copy() if value.shape[1] == 1 else value.copy()


def agrees(expected, actual):
    expected, actual = np.atleast_2d(expected), np.asarray(actual)
    is_vector = actual.ndim == 1 and 1 in expected.shape and actual.size == expected.size
    if not (is_vector or np.atleast_2d(actual).shape == expected.shape):
        return False
    return np.allclose(actual.reshape(expected.shape), expected, rtol=1e-9, atol=1e-12, equal_nan=True)


def fault(program, expected, folder):
    """How the port departs from Octave, or None."""
    examples = {"first": program.calls[:1], "all": program.calls}.get(program.hints)
    files = {"program": parse(program.text, "program.m")}
    translation = translate(files, folder, examples=examples and {"program": examples})["program"]
    if isinstance(translation, SourceError):
        return None if all(isinstance(each, str) for each in expected) else f"refused: {translation}"
    namespace = {}
    exec(translation.text, namespace)
    for number, (call, outputs) in enumerate(zip(program.calls, expected, strict=True)):
        for given in [np.copy(each)[()] for each in call], [as_users_pass(each) for each in call]:
            may_decline = program.hints == "first" and number > 0
            if complaint := _departure(namespace["program"], given, outputs, may_decline):
                shown = " ".join(
                    f"{name} = {literal(each)};" for name, each in zip(PARAMETERS, call, strict=True)
                )
                return f"{complaint}\nwith {shown}\n{translation.text}"
    return None


def _departure(function, given, expected, may_decline):
    before = [np.copy(each) for each in given]
    try:
        with warnings.catch_warnings(action="ignore"):
            actual = function(*given)
    except Exception as error:
        return None if isinstance(expected, str) or may_decline else f"raises {error!r}"
    if isinstance(expected, str) and expected.startswith(("+=: nonconformant", "-=: nonconformant")):
        return None  # `u += A` broadcasts u in Octave only while another variable shares its memory
    if isinstance(expected, str):
        return f"returns, where Octave raises: {expected}"
    if not all(np.array_equal(a, b, equal_nan=True) for a, b in zip(given, before, strict=True)):
        return "changes an argument"
    for name, theirs, ours in zip((*LOCALS, "A", "u", "v", "shapes"), expected.flat, actual, strict=True):
        if not agrees(theirs, ours):
            return f"gives {name} = {ours!r}, where Octave has {theirs!r}"
    return None
