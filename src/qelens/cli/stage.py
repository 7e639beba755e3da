"""`qelens stage`: the pipeline's stages, as `dvc.yaml` calls them."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.stages.settings import Settings

app = typer.Typer(no_args_is_help=True, help="Run one stage of the pipeline.")


def _replaceable(out: Path) -> Path:
    """A stage replaces its folder whole. DVC has emptied it, but a person may have named any."""
    from qelens.model.manifest import ENCODER_FOLDER, MANIFEST_FILE, WEIGHTS_FILE

    held = {path.name for path in out.iterdir()} - {".DS_Store"} if out.is_dir() else set()
    is_model = MANIFEST_FILE in held and held <= {MANIFEST_FILE, WEIGHTS_FILE, ENCODER_FOLDER}
    if held and not is_model:
        raise QelensError(f"{out} holds {min(held)}, which would be lost. Choose an empty folder.")
    return out


Input = Annotated[Path, typer.Option(exists=True)]
Inputs = Annotated[list[Path], typer.Option(exists=True)]
Output = Annotated[Path, typer.Option(callback=_replaceable)]
Checkpoints = Annotated[Path, typer.Option()]
Name = Annotated[str, typer.Option()]


@app.callback()
def options(
    context: typer.Context,
    params: Annotated[Path, typer.Option(help="The settings file.")] = Path("params.yaml"),
    profile: Annotated[str | None, typer.Option(help="Replaces the file's profile.")] = None,
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("qelens").setLevel(logging.INFO)
    context.obj = (params, profile)


def settings_of(context: typer.Context) -> Settings:
    from qelens.stages.settings import load_settings

    return load_settings(*context.obj)


def _current(context: typer.Context, results: list[Path]) -> list[Path]:
    from qelens.evaluation.stored import files_of_run

    settings = settings_of(context)
    return files_of_run(results, settings.pairs, settings.methods)


@app.command()
def fetch(context: typer.Context, out: Output) -> None:
    """Fetch the corpora, check their digests and join them into tables."""
    from qelens.stages.fetch import fetch

    fetch(settings_of(context).data, out)


@app.command()
def validate(context: typer.Context, data: Input, out: Output) -> None:
    """Check the tables, and fail if any breaks a rule."""
    from qelens.stages.validate import validate

    validate(data, settings_of(context).data, out)


@app.command()
def train(
    context: typer.Context,
    data: Input,
    pair: Name,
    objective: Annotated[Literal["da", "hter", "tags"], typer.Option()],
    out: Output,
    checkpoints: Checkpoints,
) -> None:
    """Fine-tune the encoder on da, hter or, for the supervised baseline, tags."""
    from qelens.stages.train import train

    recipe = settings_of(context).training
    train(data, [pair], objective, recipe, out, checkpoints)


@app.command()
def train_own(context: typer.Context, out: Output, checkpoints: Checkpoints) -> None:
    """Fine-tune the encoder on your own table of sources, translations and scores."""
    from qelens.stages.own_data import train_own

    settings = settings_of(context)
    train_own(settings.own, settings.training, out, checkpoints)


@app.command()
def attribute(
    context: typer.Context,
    data: Input,
    model: Input,
    pair: Name,
    method: Name,
    out: Output,
    choice: Annotated[Path | None, typer.Option(exists=True)] = None,
) -> None:
    """Score dev words at every layer or, given the choice made from those, test words."""
    from qelens.model.model import Model
    from qelens.stages.attribute import attribute_dev, attribute_test

    settings = settings_of(context).for_method(method)
    if choice is None:
        attribute_dev(data, Model.load(model), pair, method, settings, out)
    else:
        attribute_test(data, Model.load(model), choice, settings, out)


@app.command()
def select(data: Input, scores: Input, predictions: Input, out: Output) -> None:
    """Choose a method's layer or heads on dev, and calibrate its risks."""
    from qelens.stages.select import select

    select(data, scores, predictions, out)


@app.command()
def baselines(data: Input, model: Input, pair: Name, out: Output) -> None:
    """Score test words at random, by MT log-probabilities and with the supervised model."""
    from qelens.stages.baselines import baselines

    baselines(data, model, pair, out)


@app.command()
def predict(data: Input, model: Input, pair: Name, out: Output) -> None:
    """Score dev and test sentences."""
    from qelens.stages.predict import predict

    predict(data, model, pair, out)


@app.command()
def benchmark(context: typer.Context, data: Input, results: Inputs, out: Output) -> None:
    """Measure the stored scores under each protocol. Loads no model."""
    from qelens.stages.benchmark import benchmark

    benchmark(data, _current(context, results), out)


@app.command()
def report(
    context: typer.Context,
    data: Input,
    validation: Input,
    tables: Input,
    results: Inputs,
    out: Output,
) -> None:
    """Write the tables, the summary and the HTML page."""
    from qelens.stages.report import report

    report(data, validation, tables, _current(context, results), settings_of(context).profile, out)
