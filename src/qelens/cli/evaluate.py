"""`qelens evaluate`: anyone's word scores against gold tags."""

import json
from pathlib import Path
from typing import Annotated

import typer

from qelens.cli.scoring import tell


def evaluate(
    gold: Annotated[Path, typer.Option(help="Tags, a line a sentence: 0/1 or OK/BAD.")],
    scores: Annotated[Path, typer.Option(help="Scores in the same layout; higher is worse.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure word scores against gold tags, both in the Eval4NLP layout."""
    from qelens.evaluation.word_files import evaluate_files

    figures = evaluate_files(gold, scores, tell)
    if as_json:
        typer.echo(json.dumps(figures))
    else:
        for name, value in figures.items():
            typer.echo(f"{name:<12}{round(value, 4)}")
