"""`qelens compare`: which of several systems translates the same sources best."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from qelens.cli import scoring
from qelens.cli.tables import print_table
from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.formats.base import Scored, Unit
    from qelens.formats.inputs import Input
    from qelens.highlight.systems import Outcomes, Standing


def compare(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="A file or folder for each system.")
    ],
    translation_files: Annotated[
        list[Path] | None,
        typer.Option("--translation-file", help="A system's translations of FILE's lines."),
    ] = None,
    translation_columns: Annotated[
        list[str] | None, typer.Option("--translation-column", help="A system's column in FILE.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON list.")] = False,
    model: scoring.Model = None,
    pretokenized: scoring.Pretokenized = False,
    cache: scoring.Cache = None,
    input_format: scoring.InputFormat = None,
    encoding: scoring.Encoding = "utf-8",
    source_lang: scoring.SourceLang = None,
    target_lang: scoring.TargetLang = None,
    source_column: scoring.Column = None,
    no_header: scoring.NoHeader = False,
    sheet: scoring.Sheet = None,
) -> None:
    """Give each system's mean score, and test its gap to the best."""
    from qelens.formats.inputs import find_inputs
    from qelens.highlight.systems import standings

    if translation_files and (translation_columns or files[1:]):
        raise QelensError("--translation-file goes with one file of sources, and no columns.")
    options = scoring.read_options(context.params)
    inputs: dict[str, list[Input]] = {}
    with ExitStack() as stack:
        for file, translations, column in product(
            files, translation_files or (None,), translation_columns or (None,)
        ):
            name = str(translations or file) + (f":{column}" if column else "")
            if name in inputs:
                raise QelensError(f"{name} is given twice.")
            own = replace(options, translation_column=column)
            inputs[name] = stack.enter_context(find_inputs([file], own, translations, scoring.tell))
        run = stack.enter_context(scoring.start_run(model, None, pretokenized, cache))
        systems = {
            name: _outcomes(name, run.score(_units(name, found, target_lang)))
            for name, found in inputs.items()
        }
    run.tell_warnings()
    ranked = standings(systems)
    for name, outcomes in systems.items():
        if extra := len(outcomes) - ranked[0].sources:
            scoring.tell(f"{name}: left out {extra:,} sources that another system lacks")
    if as_json:
        typer.echo(json.dumps([asdict(standing) for standing in ranked]))
    else:
        header = ["system", "sources", "score", "hter", "major", "gap", "95% interval", "p"]
        print_table([header, *map(_row, ranked)])


def _units(name: str, inputs: list[Input], language: str | None) -> Iterator[Unit]:
    from qelens.text.language_tags import matching_tags, normal_tag

    others = 0
    for unit in (unit for input_ in inputs for unit in input_.open().units()):
        if not language or matching_tags(language, [normal_tag(unit.segment.target_lang or "")]):
            yield unit
        else:
            others += 1
    if others:
        scoring.tell(f"{name}: left out {others:,} segments that are not in {language}")


def _outcomes(name: str, scored: Scored) -> Outcomes:
    """What a system left untranslated scores 0, as it would otherwise gain by giving up."""
    from qelens.formats.findings import status
    from qelens.text.language_tags import normal_tag

    outcomes, errors = defaultdict(list), 0
    for unit, result in scored:
        source, state = " ".join(result["source"].split()), status(result)
        key = source, normal_tag(unit.segment.target_lang or "")
        if source and (state == "untranslated" or not result["translation"]):  # or null, in JSON
            outcomes[key].append((0.0, 1.0, 1.0))
        elif result["score"] is None:
            errors += 1
        else:
            outcomes[key].append((result["score"], result["hter"] or 0, state == "major"))
    if errors:
        scoring.tell(f"{name}: left out {errors:,} segments with an error; see `qelens check`")
    return outcomes


def _row(standing: Standing) -> list[str]:
    from qelens.formats.findings import printable

    gap, interval, p_value = standing.gap, standing.gap_interval, standing.p_value
    return [
        printable(standing.system),
        f"{standing.sources:,}",
        f"{standing.score:.2f}",
        f"{standing.hter:.3f}",
        f"{standing.major:.1%}",
        "" if gap is None else f"{gap:z.2f}",
        "" if gap is None else "{:z.2f} to {:z.2f}".format(*interval) if interval else "too few",
        "" if p_value is None else f"{p_value:.3f}" if p_value >= 0.001 else "<0.001",
    ]
