"""`octnn train`"""

import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from octnn.cli.output import json_option, print_json, progress_bar
from octnn.errors import InputError

if TYPE_CHECKING:
    from octnn.files.examples.labelled import Examples

PICTURE_FORMATS = ".png", ".svg", ".pdf"
MAX_WEIGHTS = 10**7
ENDINGS = {0: "still falling (raise --iterations to go on)", -3: "not converged: no step lowers it"}

_FILE = click.Path(dir_okay=False, path_type=Path)


def _layer_sizes(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    sizes = re.findall(r"[^\s,\[\]]+", ",".join(texts))
    if sizes == ["0"]:
        return []
    if not sizes or not all(re.fullmatch(r"[1-9]\d*", size) for size in sizes):
        raise click.BadParameter("give each layer's units, as in 25 or 64,32; or 0 for no hidden layer")
    return list(map(int, sizes))


@click.command(context_settings={"show_default": True})
@click.argument("data", type=_FILE)
@click.option("-o", "--output", type=_FILE, required=True, help="The model to write, such as model.mat.")
@click.option(
    "--hidden",
    metavar="UNITS",
    multiple=True,
    default=["25"],
    callback=_layer_sizes,
    help="Units in each hidden layer, as in 64,32.",
)
@click.option(
    "--lambda",
    "lambda_",
    type=click.FloatRange(0),
    help="Regularisation.  [default: 1, on features scaled to near 1]",
)
@click.option(
    "--iterations",
    type=click.IntRange(1),
    help="Go on to this many, or to convergence.  [default: until the cost levels off]",
)
@click.option("--features", metavar="NAMES", help="The variable, or the columns (age,height or 2:5).")
@click.option("--label", metavar="NAME", help="The variable or the column that holds the labels.")
@click.option(
    "--exact-labels", is_flag=True, help="Take a table's labels as typed: AA and Aa are two, and NA is one."
)
@click.option(
    "--holdout",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.2,
    help="Share of the rows kept from training, to measure accuracy.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Picks those rows, and the first weights.")
@click.option("--plot", type=_FILE, help="Draw cost, confusion and hidden units to a .png, .svg or .pdf.")
@click.option("--force", is_flag=True, help="Replace the model and the plot if they exist.")
@json_option
def command(
    data: Path,
    output: Path,
    hidden: list[int],
    lambda_: float | None,
    iterations: int | None,
    features: str | None,
    label: str | None,
    exact_labels: bool,
    holdout: float,
    seed: int,
    plot: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Train a network on DATA: a file that Octave saved, with X and y, or a table with a column of labels."""
    from octnn.files.examples.choose import to_train_on
    from octnn.files.examples.labelled import hold_out, label_texts
    from octnn.lecture.minimising.options import DEFAULTS
    from octnn.lecture.minimising.search import Ending
    from octnn.loading import read_any
    from octnn.training.trainer import train

    if plot and plot.suffix.lower() not in PICTURE_FORMATS:
        raise InputError(f"a plot's name must end in one of {', '.join(PICTURE_FORMATS)}", plot)
    if not holdout >= 0:
        raise click.BadParameter("it must be a number", param_hint="--holdout")
    _check_outputs([output, plot] if plot else [output], data, force)
    examples, y = to_train_on(read_any(data), data, features, label, exact_labels)
    _check_size(examples, hidden)
    texts = label_texts(y).tolist()
    if lone := [text for text, count in Counter(texts).items() if count == 1]:
        click.echo(f"Warning: only one example each has the label {', '.join(map(repr, lone[:8]))}", err=True)
    held = hold_out(y, holdout, seed)
    X_train, y_train = examples.X[~held], y[~held]

    most = iterations or DEFAULTS["MaxIter"]
    with progress_bar() as report:

        def show(theta: object, values: dict[str, Any], state: str) -> None:
            report(f"iteration {values['iter']}, cost {values['fval']:.5f}", values["iter"] / most)

        options = {"MaxIter": iterations, "OutputFcn": show}
        model = train(
            X_train,
            y_train,
            hidden,
            lambda_,
            options=options,
            seed=seed,
            feature_names=examples.feature_names,
        )
    model.save(output)

    predicted = model.predict(examples.X)
    right = predicted == y
    summary = {
        "model": str(output),
        "origin": examples.origin,
        "layers": list(map(int, model.layers)),
        "lambda": model.lambda_,
        "scaled": bool((model.feature_scales != 1).any()),
        "labels": label_texts(model.labels).tolist(),
        "iterations": len(model.costs) - 1,
        "converged": model.info > 0,
        "ending": "levelled off"
        if model.message == Ending.LEVELLED_OFF.message
        else ENDINGS.get(model.info, "converged"),
        "cost": model.cost,
        "training_rows": len(y_train),
        "training_accuracy": float(right[~held].mean()),
        "held_out_rows": int(held.sum()),
        "held_out_accuracy": float(right[held].mean()) if held.any() else None,
    }
    if plot:
        from octnn.cli.training_plot import save_plot

        judged = held if held.any() else ~held
        save_plot(
            plot, model, X_train, y[judged], predicted[judged], "Held-out" if held.any() else "Training"
        )
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary, examples, plot)


def _check_outputs(outputs: list[Path], data: Path, force: bool) -> None:
    """Before training, so that no work is lost."""
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("the model and the plot need different names", outputs[0])
    for path in outputs:
        if not path.parent.is_dir():
            raise InputError(f"there is no folder {path.parent}", path)
        if path.exists() and path.samefile(data):
            raise InputError("this is the data; write to another file", path)
        if path.is_file() and not force:
            raise InputError("this file exists; choose another name, or replace it with --force", path)


def _check_size(examples: "Examples", hidden: list[int]) -> None:
    inputs = [examples.X.shape[1], *hidden]
    weights = sum((before + 1) * after for before, after in zip(inputs, hidden, strict=False))
    if weights > MAX_WEIGHTS:
        raise InputError(f"these layers take {weights:,} weights, and the limit is {MAX_WEIGHTS:,}")


def _print_summary(summary: dict[str, Any], examples: "Examples", plot: Path | None) -> None:
    rows, features = examples.X.shape
    scaled = " on scaled features (the model takes them raw)" if summary["scaled"] else ""
    size = f"{rows} examples, {features} feature{'s' * (features > 1)}"
    held_out = "not measured: no rows were held out"
    if summary["held_out_rows"]:
        held_out = f"{summary['held_out_accuracy']:.1%} of {summary['held_out_rows']} rows"
    lines = {
        "Data": f"{size}, {len(summary['labels'])} classes; {examples.origin}",
        "Network": "-".join(map(str, summary["layers"])) + f", lambda {summary['lambda']:g}{scaled}",
        "Cost": f"{summary['cost']:.5f} after {summary['iterations']} iterations; {summary['ending']}",
        "Training accuracy": f"{summary['training_accuracy']:.1%} of {summary['training_rows']} rows",
        "Held-out accuracy": held_out,
        "Saved": summary["model"] + (f", {plot}" if plot else ""),
    }
    for title, text in lines.items():
        click.echo(f"{title:<19}{text}")
