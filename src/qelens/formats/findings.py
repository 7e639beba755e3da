"""A result in the words that every format and report uses."""

import re
from collections.abc import Iterator

from qelens.formats.base import UNTRANSLATED
from qelens.records import Result, Span, is_untranslated

TOOL = "qelens"  # marks what we add to a file, so that the next run can take it out
COLUMNS = (f"{TOOL}_score", f"{TOOL}_severity", f"{TOOL}_findings")
REPORT_COLUMNS = ("file", "line", "id", "source", "translation", *COLUMNS)
STATUSES = ("major", "minor", "clean", "untranslated", "error")

# What is wrong, by a span's kind: when it is in the source, and when in the translation.
MEANINGS = {
    "model": ("may be missing or mistranslated", "may be wrong"),
    "empty": ("has an empty translation", ""),
    "number": (
        "is a number or date that the translation lacks",
        "is a number or date that the source lacks",
    ),
    "language": ("", "is not in the target language"),
    "unit": ("is a unit that the translation changes", "is not the source's unit"),
    "weekday": ("is a day that the translation changes", "is not the source's day"),
    "url": ("is an address that the translation lacks", "is an address that the source lacks"),
    "placeholder": ("is a lost or broken placeholder", "is an added or misplaced placeholder"),
}
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")  # dropped, as they are no damage
# Control characters, and those that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LONGEST_QUOTE = 80


def printable(text: str) -> str:
    """On one line, and safe for a terminal or an XML file."""
    line = re.sub("[ \t\n\r\u2028\u2029]+", " ", _REORDERING.sub("", text))
    return _UNPRINTABLE.sub("\ufffd", line)


def status(result: Result) -> str:
    """One of STATUSES."""
    if result["error"]:
        return "untranslated" if result["error"] == UNTRANSLATED else "error"
    if is_untranslated(result["source"], result["translation"]):
        return "untranslated"
    severities = {span["severity"] for span in result["spans"] + result["source_spans"]}
    return next((severity for severity in ("major", "minor") if severity in severities), "clean")


def sided_spans(result: Result) -> Iterator[tuple[Span, bool]]:
    """Every span, and whether it is in the source."""
    yield from ((span, False) for span in result["spans"])
    yield from ((span, True) for span in result["source_spans"])


def describe_span(span: Span, in_source: bool) -> str:
    quote = printable(span["text"])
    if len(quote) > _LONGEST_QUOTE:
        quote = quote[:_LONGEST_QUOTE] + "…"
    meaning = MEANINGS.get(span["kind"], MEANINGS["model"])[not in_source]
    return f"{span['severity']}: {'source ' if in_source else ''}'{quote}' {meaning}"


def remarks(result: Result) -> list[str]:
    """The error or the warnings."""
    if status(result) == "error":
        return [f"error: {printable(result['error'] or '')}"]
    return [f"warning: {printable(warning)}" for warning in result["warnings"]]


def describe(result: Result) -> list[str]:
    """A line for each finding. None starts with users' text, so none can be a formula."""
    return [describe_span(*sided) for sided in sided_spans(result)] + remarks(result)


def note(result: Result, label: str = "") -> str | None:
    """All findings on one line, or None if there is nothing to tell a translator."""
    if not (findings := describe(result)):
        return None
    score = [] if result["score"] is None else [f"score {result['score']:.0f}"]
    return f"{TOOL}{label and f' {printable(label)}'}: {'; '.join(score + findings)}"


def cells(result: Result) -> tuple[str, str, str]:
    """Values for COLUMNS. A whole number reads the same whatever the decimal mark is."""
    score = "" if result["score"] is None else f"{result['score']:.0f}"
    return score, status(result), " | ".join(describe(result))


def pieces(text: str, spans: list[Span]) -> list[tuple[str, Span | None]]:
    """The whole text, cut at the edges of its spans."""
    parts: list[tuple[str, Span | None]] = []
    position = 0
    for span in spans:
        parts += [(text[position : span["start"]], None), (span["text"], span)]
        position = span["end"]
    return [part for part in [*parts, (text[position:], None)] if part[0]]
