"""Synthetic cases: post-edits as they are, spoilt, cut down to short strings, and joined."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import pandas as pd

from qelens.release.aligner import Aligner
from qelens.release.cases import Aligned, Case
from qelens.release.damage import DAMAGES, all_wrong, is_content
from qelens.text.words import VARIABLE

_MIRRORED_SHARE = 0.4  # a post-edit's source is also a good translation of the post-edit
_PHRASE_LENGTHS = (1, 1, 1, 2, 2, 3, 4, 5, 7, 10)
_PHRASES = 2  # of each sentence; short strings cost little to train on
_JOINED_WORDS = 55
# The share of sentences that each damage is tried on. What a model learns at once needs few
# cases, and what suits few sentences needs many tries.
_TRIES = {
    "copied_source": 0.1,
    "unrelated": 0.06,
    "omission": 0.3,
    "addition": 0.1,
    "repetition": 0.12,
    "changed_number": 0.25,
    "changed_name": 0.4,
    "wrong_word": 0.5,
    "negation": 0.6,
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


def training_cases(sentences: Sequence[Aligned], random: Random) -> Iterator[Case]:
    """For each sentence: a clean case, about one spoilt one, and right and wrong phrases."""
    for group in by_direction(sentences, random):
        for clean in group:
            other = random.choice(group)
            yield _clean_case(clean, other, random)
            for kind, damage in DAMAGES.items():
                if random.random() < _TRIES[kind] and (case := damage(clean, other, random)):
                    yield case
            for _ in range(_PHRASES):
                yield from _short_cases(clean, random.choice(group), random)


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


def _clean_case(clean: Aligned, other: Aligned, random: Random) -> Case:
    source, target = list(clean.source), list(clean.target)
    choice = random.random()
    if choice < 0.1 and len(source + target + other.source + other.target) <= _JOINED_WORDS:
        return Case("clean", source + other.source, target + other.target)
    if choice > 0.85:
        for at_source, at_target in random.sample(clean.links, min(2, len(clean.links))):
            if source[at_source][0].isalnum():
                source[at_source] = target[at_target] = VARIABLE
    return Case("clean", source, target)


def _short_cases(clean: Aligned, other: Aligned, random: Random) -> Iterator[Case]:
    length = random.choice(_PHRASE_LENGTHS)
    right, stray = phrase(clean, length, random), phrase(other, length, random)
    if not right or not stray or set(right.target) & set(stray.target):
        return
    # Labels and buttons start with a capital, and messages may end with a full stop.
    capital, stop = random.random() < 0.5, ["."] * (random.random() < 0.2)

    def styled(words: list[str]) -> list[str]:
        return [words[0][0].upper() + words[0][1:] if capital else words[0], *words[1:], *stop]

    source = styled(right.source)
    yield Case("short_right", source, styled(right.target))
    choice = random.random()
    if choice < 0.2 and right.source[-1].islower() and right.source[-1] not in right.target:
        yield all_wrong("short_wrong", source, source)
    elif choice < 0.6 or length < 3:
        yield all_wrong("short_wrong", source, styled(stray.target))
    elif case := DAMAGES["wrong_word"](right, other, random):
        yield case
