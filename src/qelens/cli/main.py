"""The `qelens` command."""

import sys
import traceback
from importlib.metadata import version
from typing import Annotated, Any

import typer

from qelens.cli import (
    calibrate,
    check,
    compare,
    delivery,
    evaluate,
    explain,
    highlight,
    models,
    paper,
    pipeline,
    release,
    stage,
)
from qelens.cli.scoring import FAILURE, ReadingCommand
from qelens.errors import QelensError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command(cls=ReadingCommand)(highlight.highlight)
app.command(cls=ReadingCommand)(check.check)
app.command(cls=ReadingCommand)(compare.compare)
app.command(cls=ReadingCommand)(calibrate.calibrate)
app.command()(explain.explain)
app.command()(evaluate.evaluate)
app.add_typer(models.app, name="models")
app.add_typer(pipeline.app, name="pipeline")
app.add_typer(stage.app, name="stage")
stage.app.command()(delivery.register)
stage.app.command()(delivery.package)
stage.app.add_typer(paper.app, name="paper")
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


def _crash(*error: Any) -> None:
    # Python's own exit code for a crash is 1, which `check` uses for findings.
    traceback.print_exception(*error)
    sys.exit(FAILURE)


def main() -> None:
    sys.excepthook = _crash
    try:
        typer.main.get_command(app)()
    except SystemExit as stop:  # Typer and Rich exit with 1 when a reader such as `head` has left
        sys.exit(FAILURE if isinstance(stop.__context__, BrokenPipeError) else stop.code)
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
