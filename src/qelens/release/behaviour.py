"""The behaviour suite: what the Highlighter makes of clean translations and of spoilt ones."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from statistics import fmean

import pandas as pd

from qelens.highlight.highlighter import Highlighter
from qelens.records import Result
from qelens.release.cases import Aligned, Case, texts_of
from qelens.release.damage import DAMAGES, wrong_word
from qelens.release.synthetic import phrase, with_variables

_PARAGRAPH_SIZES = (2, 5)
_LONG_WORDS = 1000

Outcome = tuple[str, bool]  # a check, and whether one case passed it


def has_span(result: Result, severity: str | None = None) -> bool:
    spans = [*result["spans"], *result["source_spans"]]
    return any(severity in (None, span["severity"]) for span in spans)


def run_suite(highlighter: Highlighter, directions: Sequence[list[Aligned]]) -> pd.DataFrame:
    """A row for each direction and check, with its number of cases and the share that passed."""
    outcomes = [
        ("-".join(sentences[0].languages), *outcome)
        for sentences in directions
        for outcome in _Direction(highlighter, sentences).outcomes()
    ]
    table = pd.DataFrame(outcomes, columns=["direction", "check", "passed"])
    groups = table.groupby(["direction", "check"], sort=False, as_index=False)
    return groups["passed"].agg(n="size", passed="mean")


class _Direction:
    def __init__(self, highlighter: Highlighter, sentences: list[Aligned]) -> None:
        self._highlighter = highlighter
        self._sentences = sentences
        self._others = [*sentences[1:], sentences[0]]
        self._random = Random(0)
        self._clean = self._run(sentences)

    def outcomes(self) -> Iterator[Outcome]:
        for result in self._clean:
            yield "clean: no major span", not has_span(result, "major")
            yield "clean: no span", not has_span(result)
        yield from self._damage()
        yield from self._single_words()
        yield from self._paragraphs()
        yield from self._long_segment()
        yield from self._placeholders()

    def _run(self, cases: Sequence[Aligned | Case]) -> list[Result]:
        return self._highlighter.highlight(*texts_of(cases))

    def _damage(self) -> Iterator[Outcome]:
        spoilt = [
            (case, clean)
            for damage in DAMAGES.values()
            for sentence, other, clean in zip(
                self._sentences, self._others, self._clean, strict=True
            )
            if (case := damage(sentence, other, self._random))
        ]
        results = self._run([case for case, _ in spoilt])
        for (case, clean), result in zip(spoilt, results, strict=True):
            yield f"{case.kind.replace('_', ' ')}: lower score", _score(result) < _score(clean)
            if case.kind == "wrong_word":
                yield "wrong word: a span", has_span(result)

    def _single_words(self) -> Iterator[Outcome]:
        right = [word for s in self._sentences if (word := phrase(s, 1, self._random))]
        wrong = [
            Case("short_wrong", word.source, other.target)
            for word, other in pairwise(right)
            if word.target != other.target
        ]
        yield from (("right single word: no span", not has_span(r)) for r in self._run(right))
        yield from (("wrong single word: a span", has_span(r)) for r in self._run(wrong))

    def _paragraphs(self) -> Iterator[Outcome]:
        for size in _PARAGRAPH_SIZES:
            starts = range(0, len(self._sentences) - size + 1, max(_PARAGRAPH_SIZES))
            joined = self._run([_joined(self._sentences[at : at + size]) for at in starts])
            for at, result in zip(starts, joined, strict=True):
                alone = fmean(map(_score, self._clean[at : at + size]))
                yield (
                    f"{size} sentences joined: at most 5 points lower",
                    _score(result) >= alone - 5,
                )

    def _placeholders(self) -> Iterator[Outcome]:
        right = [with_variables(s, self._random, "{name}") for s in self._sentences]
        wrong = [wrong_word(*both, self._random) for both in zip(right, self._others, strict=True)]
        for result in self._run(right):
            yield "clean, with a placeholder: no major span", not has_span(result, "major")
        for result in self._run([case for case in wrong if case]):
            yield "wrong word, with a placeholder: a span", has_span(result)

    def _long_segment(self) -> Iterator[Outcome]:
        last = wrong_word(self._sentences[0], self._others[0], self._random)
        if last is None:
            return
        opening: list[Aligned] = []
        while sum(len(sentence.target) for sentence in opening) < _LONG_WORDS:
            opening.append(self._others[len(opening) % len(self._others)])
        (result,) = self._run([_joined([*opening, last])])
        place = len(result["translation"]) - len(" ".join(last.target[min(last.bad_target) :]))
        found = any(span["start"] <= place < span["end"] for span in result["spans"])
        yield "wrong word at the end of 1,000: a span on it", found


def _joined(sentences: Sequence[Aligned | Case]) -> Case:
    return Case(
        "clean",
        [word for sentence in sentences for word in sentence.source],
        [word for sentence in sentences for word in sentence.target],
    )


def _score(result: Result) -> float:
    assert result["score"] is not None, result["error"]
    return result["score"]
