"""`qelens calibrate`: thresholds from a team's own post-edits or scores."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from qelens.cli import scoring
from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.highlight.team_calibration import Outcome


def calibrate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Translations as they were before review.")],
    out: Annotated[Path, typer.Option("--out", "--output", "-o", help="The new model folder.")],
    error_rate: Annotated[
        float, typer.Option(min=0, max=1, help="The share of unreviewed segments that may be bad.")
    ] = 0.05,
    post_edited: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The same file after review.")
    ] = None,
    allowed_edits: Annotated[
        float, typer.Option(min=0, max=1, help="The share of a good segment's words that changed.")
    ] = 0.0,
    good_score: Annotated[
        float | None, typer.Option(help="Your lowest score for a good segment; 70 on 0-100.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    model: scoring.Model = None,
    pretokenized: scoring.Pretokenized = False,
    cache: scoring.Cache = None,
    input_format: scoring.InputFormat = None,
    encoding: scoring.Encoding = "utf-8",
    source_lang: scoring.SourceLang = None,
    target_lang: scoring.TargetLang = None,
    source_column: scoring.Column = None,
    translation_column: scoring.Column = None,
    id_column: scoring.Column = None,
    post_edit_column: scoring.Column = None,
    score_column: scoring.Column = None,
    no_header: scoring.NoHeader = False,
    sheet: scoring.Sheet = None,
) -> None:
    """Fit thresholds to your own judgements, and report how much could skip review."""
    from qelens.formats import open_document
    from qelens.formats.inputs import find_inputs
    from qelens.formats.judgements import Rating, read_judgements
    from qelens.highlight import team_calibration as team
    from qelens.highlight.locate import locate_model
    from qelens.model.folder import copy_model
    from qelens.model.manifest import Manifest

    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise QelensError(f"{out} exists already. Choose another -o, or remove it.")
    if out.resolve() == Path.cwd():
        raise QelensError("The model needs a folder of its own. Name a new one with -o.")
    if post_edited and (score_column or post_edit_column):
        raise QelensError("Give either --post-edited or a column of judgements.")
    folder, options = locate_model(model), scoring.read_options(context.params)
    with find_inputs([file], options, tell=scoring.tell) as inputs:
        if file.is_dir():
            raise QelensError(f"{file} is a folder. Calibration takes one file.")
        document = inputs[0].open()
        reviewed = open_document(post_edited, options) if post_edited else None
        judgements = read_judgements(document, reviewed, good_score, scoring.tell)
        has_ratings = any(isinstance(judgement, Rating) for judgement in judgements)
        if good_score is not None and not has_ratings:
            raise QelensError("--good-score goes with scores, not post-edits. See --score-column.")
        if allowed_edits and has_ratings:
            raise QelensError("--allowed-edits goes with post-edits, not scores.")
        with scoring.start_run(folder, None, pretokenized, cache) as run:
            scored = list(run.score(document.units()))
    run.tell_warnings()
    judged = [
        team.Judged(unit.segment, result, judgement.bad, judgement.score)
        if isinstance(judgement, Rating)
        else team.judge_by_post_edit(unit.segment, result, judgement, allowed_edits, pretokenized)
        for (unit, result), judgement in zip(scored, judgements, strict=True)
        if judgement is not None and not result["error"]
    ]
    if left_out := len(scored) - len(judged):
        scoring.tell(f"Left out {left_out:,} segments that have no judgement or no score.")
    manifest = Manifest.read(folder)
    found = team.calibrate(judged, error_rate, manifest.thresholds)
    copy_model(folder, out, manifest.model_copy(update={"thresholds": found.thresholds}))
    if as_json:
        typer.echo(json.dumps(asdict(found) | {"thresholds": found.thresholds.model_dump()}))
        return
    chosen, agreement = found.thresholds, found.agreement
    if agreement.pearson is not None:
        typer.echo(
            f"Scores against your judgements of {agreement.segments:,} segments: "
            f"Pearson {agreement.pearson:.3f}, Spearman {agreement.spearman:.3f}."
        )
    typer.echo(f"Word risk thresholds: minor {chosen.minor:g}, major {chosen.major:g}.")
    typer.echo(
        f"A segment skips review with no major span and a score of {chosen.min_score:g} or more."
    )
    typer.echo(f"Fitted on {_sentence(found.fitted)}\nHeld back {_sentence(found.held_back)}")
    if found.held_back.bad_skipped > error_rate * found.held_back.skipped:
        typer.echo(f"The held-back part misses the {error_rate:.1%} error rate. Keep reviewing.")
    typer.echo(f"Saved {out}. Use it with: qelens check FILE --model {out}")


def _sentence(outcome: Outcome) -> str:
    opening = f"{outcome.segments:,} segments ({outcome.bad:,} bad): "
    if not outcome.skipped:
        return opening + "none could skip review at this error rate."
    return (
        f"{opening}{outcome.skipped / outcome.segments:.1%} could skip review, and "
        f"{outcome.bad_skipped / outcome.skipped:.1%} of those are bad "
        f"(at most {outcome.error_rate_bound:.1%}, with 90% confidence)."
    )
