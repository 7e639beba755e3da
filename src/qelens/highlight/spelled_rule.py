"""A month or a number word in place of another, or of digits."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from qelens.records import Segment, Severity
from qelens.text.closed_words import Named, find_months, find_number_words
from qelens.text.number_words import NumberWords
from qelens.text.numbers import Number, Value
from qelens.text.units import unit_of
from qelens.text.words import Offsets


def swapped_words(
    texts: Sequence[str],
    numbers: Sequence[list[Number]],
    unmatched: Sequence[list[Number]],
    segment: Segment,
) -> Iterator[tuple[list[list[Offsets]], Severity]]:
    """Each side's words that the other lacks, if that has a rival in words or in digits."""
    for find, largest in ((find_months, 12), (find_number_words, 100)):
        words, rivals = [], []
        for side, own in enumerate(unmatched):
            words.append(_only_in_words(find, texts, numbers, segment, side))
            digits = [n[:2] for n in own if not n.values.isdisjoint(range(1, largest + 1))]
            rivals.append(words[side] + digits)
            if not rivals[side]:
                break
        if all(rivals) and any(words):
            severity = "major" if find is find_months else _by_units(texts, rivals, segment)
            if severity:
                yield words, severity


def _only_in_words(
    find: Callable[[str, str | None], list[Named[int]]],
    texts: Sequence[str],
    numbers: Sequence[list[Number]],
    segment: Segment,
    side: int,
) -> list[Offsets]:
    if not (own := find(texts[side], segment.languages[side])):
        return []
    other = texts[1 - side], segment.languages[1 - side]
    digits = [Counter(v for n in found for v in n.values | n.parts) for found in numbers]
    # The 5 of "March 5" has its counterpart, and does not stand for May as well.
    present: set[Value | int] = set(digits[1 - side] - digits[side])
    present.update(value for named in find(*other) for value in named.values)
    words = NumberWords(*other)
    present.update(value for value in {v for named in own for v in named.values} if value in words)
    return [named[:2] for named in own if named.values.isdisjoint(present)]


def _by_units(
    texts: Sequence[str], rivals: Sequence[list[Offsets]], segment: Segment
) -> Severity | None:
    """Two weeks are "quinze jours". With no unit to go by, it may be an idiom or a clock time."""
    source, target = (
        {value for at in own if (unit := unit_of(text, at, language)) for value in unit.values}
        for text, own, language in zip(texts, rivals, segment.languages, strict=True)
    )
    if source and target:
        return "major" if source & target else None
    return "minor"
