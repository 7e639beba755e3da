"""`qelens stage release`: the shipped model's stages, as `release/dvc.yaml` calls them."""

from pathlib import Path
from typing import Annotated

import typer

from qelens.cli.stage import Checkpoints, Input, Name, Output, settings_of

app = typer.Typer(no_args_is_help=True, help="Run one stage of the shipped model's pipeline.")

OptionalInput = Annotated[Path | None, typer.Option(exists=True)]


@app.command()
def signals(context: typer.Context, data: Input, pair: Name, out: Output) -> None:
    """Measure the word signals that need no teacher."""
    from qelens.stages.label import store_signals

    store_signals(data, pair, settings_of(context).release, out)


@app.command()
def label(
    context: typer.Context,
    data: Input,
    signals: Input,
    pair: Name,
    out: Output,
    teacher: OptionalInput = None,
) -> None:
    """Weight the signals on dev, with a teacher's if given, and label the train split."""
    from qelens.stages.label import label

    label(data, signals, teacher, pair, settings_of(context).release, out)


@app.command()
def train(
    context: typer.Context,
    data: Input,
    labels: Input,
    out: Output,
    checkpoints: Checkpoints,
    teacher: OptionalInput = None,
) -> None:
    """Train the teacher on labels and synthetic cases or, given that teacher, the student."""
    from qelens.stages.distil import train_on_labels

    train_on_labels(data, labels, teacher, settings_of(context).release, out, checkpoints)


@app.command()
def calibrate(context: typer.Context, data: Input, student: Input, out: Output) -> None:
    """Fit risks and thresholds on dev."""
    from qelens.stages.calibrate import calibrate

    calibrate(data, student, settings_of(context).release, out)


@app.command()
def join(
    context: typer.Context,
    data: Input,
    member: Annotated[list[Path], typer.Option(exists=True, help="Give it once for each model.")],
    out: Output,
) -> None:
    """Make an ensemble of calibrated models, and fit its risks and thresholds on dev."""
    from qelens.stages.calibrate import join

    join(data, member, settings_of(context).release, out)


@app.command()
def measure(context: typer.Context, data: Input, model: Input, out: Output) -> None:
    """Highlight every test set."""
    from qelens.stages.measure import measure

    measure(data, model, settings_of(context).release, out)


@app.command()
def behaviour(
    context: typer.Context, data: Input, model: Input, out: Output, split: Name = "test"
) -> None:
    """Run the behaviour suite. Use --split dev while changing the model."""
    from qelens.stages.measure import behaviour

    behaviour(data, model, settings_of(context).release, split, out)


@app.command()
def report(
    context: typer.Context,
    data: Input,
    validation: Input,
    scores: Input,
    behaviour: Input,
    out: Output,
    labels: OptionalInput = None,
) -> None:
    """Write the tables, the summary and the HTML page."""
    from qelens.stages.release_report import release_report

    release_report(data, validation, scores, labels, behaviour, settings_of(context).profile, out)
