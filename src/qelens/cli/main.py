"""The `qelens` command."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from qelens.cli import evaluate, release, stage
from qelens.errors import QelensError

FAILURE = 2  # as for a usage error; 1 is left for findings

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(evaluate.evaluate)
app.add_typer(stage.app, name="stage")
stage.app.add_typer(release.app, name="release")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"qelens {version('qelens')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Score translations without a reference, and show which words are wrong."""


def main() -> None:
    try:
        app()
    except (QelensError, OSError) as error:
        typer.echo(f"qelens: {error}", err=True)
        sys.exit(FAILURE)
    except ModuleNotFoundError as error:
        typer.echo(
            f"qelens: this command needs {error.name}, which comes with an extra. In the "
            "checkout, run: pip install '.[pipeline,registry,kubeflow,service]'",
            err=True,
        )
        sys.exit(FAILURE)
