"""Training, and what is done with one model."""

from kfp.dsl import Dataset, Input, Model, Output

from components import component


@component
def fine_tune(
    data: Input[Dataset],
    pair: str,
    objective: str,
    profile: str,
    training: str,
    model: Output[Model],
):
    """Fine-tune the encoder on da, hter or, for the supervised baseline, tags."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from qelens.stages.checkout import run_settings
    from qelens.stages.train import train

    recipe = run_settings(profile, training=training).training
    with TemporaryDirectory() as checkpoints:
        train(Path(data.path), [pair], objective, recipe, Path(model.path), Path(checkpoints))


@component
def predict(data: Input[Dataset], model: Input[Model], pair: str, scores: Output[Dataset]):
    """Score dev and test sentences."""
    from pathlib import Path

    from qelens.stages.predict import predict

    predict(Path(data.path), Path(model.path), pair, Path(scores.path))


@component
def attribute_dev(
    data: Input[Dataset],
    model: Input[Model],
    pair: str,
    method: str,
    profile: str,
    attribution: str,
    scores: Output[Dataset],
):
    """Score dev words at every candidate layer."""
    from pathlib import Path

    from qelens.model import model as models
    from qelens.stages.attribute import attribute_dev
    from qelens.stages.checkout import run_settings

    settings = run_settings(profile, attribution=attribution).for_method(method)
    loaded = models.Model.load(Path(model.path))
    attribute_dev(Path(data.path), loaded, pair, method, settings, Path(scores.path))


@component
def select_layer(
    data: Input[Dataset],
    scores: Input[Dataset],
    predictions: Input[Dataset],
    choice: Output[Dataset],
):
    """Choose a method's layer or heads on dev, and calibrate its risks."""
    from pathlib import Path

    from qelens.stages.select import select

    select(Path(data.path), Path(scores.path), Path(predictions.path), Path(choice.path))


@component
def attribute_test(
    data: Input[Dataset],
    model: Input[Model],
    choice: Input[Dataset],
    method: str,
    profile: str,
    attribution: str,
    scores: Output[Dataset],
):
    """Score test words at the chosen layer."""
    from pathlib import Path

    from qelens.model import model as models
    from qelens.stages.attribute import attribute_test
    from qelens.stages.checkout import run_settings

    settings = run_settings(profile, attribution=attribution).for_method(method)
    inputs = Path(data.path), models.Model.load(Path(model.path)), Path(choice.path)
    attribute_test(*inputs, settings, Path(scores.path))


@component
def gather(
    predictions: Input[Dataset],
    dev: Input[list[Dataset]],
    test: Input[list[Dataset]],
    choices: Input[list[Dataset]],
    results: Output[Dataset],
):
    """Put one model's scores and choices in a folder: Kubeflow cannot pass lists of lists."""
    import shutil

    shutil.copytree(predictions.path, results.path)
    for ending, artifacts in {"dev.parquet": dev, "test.parquet": test, "json": choices}.items():
        for number, artifact in enumerate(artifacts):
            shutil.copyfile(artifact.path, f"{results.path}/{number:02}.{ending}")


@component
def baselines(data: Input[Dataset], model: Input[Model], pair: str, scores: Output[Dataset]):
    """Score test words at random, by MT log-probabilities and with the supervised model."""
    from pathlib import Path

    from qelens.stages.baselines import baselines

    baselines(Path(data.path), Path(model.path), pair, Path(scores.path))


@component
def train_teacher(
    data: Input[Dataset], profile: str, release: str, signals: Output[Dataset], model: Output[Model]
):
    """Label the words of the release's pairs with a mixture of signals, and train on them."""
    from pathlib import Path

    from qelens.stages.checkout import run_settings
    from qelens.stages.distil import first_round

    settings = run_settings(profile, release=release).release
    first_round(Path(data.path), settings, Path(signals.path), Path(model.path))


@component
def distil(
    data: Input[Dataset],
    signals: Input[Dataset],
    teacher: Input[Model],
    profile: str,
    release: str,
    model: Output[Model],
):
    """Add the teacher's attributions to the mixture, and train a one-pass student on that."""
    from pathlib import Path

    from qelens.stages.checkout import run_settings
    from qelens.stages.distil import second_round

    inputs = Path(data.path), Path(signals.path), Path(teacher.path)
    second_round(*inputs, run_settings(profile, release=release).release, Path(model.path))
