"""Checks for what a model should not be trusted with."""

from dataclasses import dataclass, field

from qelens.records import Segment, Span
from qelens.text.words import Offsets


@dataclass
class SideFindings:
    spans: list[Span] = field(default_factory=list)  # sorted, and never overlapping
    # Text rightly carried over as it is, which the model may not flag.
    verified: list[Offsets] = field(default_factory=list)


def check_rules(segment: Segment) -> tuple[SideFindings, SideFindings]:
    """Findings on the source, and on the translation."""
    source, target = SideFindings(), SideFindings()
    if not segment.translation.strip():
        text = segment.source
        source.spans.append(Span(text=text, start=0, end=len(text), severity="major", kind="empty"))
    return source, target
