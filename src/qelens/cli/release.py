"""`qelens stage release`: the shipped model's stages, as `release/dvc.yaml` calls them."""

from typing import Annotated

import typer

from qelens.cli.stage import Input, Name, Output, settings_of

app = typer.Typer(no_args_is_help=True, help="Run one stage of the shipped model's pipeline.")


@app.command()
def teacher(context: typer.Context, data: Input, out: Output, checkpoints: Output) -> None:
    """Train on the sentence scores of all pairs."""
    from qelens.stages.train import train

    release = settings_of(context).release
    train(data, release.pairs, "teacher", release.teacher, out, checkpoints)


@app.command()
def mix(context: typer.Context, data: Input, teacher: Input, out: Output) -> None:
    """Weight the word signals on dev."""
    from qelens.stages.mix import mix

    mix(data, teacher, settings_of(context).release, out)


@app.command()
def label(
    context: typer.Context,
    data: Input,
    teacher: Input,
    mixtures: Input,
    pair: Name,
    round_: Annotated[int, typer.Option("--round", min=1)],
    out: Output,
) -> None:
    """Label the words of a pair's train split with the mixture."""
    from qelens.stages.mix import label

    label(data, teacher, mixtures, pair, round_, settings_of(context).release, out)


@app.command()
def student(
    context: typer.Context,
    data: Input,
    teacher: Input,
    labels: Input,
    out: Output,
    checkpoints: Output,
) -> None:
    """Train the one-pass model on those labels and on synthetic cases."""
    from qelens.stages.distil import train_student

    train_student(data, teacher, labels, settings_of(context).release, out, checkpoints)


@app.command()
def calibrate(context: typer.Context, data: Input, student: Input, out: Output) -> None:
    """Fit risks and thresholds on dev."""
    from qelens.stages.calibrate import calibrate

    calibrate(data, student, settings_of(context).release, out)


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
    data: Input, validation: Input, scores: Input, mixtures: Input, behaviour: Input, out: Output
) -> None:
    """Write the tables, the summary and the HTML page."""
    from qelens.stages.release_report import release_report

    release_report(data, validation, scores, mixtures, behaviour, out)
