"""Risky words, merged into spans."""

from collections.abc import Sequence

from qelens.highlight.rules import SideFindings
from qelens.model.manifest import MIDDLE_SCORE, Thresholds
from qelens.records import Span, Word
from qelens.text.words import Offsets


def coverage(text: str, ranges: list[Offsets]) -> bytearray:
    """1 for each character in one of the ranges, and 0 for the rest."""
    covered = bytearray(len(text))
    for start, end in ranges:
        covered[start:end] = b"\1" * (end - start)
    return covered


def find_spans(
    text: str,
    words: list[Word],
    findings: SideFindings,
    thresholds: Thresholds,
    scores: Sequence[float] = (),
) -> list[Span]:
    """The rules' spans, and the model's on text that no rule has spoken for, in text order.

    `scores` has the score of each word's sentence.
    """
    flagged = [(span["start"], span["end"]) for span in findings.spans]
    settled = coverage(text, findings.verified + flagged)
    spans: list[Span] = []
    for word, score in zip(words, scores or [MIDDLE_SCORE] * len(words), strict=True):
        start, end = word["start"], word["end"]
        if word["risk"] < thresholds.minor or any(settled[start:end]):
            continue
        if not spans or text[spans[-1]["end"] : start].strip():
            spans.append(Span(text="", start=start, end=end, severity="minor", kind="model"))
        spans[-1]["end"] = end
        if word["risk"] >= thresholds.major_at(score):
            spans[-1]["severity"] = "major"
    for span in spans:
        span["text"] = text[span["start"] : span["end"]]
    return sorted(spans + findings.spans, key=lambda span: span["start"])
