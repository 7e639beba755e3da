"""`qelens check`: a gate for continuous integration."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from qelens.cli import scoring
from qelens.errors import QelensError


def check(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, folders, or - for a pipe.")
    ],
    min_score: Annotated[
        float | None,
        typer.Option(min=0, max=100, help="Fail below this; by default, a calibrated model's."),
    ] = None,
    fail_on: Annotated[
        Literal["major", "minor", "rules", "none"],
        typer.Option(help="Which spans fail: major, minor too, only the rules' major, or none."),
    ] = "major",
    fail_untranslated: Annotated[
        bool, typer.Option("--fail-untranslated", help="Untranslated units fail too.")
    ] = False,
    model: scoring.Model = None,
    method: scoring.Method = None,
    pretokenized: scoring.Pretokenized = False,
    cache: scoring.Cache = None,
    translation_file: scoring.TranslationFile = None,
    input_format: scoring.InputFormat = None,
    encoding: scoring.Encoding = "utf-8",
    source_lang: scoring.SourceLang = None,
    target_lang: scoring.TargetLang = None,
    source_column: scoring.Column = None,
    translation_column: scoring.Column = None,
    id_column: scoring.Column = None,
    no_header: scoring.NoHeader = False,
    sheet: scoring.Sheet = None,
) -> None:
    """Print file, line and finding. Exits 1 on findings, and 2 if anything could not be checked."""
    from qelens.formats.findings import printable
    from qelens.formats.inputs import find_inputs
    from qelens.highlight.gate import Gate
    from qelens.reports.terminal import summary

    failed = 0
    with (
        find_inputs(
            files, scoring.read_options(context.params), translation_file, scoring.tell
        ) as inputs,
        scoring.start_run(model, method, pretokenized, cache) as run,
    ):
        floor = run.thresholds.min_score if min_score is None else min_score
        gate = Gate(floor, fail_on, fail_untranslated)
        for input_ in inputs:
            document = input_.open()
            for unit, result in run.score(document.units()):
                reasons = gate.reasons(result)
                failed += bool(reasons)
                for reason in reasons:
                    line = f"{document.name}:{unit.line}: {reason} (id {result['id']})"
                    typer.echo(printable(line).encode())  # UTF-8, whatever the locale
    if not run.counts.total():
        raise QelensError("There are no segments to check.")
    run.tell_warnings()
    scoring.tell(f"{summary(run.counts)}. {failed:,} failed the check.")
    if failed:
        raise typer.Exit(scoring.FAILURE if run.counts["error"] else scoring.FINDINGS)
