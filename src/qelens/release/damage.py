"""Ways to spoil a clean translation. Each gives None for a sentence that it does not suit."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from qelens.release.cases import Aligned, Case

# The second sentence is another in the same languages, to take stray words from.
Damage = Callable[[Aligned, Aligned, Random], Case | None]
SimilarWords = Mapping[str, Sequence[str]]  # of the same kind and language, with another meaning

# A language's negation, the verbs that it goes with, and whether it follows them.
_NEGATION = {
    "en": ("not", "is are was were has have had will would can could should must may", True),
    "de": ("nicht", "ist sind war waren hat haben wird werden wurde wurden kann können", True),
    "ro": ("nu", "este sunt era erau a au se va vor poate pot are trebuie", False),
    "et": ("ei", "saa ole tohi pea tule suuda", False),
    "ru": ("не", "был была было были будет может могу надо хочу знаю", False),
    "zh": ("不", "是 会 能 可以 需要 包括 应该", False),
}


def all_wrong(kind: str, source: list[str], target: list[str]) -> Case:
    return Case(
        kind, source, target, 5, frozenset(range(len(source))), frozenset(range(len(target)))
    )


def is_content(word: str) -> bool:
    # Two characters make a full word in Chinese.
    return not any(map(str.isdigit, word)) and len(word.encode()) >= 4 and word[0].isalpha()


def copied_source(clean: Aligned, _: Aligned, __: Random) -> Case | None:
    return all_wrong("copied_source", clean.source, clean.source)


def unrelated(clean: Aligned, other: Aligned, _: Random) -> Case | None:
    return all_wrong("unrelated", clean.source, other.target) if other is not clean else None


def omission(clean: Aligned, _: Aligned, random: Random) -> Case | None:
    length = len(clean.target) - 1  # the closing mark stays, so that it gives nothing away
    if length < 5:
        return None
    dropped = round(length * random.uniform(0.3, 0.6))
    start = random.choice([0, length - dropped, random.randint(0, length - dropped)])
    return clean.replacing("omission", start, start + dropped, [], 75 * (1 - dropped / length))


def addition(clean: Aligned, other: Aligned, random: Random) -> Case | None:
    start, at = random.randrange(len(other.target)), random.randrange(len(clean.target))
    words = other.target[start : start + random.randint(2, 8)]
    if not any(map(is_content, words)):
        return None
    return clean.replacing("addition", at, at, words, 65 - 3 * len(words))


def repetition(clean: Aligned, _: Aligned, random: Random) -> Case | None:
    stop = random.randint(1, len(clean.target))
    words = clean.target[max(0, stop - random.randint(1, 4)) : stop] * random.randint(1, 3)
    if not any(map(is_content, words)):
        return None
    return clean.replacing("repetition", stop, stop, words, max(25, 72 - 4 * len(words)))


def changed_number(clean: Aligned, _: Aligned, random: Random) -> Case | None:
    places = [at for at, word in enumerate(clean.target) if word.isascii() and word.isdigit()]
    if not places:
        return None
    at = random.choice(places)
    number = clean.target[at]
    digit = random.randrange(len(number))
    options = {number[:digit] + new + number[digit + 1 :] for new in "123456789"} | {number[::-1]}
    changed = random.choice(sorted(options - {number}))
    return clean.replacing("changed_number", at, at + 1, [changed], 60)


def changed_name(clean: Aligned, other: Aligned, random: Random) -> Case | None:
    return _swap("changed_name", clean, other, random, lambda at, word: at > 0 and word.istitle())


def wrong_word(clean: Aligned, other: Aligned, random: Random) -> Case | None:
    return _swap("wrong_word", clean, other, random, lambda _, word: not word.istitle())


def similar_word(clean: Aligned, similar: SimilarWords, random: Random) -> Case | None:
    """A wrong word that reads well, so that only the source can show it."""
    places = [at for at, word in enumerate(clean.target) if word in similar]
    if not places:
        return None
    at = random.choice(places)
    word = random.choice(similar[clean.target[at]])
    da = min(70, 30 + 3 * len(clean.target))  # milder than a wrong word, as some are synonyms
    return None if word in clean.target else clean.replacing("similar_word", at, at + 1, [word], da)


def wrong_phrase(clean: Aligned, other: Aligned, random: Random) -> Case | None:
    """A near miss: the frame of the sentence is right, and what it is about is not."""
    lost, brought = random.randint(1, 4), random.randint(2, 4)
    if len(clean.target) < lost + 2:
        return None
    at = random.randint(0, len(clean.target) - lost)
    start = random.randrange(len(other.target))
    words = other.target[start : start + brought]
    if set(words) & set(clean.target[at : at + lost]) or not all(
        any(map(is_content, part)) for part in (words, clean.target[at : at + lost])
    ):
        return None
    return clean.replacing(
        "wrong_phrase", at, at + lost, words, min(50, 15 + 3 * len(clean.target))
    )


def negation(clean: Aligned, _: Aligned, random: Random) -> Case | None:
    """Add or drop a negation, on either side: one added to the source is lost in the target."""
    for mirror in random.sample([False, True], 2):
        sentence = clean.mirrored() if mirror else clean
        if sentence.languages[1] not in _NEGATION:
            continue
        marker, verbs, follows = _NEGATION[sentence.languages[1]]
        places = [at for at, word in enumerate(sentence.target) if word in verbs.split()]
        if marker in sentence.target and len(sentence.target) > 1:
            at = sentence.target.index(marker)
            case = sentence.replacing("negation", at, at + 1, [], 50)
        elif places:
            at = random.choice(places) + follows
            case = sentence.replacing("negation", at, at, [marker], 50)
        else:
            continue
        return case.mirrored() if mirror else case
    return None


def _swap(
    kind: str, clean: Aligned, other: Aligned, random: Random, suits: Callable[[int, str], bool]
) -> Case | None:
    places, strays = (
        [at for at, word in enumerate(words) if is_content(word) and suits(at, word)]
        for words in (clean.target, other.target)
    )
    words = [other.target[at] for at in strays if other.target[at] not in clean.target]
    if not places or not words:
        return None
    at = random.choice(places)
    da = min(62, 25 + 3 * len(clean.target))  # one word is more of a short sentence
    return clean.replacing(kind, at, at + 1, [random.choice(words)], da)


DAMAGES: dict[str, Damage] = {
    damage.__name__: damage
    for damage in (
        copied_source,
        unrelated,
        omission,
        addition,
        repetition,
        changed_number,
        changed_name,
        wrong_word,
        wrong_phrase,
        negation,
    )
}
