"""`qelens stage register` and `qelens stage package`: the pipeline's last two stages."""

import typer

from qelens.cli.stage import Input, Output, settings_of


def register(
    context: typer.Context, data: Input, models: Input, results: Input, choices: Input, out: Output
) -> None:
    """Register the best model and attributor on dev, and promote it if it beats the champion."""
    from qelens.stages.register import register

    register(data, [models], [results], [choices], settings_of(context), out)


def package(winners: Input, out: Output) -> None:
    """Build a bento for each registered winner."""
    from qelens.stages.package import package

    package(winners, out)
