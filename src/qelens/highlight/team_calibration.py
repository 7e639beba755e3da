"""Thresholds fitted to a team's own judgements, and tried on a part that was held back."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np
from scipy.stats import beta, pearsonr, spearmanr

from qelens.errors import QelensError
from qelens.highlight.gate import Gate
from qelens.highlight.rules import check_rules
from qelens.highlight.spans import find_spans
from qelens.model.manifest import Thresholds
from qelens.records import Result, Segment
from qelens.text.words import split_segment

MIN_SEGMENTS = 100
_MIN_OF_EACH_KIND = 5
_HELD_BACK = 0.3
_CONFIDENCE = 0.9
_MAJOR_PRECISION = 0.8
_RISKS = np.arange(1, 100) / 100


@dataclass(frozen=True)
class Judged:
    segment: Segment
    result: Result
    bad: bool  # whether it needed review
    rating: float  # the team's score, or the share of words that needed no edit
    edited: list[bool] | None = None  # for each of the result's words, if there is a post-edit


@dataclass(frozen=True)
class Outcome:
    """What happens to some segments if those that pass `qelens check` skip review."""

    segments: int
    bad: int
    skipped: int
    bad_skipped: int
    error_rate_bound: float  # among the skipped, at 90% confidence


@dataclass(frozen=True)
class Agreement:
    """Between the model's scores and the ratings. None if either never varies."""

    segments: int
    pearson: float | None = None
    spearman: float | None = None


@dataclass(frozen=True)
class TeamCalibration:
    agreement: Agreement
    thresholds: Thresholds
    fitted: Outcome
    held_back: Outcome


def judge_by_post_edit(
    segment: Segment, result: Result, post_edit: str, allowed_edits: float, pretokenized: bool
) -> Judged:
    before = [word["text"] for word in result["words"]]
    offsets = split_segment(replace(segment, translation=post_edit), pretokenized)[1].offsets
    after = [post_edit[start:end] for start, end in offsets]
    edited, edits = [False] * len(before), 0
    for change, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if change != "equal":
            edited[i:j] = [True] * (j - i)
            edits += max(j - i, m - k)
    # Placeholders are no words, so a repair to one shows only in the text.
    repaired = not edits and "".join(post_edit.split()) != "".join(segment.translation.split())
    edits = edits or repaired
    kept = 1 - min(1, edits / max(1, len(after)))
    return Judged(segment, result, edits > allowed_edits * len(after), kept, edited)


def calibrate(judged: Sequence[Judged], error_rate: float, start: Thresholds) -> TeamCalibration:
    # A repeated segment is one piece of evidence, and a source is on one side of the split.
    worst_last = sorted(judged, key=lambda item: item.bad)
    distinct = {(j.segment.source, j.segment.translation): j for j in worst_last}.values()
    parts: tuple[list[Judged], list[Judged]] = [], []
    for item in distinct:
        parts[zlib.crc32(item.segment.source.encode()) / 2**32 < _HELD_BACK].append(item)
    fit, held_back = parts
    bad = sum(item.bad for item in fit)
    if (
        len(distinct) < MIN_SEGMENTS
        or not held_back
        or min(bad, len(fit) - bad) < _MIN_OF_EACH_KIND
    ):
        raise QelensError(
            f"Calibration needs at least {MIN_SEGMENTS} different judged segments, with both good "
            f"and bad ones. There are {len(distinct):,}, of which "
            f"{sum(item.bad for item in distinct):,} are bad."
        )
    # Results do not have each sentence's score, so no slope can be fitted or tried.
    thresholds = _span_thresholds(fit, start.model_copy(update={"major_slope": 0.0}))
    fit, held_back = ([_with_spans(item, thresholds) for item in part] for part in parts)
    gate = Gate(_lowest_safe_score(fit, error_rate))
    return TeamCalibration(
        _agreement(judged),
        thresholds.model_copy(update={"min_score": gate.min_score}),
        _outcome(fit, gate),
        _outcome(held_back, gate),
    )


def _agreement(judged: Sequence[Judged]) -> Agreement:
    """Nothing is fitted to the scores, so no part is held back. A repeat's ratings are averaged."""
    repeats = defaultdict(list)
    for item in judged:
        texts = item.segment.source, item.segment.translation
        repeats[texts].append((item.result["score"] or 0.0, item.rating))
    columns = np.array([np.mean(rows, axis=0) for rows in repeats.values()]).T
    if np.isclose(np.ptp(columns, axis=1), 0).any():
        return Agreement(len(repeats))
    figures = (round(float(test(*columns).statistic), 4) for test in (pearsonr, spearmanr))
    return Agreement(len(repeats), *figures)


def _span_thresholds(judged: Sequence[Judged], start: Thresholds) -> Thresholds:
    words = [
        (word["risk"], edited)
        for item in judged
        if item.edited is not None
        for word, edited in zip(item.result["words"], item.edited, strict=True)
    ]
    if words:  # minor best tells edited words from kept ones; a major one is seldom kept
        correlation, precision = _sweep(words)
        minor = _RISKS[correlation.argmax()]
        sure = _RISKS[(minor <= _RISKS) & (precision >= _MAJOR_PRECISION)]
        major = sure[0] if len(sure) else max(minor, start.major)
    else:  # major best tells bad segments from good ones, by their riskiest word
        correlation, _ = _sweep([(_highest_risk(item.result), item.bad) for item in judged])
        major = _RISKS[correlation.argmax()]
        minor = major * min(1, start.minor / start.major) if start.major else major
    if correlation.max() <= 0:  # the risks say nothing about these judgements
        return start
    return start.model_copy(update={"minor": round(float(minor), 3), "major": float(major)})


def _highest_risk(result: Result) -> float:
    return max((word["risk"] for word in result["words"] + result["source_words"]), default=0)


def _sweep(labelled: Sequence[tuple[float, bool]]) -> tuple[np.ndarray, np.ndarray]:
    """Matthews correlation and precision at each of _RISKS."""
    right, wrong = (np.sort([risk for risk, bad in labelled if bad == kind]) for kind in (0, 1))
    passed, missed = (np.searchsorted(side, _RISKS).astype(float) for side in (right, wrong))
    alarms, caught = len(right) - passed, len(wrong) - missed
    spread = np.sqrt((caught + alarms) * (passed + missed) * len(right) * len(wrong))
    correlation = (caught * passed - alarms * missed) / np.maximum(spread, 1)
    return correlation, caught / np.maximum(caught + alarms, 1)


def _with_spans(item: Judged, thresholds: Thresholds) -> Judged:
    result, (source, target) = item.result.copy(), check_rules(item.segment)
    result["spans"] = find_spans(result["translation"], result["words"], target, thresholds)
    result["source_spans"] = find_spans(
        result["source"], result["source_words"], source, thresholds
    )
    return replace(item, result=result)


def _lowest_safe_score(judged: Sequence[Judged], error_rate: float) -> float:
    """The cut-off that lets most segments skip review, or 100 if none is safe."""
    passing = [item for item in judged if not Gate().reasons(item.result)]
    ranked = sorted(((item.result["score"] or 0.0, item.bad) for item in passing), reverse=True)
    scores, bad = np.array(ranked).reshape(-1, 2).T
    safe = _upper_bound(bad.cumsum(), np.arange(1, len(bad) + 1)) <= error_rate
    last_of_its_score = scores != np.append(scores[1:], -1)
    return float(min(scores[safe & last_of_its_score], default=100.0))


def _upper_bound(bad: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Clopper and Pearson's: a rate that was seen in few segments is not trusted."""
    return np.nan_to_num(beta.ppf(_CONFIDENCE, bad + 1, total - bad), nan=1.0)


def _outcome(judged: Sequence[Judged], gate: Gate) -> Outcome:
    skipped = [item.bad for item in judged if not gate.reasons(item.result)]
    bound = float(_upper_bound(np.array(sum(skipped)), np.array(len(skipped))))
    return Outcome(len(judged), sum(item.bad for item in judged), len(skipped), sum(skipped), bound)
