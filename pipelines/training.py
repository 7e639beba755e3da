"""The training pipeline: the stages of dvc.yaml, fanned out over a cluster.

The body of the outer loop is a pipeline of its own, because kfp's local runner gives an inner
loop's item to everything that asks for the outer one's.
"""

import json
from pathlib import Path
from typing import NamedTuple

from kfp import dsl
from kfp.dsl import HTML, Artifact, Dataset, Markdown, Metrics, Model
from ruamel.yaml import YAML

from components import data as inputs
from components import models, results
from pipelines.steps import MODEL, gpu_step, registry_step, step, storage_step

PARAMS = YAML(typ="safe").load(Path(__file__).parent.parent / "params.yaml")


class Explained(NamedTuple):
    model: Model
    results: Dataset


class Outcome(NamedTuple):
    metrics: Metrics
    summary: Markdown
    page: HTML
    registration: Markdown
    bentos: Artifact


@dsl.pipeline
def explain_model(
    data: Dataset,
    pair: str,
    objective: str,
    methods: list,
    profile: str,
    training: str,
    attribution: str,
    image: str,
    gpu_image: str,
    gpus: int,
    gpu_type: str,
) -> Explained:
    """Train one sentence model, and attribute its scores with each method."""
    trained = models.fine_tune(
        data=data, pair=pair, objective=objective, profile=profile, training=training
    )
    model = gpu_step(trained, gpu_image, gpus, gpu_type).output
    predictions = step(models.predict(data=data, model=model, pair=pair), image, MODEL).output
    with dsl.ParallelFor(methods) as method:
        both = dict(data=data, model=model, method=method, profile=profile, attribution=attribution)
        dev = step(models.attribute_dev(pair=pair, **both), image, MODEL).output
        selected = models.select_layer(data=data, scores=dev, predictions=predictions)
        choice = step(selected, image).output
        test = step(models.attribute_test(choice=choice, **both), image, MODEL).output
    gathered = models.gather(
        predictions=predictions,
        dev=dsl.Collected(dev),
        test=dsl.Collected(test),
        choices=dsl.Collected(choice),
    )
    return Explained(model, step(gathered, image).output)


@dsl.pipeline(name="qelens-training")
def training(
    repository: str,
    image: str,
    gpu_image: str,
    revision: str = "HEAD",
    remote: str = "",
    profile: str = PARAMS["profile"],
    pairs: list = PARAMS["pairs"],
    objectives: list = ["da", "hter"],  # noqa: B006
    methods: list = PARAMS["methods"],
    training: str = json.dumps(PARAMS["training"]),
    attribution: str = json.dumps(PARAMS["attribution"]),
    registry: str = json.dumps(PARAMS["registry"]),
    distil: bool = False,
    release: str = json.dumps(PARAMS["release"]),
    gpus: int = 1,
    gpu_type: str = "nvidia.com/gpu",
) -> Outcome:
    """Train quality models, measure their attributions, and register and package the winner.

    Args:
        repository: The git repository whose dvc.lock names the data.
        image: The components' image, built from infra/Dockerfile. Never reuse a tag.
        gpu_image: The image for fine-tuning, from infra/cuda.Dockerfile. With no GPU, any.
        revision: The branch, tag or commit to take the data from.
        remote: The DVC remote: a folder or an s3:// URL. If empty, the repository's default.
        profile: A profile of params.yaml, such as smoke. What it sets wins over the values here.
        pairs: Language pairs of MLQE-PE. Each gets its own models.
        objectives: What the sentence models learn from: da, hter or both.
        methods: The attributors to compare.
        training: The encoder, epochs, batch size and learning rate, as in params.yaml.
        attribution: Each method's layers, steps and sample sizes, as in params.yaml.
        registry: The name to register under, and how far a new champion's Pearson may fall.
        distil: Also train a one-pass student on the release's pairs, and register it.
        release: The teacher's and the student's settings, as in params.yaml.
        gpus: GPUs for each fine-tuning step. 0 asks for none.
        gpu_type: The name that the cluster gives to a GPU.
    """
    named = dict(profile=profile, pairs=pairs, methods=methods)
    sections = dict(training=training, attribution=attribution, registry=registry)
    gpu = gpu_image, gpus, gpu_type

    planned = step(inputs.plan(objectives=objectives, release=release, **named, **sections), image)
    resolved = inputs.resolve_revision(repository=repository, revision=revision)
    commit = step(resolved, image, cached=False).output
    pulled = inputs.pull_data(repository=repository, commit=commit, remote=remote, profile=profile)
    data = storage_step(pulled, image, cached=True).after(planned).output
    validated = step(inputs.validate(data=data, profile=profile), image)

    with dsl.ParallelFor(planned.output) as job:
        explained = explain_model(
            data=data,
            pair=job.pair,
            objective=job.objective,
            methods=methods,
            profile=profile,
            training=training,
            attribution=attribution,
            image=image,
            gpu_image=gpu_image,
            gpus=gpus,
            gpu_type=gpu_type,
        ).after(validated)
    with dsl.ParallelFor(pairs) as pair:
        tagger = models.fine_tune(
            data=data, pair=pair, objective="tags", profile=profile, training=training
        )
        gpu_step(tagger, *gpu).after(validated)
        baselines = step(models.baselines(data=data, model=tagger.output, pair=pair), image, MODEL)

    def scored() -> dict:
        # Made anew for each step, as the compiler changes a Collected when it first meets it.
        return dict(data=data, results=dsl.Collected(explained.outputs["results"]))

    measured = step(results.benchmark(baselines=dsl.Collected(baselines.output), **scored()), image)
    reported = results.report(
        validation=validated.output,
        tables=measured.outputs["tables"],
        baselines=dsl.Collected(baselines.output),
        profile=profile,
        **scored(),
    )
    step(reported, image)
    trained = dsl.Collected(explained.outputs["model"])
    registered = results.register(models=trained, commit=commit, **scored(), **named, **sections)
    registry_step(registered, image).after(reported)
    packaged = step(results.package(winners=registered.outputs["winners"]), image, cached=False)

    with dsl.If(distil == True, "distillation"):  # noqa: E712
        common = dict(data=data, profile=profile, release=release)
        first = gpu_step(models.train_teacher(**common), *gpu).after(validated).outputs
        second = models.distil(signals=first["signals"], teacher=first["model"], **common)
        student = gpu_step(second, *gpu).output
        entered = results.register_student(
            model=student, commit=commit, registry=registry, **common
        )
        registry_step(entered, image, MODEL)
        step(results.package(winners=entered.outputs["winners"]), image, cached=False)

    return Outcome(
        measured.outputs["metrics"],
        reported.outputs["summary"],
        reported.outputs["page"],
        registered.outputs["summary"],
        packaged.output,
    )
