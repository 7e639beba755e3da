"""More cases of negation, against two shortcuts that the usual ones allow.

Few sentences have a negation, so most cases add one, and teach only that it is suspect. And all
start from a clean translation, so they teach one middling score, which would lift a poor one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd

from qelens.release.cases import Aligned, Case
from qelens.release.damage import negation
from qelens.release.synthetic import by_direction

_DA = 45
POOR_DA = 60
_SCORE_LEFT = 0.7  # of a poor translation's DA, at most
# Each negative word, and what is left of it without the negation.
_AFFIRMED = {
    language: dict(entry.split(":") for entry in entries.split())
    for language, entries in {
        "en": "not: no: never: cannot:can can't:can won't:will without:with nothing:something "
        "don't:do doesn't:does didn't:did isn't:is aren't:are wasn't:was weren't:were "
        "hasn't:has haven't:have couldn't:could wouldn't:would shouldn't:should",
        "de": "nicht: nie: kein:ein keine:eine keinen:einen ohne:mit",
        "ro": "nu: fără:cu",
        "et": "ei: mitte: pole:on poleks:oleks",
        "ru": "не: нет:есть нельзя:можно без:с",
        "zh": "不: 未:已 没有:有 不是:是 不会:会 不能:能 不要:要 无法:可以",
    }.items()
}
_CONTRACTED_SHARE = 0.3  # of "does not" and the like, as the corpus has few contractions


def with_negation(pair: str, table: pd.DataFrame) -> pd.DataFrame:
    """The rows whose source or post-edit has a negative word. "don 't" becomes "don't"."""
    sides = {
        column: table[column].map(lambda text: re.sub(r"n 't\b", "n't", text))
        for column in ("source", "post_edit")
    }
    found = [
        [bool(_places(text.split(), language)) for text in texts]
        for texts, language in zip(sides.values(), pair.split("-"), strict=True)
    ]
    return table.assign(**sides)[np.any(found, axis=0)]


def negation_cases(sentences: Sequence[Aligned], random: Random) -> Iterator[Case]:
    """Each sentence as it is, and with a negation lost from one side or the other."""
    for group in by_direction(sentences, random):
        for sentence in group:
            clean = _contracted(sentence) if random.random() < _CONTRACTED_SHARE else sentence
            yield Case("clean", clean.source, clean.target)
            if case := _affirmed(clean, random):
                yield case
            if random.random() < 0.5 and (case := _affirmed(clean.mirrored(), random)):
                yield case.mirrored()


def worsened(pair: str, rows: pd.DataFrame, random: Random) -> Iterator[Case]:
    """Real translations with a negation added or dropped. Only the score is a label."""
    source_language, target_language = pair.split("-")
    for row in rows.itertuples():
        source, target = row.source.split(), row.translation.split()
        no_links = np.zeros((len(source), len(target)))
        real = Aligned((source_language, target_language), source, target, no_links)
        if case := negation(real, real, random):
            yield Case(case.kind, case.source, case.target, _SCORE_LEFT * row.da)


def _places(words: list[str], language: str) -> list[int]:
    known = _AFFIRMED.get(language, {})
    # With a capital inside a sentence it is part of a title, or "No." for a number.
    return [at for at, word in enumerate(words[:-1]) if (word if at else word.lower()) in known]


def _affirmed(clean: Aligned, random: Random) -> Case | None:
    language = clean.languages[1]
    if not (places := _places(clean.target, language)):
        return None
    at = random.choice(places)
    left = _AFFIRMED[language][clean.target[at].lower()].split()
    case = clean.replacing("negation", at, at + 1, left, _DA)
    first, *others = case.target
    if clean.target[0][0].isupper():  # or the small letter would give it away
        first = first[0].upper() + first[1:]
    return replace(case, target=[first, *others])


def _contracted(sentence: Aligned) -> Aligned:
    if sentence.languages[0] == "en":
        return _contracted(sentence.mirrored()).mirrored()
    words = sentence.target
    for at in range(1, len(words)):
        short = f"{words[at - 1]}n't"
        if words[at] == "not" and short.lower() in _AFFIRMED["en"]:
            target = [*words[: at - 1], short, *words[at + 1 :]]
            return replace(sentence, target=target, cosines=np.delete(sentence.cosines, at - 1, 1))
    return sentence
