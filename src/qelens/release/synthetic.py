"""Synthetic cases: post-edits as they are, spoilt, cut down to short strings, and joined."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import pandas as pd

from qelens.release.aligner import Aligner
from qelens.release.cases import Aligned, Case
from qelens.release.damage import (
    DAMAGES,
    SimilarWords,
    all_wrong,
    is_content,
    negation,
    similar_word,
    wrong_phrase,
    wrong_word,
)
from qelens.text.words import VARIABLE

_MIRRORED_SHARE = 0.4  # a post-edit's source is also a good translation of the post-edit
_PHRASE_LENGTHS = (1, 1, 1, 2, 2, 3, 4, 5, 7, 10)
_PHRASES = 2  # of each sentence; short strings cost little to train on
_JOINED_SHARE, _JOINED_WORDS = 0.1, 80
UNMARKED_SHARE = 0.5  # of joins: as after a heading, where no mark parts the sentences
VARIABLE_SHARE = 0.2
# The share of sentences that each damage is tried on. What a model learns at once needs few
# cases, and what suits few sentences needs many tries.
_TRIES = {
    "copied_source": 0.06,
    "unrelated": 0.04,
    "omission": 0.2,
    "addition": 0.1,
    "repetition": 0.12,
    "changed_number": 0.2,
    "changed_name": 0.7,
    "wrong_word": 0.45,
    "similar_word": 0.45,
    "wrong_phrase": 0.15,
    "negation": 0.9,
}


def align_post_edits(aligner: Aligner, pair: str, table: pd.DataFrame) -> list[Aligned]:
    source_language, target_language = pair.split("-")
    alignments = aligner.align(table["source"], table["post_edit"])
    return [
        Aligned((source_language, target_language), source.split(), target.split(), found.cosines)
        for source, target, found in zip(
            table["source"], table["post_edit"], alignments, strict=True
        )
    ]


def by_direction(sentences: Sequence[Aligned], random: Random) -> list[list[Aligned]]:
    groups: dict[tuple[str, str], list[Aligned]] = defaultdict(list)
    for sentence in sentences:
        turned = sentence.mirrored() if random.random() < _MIRRORED_SHARE else sentence
        groups[turned.languages].append(turned)
    return list(groups.values())


def training_cases(
    sentences: Sequence[Aligned], similar: SimilarWords, random: Random
) -> Iterator[Case]:
    """For each sentence: a clean case, some spoilt ones, and right and wrong phrases.

    Joins and variables come before the damage. What only clean cases had would pass for quality.
    """
    damages = DAMAGES | {"similar_word": lambda clean, *_: similar_word(clean, similar, random)}
    for group in by_direction(sentences, random):
        for sentence in group:
            clean, other = sentence, random.choice(group)
            if random.random() < _JOINED_SHARE:
                is_unmarked = random.random() < UNMARKED_SHARE
                opening = sentence.without_closing_marks() if is_unmarked else sentence
                joined = opening.followed_by(random.choice(group))
                clean = joined if len(joined.source + joined.target) <= _JOINED_WORDS else clean
            if random.random() < VARIABLE_SHARE:
                clean, other = with_variables(clean, random), with_variables(other, random)
            yield Case("clean", clean.source, clean.target)
            for kind, damage in damages.items():
                if random.random() < _TRIES[kind] and (case := damage(clean, other, random)):
                    yield case
            for _ in range(_PHRASES):
                yield from _short_cases(sentence, random.choice(group), similar, random)


def phrase(sentence: Aligned, length: int, random: Random) -> Aligned | None:
    """Source words and the target words linked to them alone, as a short string might have."""
    links = dict(sentence.links)
    for start in random.sample(sorted(links), len(links)):
        inside = range(start, start + length)
        targets = [links[at] for at in inside if at in links]
        first, stop = min(targets), max(targets) + 1
        source, target = sentence.source[start : start + length], sentence.target[first:stop]
        if (
            inside[-1] in links
            and len(targets) >= 0.7 * length
            and len(targets) >= 0.6 * len(target)
            and sum(first <= at < stop for at in links.values()) == len(targets)
            and all(side[0][0].isalpha() and is_content(side[-1]) for side in (source, target))
        ):
            cosines = sentence.cosines[start : start + length, first:stop]
            return Aligned(sentence.languages, source, target, cosines)
    return None


def with_variables(sentence: Aligned, random: Random, variable: str = VARIABLE) -> Aligned:
    """With a variable in place of a pair of linked words or, in a longer sentence, of two."""
    source, target = list(sentence.source), list(sentence.target)
    links = [link for link in sentence.links if source[link[0]][0].isalnum()]
    count = min(len(links), random.randint(1, 1 + (len(source) > 8)))
    for at_source, at_target in random.sample(links, count):
        source[at_source] = target[at_target] = variable
    return replace(sentence, source=source, target=target)


def _short_cases(
    clean: Aligned, other: Aligned, similar: SimilarWords, random: Random
) -> Iterator[Case]:
    length = random.choice(_PHRASE_LENGTHS)
    right, stray = phrase(clean, length, random), phrase(other, length, random)
    if not right or not stray or set(right.target) & set(stray.target):
        return
    if length >= 3 and random.random() < VARIABLE_SHARE:
        right, stray = with_variables(right, random), with_variables(stray, random)
    # Labels and buttons start with a capital, and messages may end with a full stop.
    capital, stop = random.random() < 0.5, ["."] * (random.random() < 0.2)

    def styled(words: list[str]) -> list[str]:
        return [words[0][0].upper() + words[0][1:] if capital else words[0], *words[1:], *stop]

    source = styled(right.source)
    yield Case("short_right", source, styled(right.target))
    choice = random.random()
    if choice < 0.2 and right.source[-1].islower() and right.source[-1] not in right.target:
        yield all_wrong("short_wrong", source, source)
    elif choice > 0.75 and (case := similar_word(right, similar, random)):
        yield replace(case, source=source, target=styled(case.target))
    elif choice < 0.45 or length < 3:
        yield all_wrong("short_wrong", source, styled(stray.target))
    elif case := random.choice([wrong_word, wrong_phrase])(right, other, random):
        yield replace(case, source=source, target=styled(case.target))
    if case := negation(right, other, random):
        yield replace(case, source=styled(case.source), target=styled(case.target))
