"""`octnn predict`"""

from pathlib import Path

import click

from octnn.cli.output import json_option, print_json
from octnn.errors import InputError


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("data", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--features", metavar="NAMES", help="The variable, or the columns (age,height or 2:5).")
@click.option("--label", metavar="NAME", help="The variable or the column that holds the true labels.")
@json_option
def command(model_file: Path, data: Path, features: str | None, label: str | None, as_json: bool) -> None:
    """Print the label that MODEL gives each example in DATA, one a line.

    If DATA holds the true labels too, the accuracy goes to stderr.
    """
    from octnn.files.examples.choose import to_predict
    from octnn.files.examples.labelled import Trained, label_texts
    from octnn.loading import read_any
    from octnn.training.model import Model

    try:
        model = Model.load(model_file)
    except InputError as error:
        if error.line is None:
            raise
        raise InputError(
            "this is text, not a model: give the model first, then the data", model_file
        ) from None
    trained = Trained(model.layers[0], model.feature_names, model.labels)
    examples = to_predict(read_any(data), data, features, label, trained)
    predicted = model.predict(examples.X)
    texts = label_texts(predicted)
    accuracy = None if examples.y is None else float((texts == label_texts(examples.y)).mean())
    if as_json:
        print_json({"labels": predicted.tolist(), "accuracy": accuracy})
        return
    click.echo("\n".join(texts.tolist()))
    if accuracy is not None:
        click.echo(f"Accuracy {accuracy:.1%} of {len(texts)} rows; {examples.origin}", err=True)
    elif examples.origin:
        click.echo(f"No labels to check against; {examples.origin}", err=True)
