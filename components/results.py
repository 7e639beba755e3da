"""From a run's scores to its report, its registered winners and their bentos."""

from kfp.dsl import HTML, Artifact, Dataset, Input, Markdown, Metrics, Model, Output

from components import component


@component
def benchmark(
    data: Input[Dataset],
    results: Input[list[Dataset]],
    baselines: Input[list[Dataset]],
    tables: Output[Dataset],
    metrics: Output[Metrics],
):
    """Measure the stored scores under each protocol."""
    import json
    from pathlib import Path

    from qelens.stages.benchmark import benchmark

    benchmark(Path(data.path), [Path(a.path) for a in results + baselines], Path(tables.path))
    metrics.metadata.update(json.loads(Path(tables.path, "metrics.json").read_bytes()))


@component
def report(
    data: Input[Dataset],
    validation: Input[Dataset],
    tables: Input[Dataset],
    results: Input[list[Dataset]],
    baselines: Input[list[Dataset]],
    profile: str,
    summary: Output[Markdown],
    page: Output[HTML],
):
    """Write the summary and the HTML page."""
    import shutil
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from qelens.stages.report import report

    inputs = Path(data.path), Path(validation.path), Path(tables.path)
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "report")
        report(*inputs, [Path(a.path) for a in results + baselines], profile, out)
        shutil.copyfile(out / "summary.md", summary.path)
        shutil.copyfile(out / "index.html", page.path)


@component
def register(
    data: Input[Dataset],
    models: Input[list[Model]],
    results: Input[list[Dataset]],
    commit: str,
    profile: str,
    pairs: list,
    methods: list,
    training: str,
    attribution: str,
    registry: str,
    winners: Output[Model],
    summary: Output[Markdown],
):
    """Register the best model and attributor on dev, and promote it if it beats the champion."""
    from pathlib import Path

    from qelens.stages.checkout import run_settings
    from qelens.stages.register import describe, register

    sections = {"training": training, "attribution": attribution, "registry": registry}
    settings = run_settings(profile, pairs=pairs, methods=methods, **sections)
    trained, scored = ([Path(a.path) for a in artifacts] for artifacts in (models, results))
    out = Path(winners.path)
    versions = register(Path(data.path), trained, scored, scored, settings, out, commit)
    Path(summary.path).write_text("\n\n".join(map(describe, versions)), encoding="utf-8")


@component
def register_student(
    data: Input[Dataset],
    model: Input[Model],
    commit: str,
    profile: str,
    release: str,
    registry: str,
    winners: Output[Model],
    summary: Output[Markdown],
):
    """Measure the student on dev, register it, and promote it if it beats the last one."""
    from pathlib import Path

    from qelens.stages.checkout import run_settings
    from qelens.stages.register import describe, register_student

    settings, out = run_settings(profile, release=release, registry=registry), Path(winners.path)
    version = register_student(Path(data.path), Path(model.path), settings, out, commit)
    Path(summary.path).write_text(describe(version), encoding="utf-8")


@component
def package(winners: Input[Model], bentos: Output[Artifact]):
    """Build a bento for each registered winner."""
    from pathlib import Path

    from qelens.stages.package import package

    package(Path(winners.path), Path(bentos.path))
