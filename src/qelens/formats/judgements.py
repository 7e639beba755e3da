"""What people made of each segment: their post-edit or their score."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from qelens.errors import QelensError
from qelens.formats.base import Document, Unit
from qelens.text.language_tags import base_language, normal_tag


class Rating(NamedTuple):
    score: float
    bad: bool


def read_judgements(
    document: Document,
    reviewed: Document | None,
    good_score: float | None,
    tell: Callable[[str], None],
) -> list[str | Rating | None]:
    """For each unit its post-edit, or else its score, or else None."""
    units = list(document.units())
    if reviewed:
        edits = _post_edits(units, reviewed)
        if edits.count(None) > len(edits) / 2:
            tell(
                f"{reviewed.name}: most segments of {document.name} have no post-edit here. They "
                "pair by source and id, or by position where there is none; see --id-column"
            )
        return [*edits]
    if not document.options.score_column:
        edits = [_cell(unit, "post_edit", document.name) for unit in units]
        if any(edits):
            if "score" in units[0].fields and not document.options.post_edit_column:
                tell(f"{document.name}: took the post-edits and not the scores; see --score-column")
            return [*edits]
    refuse_own_scores(document, "--score-column")
    scores = [given_score(unit, document.name) for unit in units]
    given = [score for score in scores if score is not None]
    if not given:
        raise QelensError(
            f"{document.name} has no post-edits or scores. Name their column with "
            "--post-edit-column or --score-column, or the reviewed file with --post-edited."
        )
    if good_score is None and not 10 < max(given) <= 100:
        raise QelensError(
            f"The scores run from {min(given):g} to {max(given):g}. Give the lowest that a good "
            "segment has with --good-score."
        )
    lowest = 70 if good_score is None else good_score
    return [None if score is None else Rating(score, score < lowest) for score in scores]


def refuse_own_scores(document: Document, option: str) -> None:
    if document.is_report and not document.options.score_column:
        raise QelensError(
            f"{document.name} holds qelens's own scores. Name the column of yours with {option}."
        )


def _post_edits(units: list[Unit], reviewed: Document) -> list[str | None]:
    """By id, source and language. Those that recur pair in order, if none is missing."""
    others = list(reviewed.units())
    has_languages = all(unit.segment.target_lang for unit in (*units, *others))

    def groups(members: list[Unit], is_exact: bool) -> dict[tuple[str, str, str], list[int]]:
        found = defaultdict(list)
        for at, unit in enumerate(members):
            # A loose match leaves out the sheet's name and the language's region.
            own = unit.fields.get("id")
            id_ = (own, unit.segment.id) if is_exact else own or unit.segment.id
            language = (normal_tag if is_exact else base_language)(unit.segment.target_lang or "")
            found[str(id_), unit.segment.source, language if has_languages else ""].append(at)
        return found

    edits: dict[int, str] = {}
    for is_exact in (False, True):  # an exact match overrides
        after = groups(others, is_exact)
        for key, places in groups(units, is_exact).items():
            if len(places) == len(after.get(key, [])):
                texts = (others[at].segment.translation for at in after[key])
                edits.update(zip(places, texts, strict=True))
    return [edits[at] if edits.get(at, "").strip() else None for at in range(len(units))]


def _cell(unit: Unit, role: str, name: str) -> str | None:
    """None if it is blank, or NaN as pandas writes a blank into JSON."""
    if role in unit.unclear:
        raise QelensError(f"{name}: {unit.unclear[role]}")
    cell = unit.fields.get(role)
    is_missing = cell is None or (isinstance(cell, float) and math.isnan(cell))
    return None if is_missing or not str(cell).strip() else str(cell)


def given_score(unit: Unit, name: str) -> float | None:
    if (cell := _cell(unit, "score", name)) is None or unit.problem:
        return None
    try:
        score = float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise QelensError(
            f"{name}, line {unit.line}: the score {cell[:40]!r} is not a number. If the scores are "
            "in another column, name it with --score-column."
        )
    return score
