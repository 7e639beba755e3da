"""Clean translations with word links, from which synthetic cases are made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag

CLEAN_DA = 93.0


def without_closing_mark(words: list[str]) -> list[str]:
    return words[:-1] if len(words) > 1 and not words[-1][0].isalnum() else words


@dataclass(frozen=True)
class Case:
    """A pair of word lists with its labels. Any DA below the case's own is right too."""

    kind: str
    source: list[str]
    target: list[str]
    da: float = CLEAN_DA
    bad_source: frozenset[int] = frozenset()
    bad_target: frozenset[int] = frozenset()

    @property
    def hter(self) -> float:
        edits = max(
            len(self.bad_source) / len(self.source), len(self.bad_target) / len(self.target)
        )
        return min(1.0, edits)

    @property
    def word_labels(self) -> np.ndarray:
        sides = ((self.source, self.bad_source), (self.target, self.bad_target))
        return np.array([float(at in bad) for words, bad in sides for at in range(len(words))])

    def mirrored(self) -> Case:
        return replace(
            self,
            source=self.target,
            target=self.source,
            bad_source=self.bad_target,
            bad_target=self.bad_source,
        )


@dataclass(frozen=True)
class Aligned:
    """A source and its post-edit, in either direction."""

    languages: tuple[str, str]
    source: list[str]
    target: list[str]
    cosines: np.ndarray  # [source words, target words]

    def mirrored(self) -> Aligned:
        return Aligned(self.languages[::-1], self.target, self.source, self.cosines.T)

    def without_closing_marks(self) -> Aligned:
        source, target = map(without_closing_mark, (self.source, self.target))
        return Aligned(self.languages, source, target, self.cosines[: len(source), : len(target)])

    def followed_by(self, other: Aligned) -> Aligned:
        cosines = block_diag(self.cosines + 1, other.cosines + 1) - 1
        return Aligned(
            self.languages, self.source + other.source, self.target + other.target, cosines
        )

    @property
    def links(self) -> list[tuple[int, int]]:
        """Source and target words that are each other's nearest."""
        nearest_source = self.cosines.argmax(0)
        nearest_target = self.cosines.argmax(1).tolist()
        return [(s, t) for s, t in enumerate(nearest_target) if nearest_source[t] == s]

    def replacing(self, kind: str, start: int, stop: int, words: list[str], da: float) -> Case:
        """Put `words` in place of target[start:stop]. They, and what was lost, are errors."""
        nearest_target = self.cosines.argmax(1)
        lost = np.flatnonzero((nearest_target >= start) & (nearest_target < stop)).tolist()
        target = [*self.target[:start], *words, *self.target[stop:]]
        added = range(start, start + len(words))
        return Case(kind, self.source, target, da, frozenset(lost), frozenset(added))


def texts_of(cases: Sequence[Aligned | Case]) -> tuple[list[str], list[str]]:
    """The sources and the translations, with a space between words."""
    return [" ".join(case.source) for case in cases], [" ".join(case.target) for case in cases]
