"""`qelens pipeline`: the Kubeflow pipelines, on this machine or on a cluster."""

import json
import os
import warnings
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from qelens.errors import QelensError

if TYPE_CHECKING:
    from kfp.dsl.yaml_component import YamlComponent

app = typer.Typer(no_args_is_help=True, help="Run a Kubeflow pipeline here, or on a cluster.")


class Name(StrEnum):
    TRAINING = "training"
    BATCH = "batch"


Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", "-S", help="A run parameter, as pairs=[ro-en] or training.epochs=1."),
]
_ON_THIS_MACHINE = {"repository": ".", "image": "local", "gpu_image": "local"}


@app.command()
def run(
    name: Name,
    assignments: Assignments = None,
    root: Annotated[Path, typer.Option(help="Where artifacts go.")] = Path("runs/kubeflow"),
) -> None:
    """Run the compiled pipeline on this machine, and print where its outputs are."""
    from kfp import local

    pipeline = _load(name)
    arguments = _arguments(pipeline, assignments or [], _ON_THIS_MACHINE)
    local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(root))
    # That images and resource requests mean nothing here.
    warnings.filterwarnings("ignore", "You may be attemping|Task .* have no effect")
    try:
        outputs = pipeline(**arguments).outputs
    except RuntimeError as error:
        raise QelensError(str(error)) from error
    for key, artifact in sorted(outputs.items()):
        typer.echo(f"{key}: {json.dumps(artifact.metadata) if key == 'metrics' else artifact.path}")


@app.command()
def submit(
    name: Name,
    host: Annotated[str, typer.Option(help="The URL of Kubeflow Pipelines. Token: KFP_TOKEN.")],
    assignments: Assignments = None,
    namespace: Annotated[str | None, typer.Option(help="Yours, on a shared cluster.")] = None,
    experiment: str = "qelens",
) -> None:
    """Start the compiled pipeline on a cluster."""
    from kfp import Client
    from kfp_server_api import ApiException
    from urllib3.exceptions import HTTPError

    arguments = _arguments(_load(name), assignments or [], {})
    try:
        client = Client(host, existing_token=os.environ.get("KFP_TOKEN"))
        started = client.create_run_from_pipeline_package(
            str(_path(name)), arguments, experiment_name=experiment, namespace=namespace
        )
    except (ApiException, HTTPError) as error:
        raise QelensError(f"Kubeflow Pipelines did not take the run: {error}") from error
    typer.echo(f"Started run {started.run_id}")


def _path(name: Name) -> Path:
    return Path("pipelines") / f"{name}.yaml"


def _load(name: Name) -> YamlComponent:
    from kfp.components import load_component_from_file

    if not _path(name).exists():
        raise QelensError(f"Run this in the checkout: there is no {_path(name)} here.")
    return load_component_from_file(str(_path(name)))


def _arguments(
    pipeline: YamlComponent, assignments: list[str], presets: dict[str, str]
) -> dict[str, Any]:
    from ruamel.yaml import YAML, YAMLError

    from qelens.stages.settings import overridden

    inputs = pipeline.component_spec.inputs or {}
    arguments: dict[str, Any] = {key: value for key, value in presets.items() if key in inputs}
    for assignment in assignments:
        dotted, equals, text = assignment.partition("=")
        key, *inner = dotted.split(".")
        if not equals or key not in inputs:
            raise QelensError(f"Use --set NAME=VALUE, with one of: {', '.join(inputs)}.")
        try:
            # A revision such as 1234567 stays text.
            is_text = inputs[key].type == "String" and not inner
            value = text if is_text else YAML(typ="safe").load(text)
        except YAMLError as error:
            raise QelensError(f"The value of {dotted} is not YAML or JSON.") from error
        for part in reversed(inner):
            value = {part: value}
        arguments = overridden(arguments, {key: value})
    if missing := [key for key, spec in inputs.items() if not (spec.optional or key in arguments)]:
        raise QelensError(f"Add --set NAME=VALUE for: {', '.join(missing)}.")
    return {
        key: json.dumps(value)
        if inputs[key].type == "String" and isinstance(value, dict)
        else value
        for key, value in arguments.items()
    }
