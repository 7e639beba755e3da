"""A training run's inputs."""

from kfp.dsl import Dataset, Input, Output

from components import component


@component
def plan(
    profile: str,
    pairs: list,
    objectives: list,
    methods: list,
    training: str,
    attribution: str,
    release: str,
    registry: str,
) -> list:
    """Check the settings, and list the sentence models to train."""
    from qelens.stages import checkout

    sections = {"training": training, "attribution": attribution, "release": release}
    settings = checkout.run_settings(
        profile, pairs=pairs, methods=methods, registry=registry, **sections
    )
    return checkout.plan(settings, objectives)


@component
def resolve_revision(repository: str, revision: str) -> str:
    """Turn a branch or tag into a commit."""
    from qelens.stages import checkout

    return checkout.resolve_revision(repository, revision)


@component
def pull_data(repository: str, commit: str, remote: str, profile: str, data: Output[Dataset]):
    """Get the corpus's tables, as of a commit, from a DVC remote."""
    from pathlib import Path

    from qelens.stages import checkout

    checkout.pull_data(repository, commit, remote, profile, Path(data.path))
    data.metadata["commit"] = commit


@component
def validate(data: Input[Dataset], profile: str, validation: Output[Dataset]):
    """Check the tables, and fail if any breaks a rule."""
    from pathlib import Path

    from qelens.stages.checkout import run_settings
    from qelens.stages.validate import validate

    validate(Path(data.path), run_settings(profile).data, Path(validation.path))
