"""What goes into the highlighter and what comes out, the same in every interface."""

from dataclasses import dataclass
from typing import Literal, TypedDict

import regex

MAX_CHARACTERS = 25_000  # on each side of a segment
_SHOWN = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}]")

Severity = Literal["minor", "major"]


@dataclass(frozen=True)
class Segment:
    source: str
    translation: str
    id: str | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    plural: bool = False  # a plural form for so few counts that it need not show which
    protected: tuple[str, ...] = ()  # parts of the source that the file says not to translate

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return self.source_lang, self.target_lang


def is_untranslated(source: str, translation: str) -> bool:
    """Whether the translation shows nothing, unless it keeps a source of invisible marks."""
    return not translation.strip() or (
        not _SHOWN.search(translation) and bool(_SHOWN.search(source))
    )


class Word(TypedDict):
    text: str
    start: int
    end: int
    risk: float


class Span(TypedDict):
    text: str
    start: int
    end: int
    severity: Severity
    kind: str


class Result(TypedDict):
    id: str
    source: str
    translation: str
    score: float | None
    hter: float | None
    words: list[Word]
    source_words: list[Word]
    spans: list[Span]
    source_spans: list[Span]
    warnings: list[str]
    error: str | None
    model: str


def unscored(segment: Segment, error: str | None, model: str) -> Result:
    """A record with no score yet, or with the reason why there will be none."""
    sides = segment.source, segment.translation
    source, translation = (text if isinstance(text, str) else "" for text in sides)
    return Result(
        id=segment.id or "",
        source=source,
        translation=translation,
        score=None,
        hter=None,
        words=[],
        source_words=[],
        spans=[],
        source_spans=[],
        warnings=[],
        error=error,
        model=model,
    )
