"""One unit or weekday in place of another, which the model seldom tells apart."""

from collections.abc import Sequence

from qelens.records import Segment
from qelens.text.closed_words import Named, abbreviated_weekdays, find_weekdays
from qelens.text.numbers import Number, Value
from qelens.text.units import unit_of

_YEARS = frozenset(range(1000, 2200))

Swap = tuple[list[Named], list[Named]]


def swapped_units(texts: Sequence[str], numbers: Sequence[list[Number]], segment: Segment) -> Swap:
    """Those of a number that has a known unit wherever it stands, and another on each side."""
    if not all(numbers):
        return [], []
    by_value: list[dict[Value, list[Named | None]]] = [{}, {}]
    for text, own, language, units in zip(texts, numbers, segment.languages, by_value, strict=True):
        for number in own:
            unit = unit_of(text, (number.start, number.end), language)
            for value in number.certain or number.values:
                units.setdefault(value, []).append(unit)
    source, target = set[Named](), set[Named]()
    for value in by_value[0].keys() & by_value[1].keys():
        if all(by_value[0][value] + by_value[1][value]):
            lost, added = _swapped(*(list(filter(None, units[value])) for units in by_value))
            if value in _YEARS and any("year" in unit.values for unit in lost + added):
                continue  # as in "the 2024 second quarter"
            source.update(lost)
            target.update(added)
    return list(source), list(target)


def swapped_weekdays(texts: Sequence[str], segment: Segment) -> Swap:
    source = find_weekdays(texts[0], segment.source_lang)
    lost, added = _swapped(source, source and find_weekdays(texts[1], segment.target_lang))
    if lost:
        in_source, in_target = map(abbreviated_weekdays, texts, segment.languages, strict=True)
        lost = [day for day in lost if day.values.isdisjoint(in_target)]
        added = [day for day in added if day.values.isdisjoint(in_source)]
    return (lost, added) if lost and added else ([], [])


def _swapped(source: list[Named], target: list[Named]) -> Swap:
    """One that is missing alone may be there in a form not known here."""

    def lacking(side: list[Named], other: list[Named]) -> list[Named]:
        present = {value for named in other for value in named.values}
        return [named for named in side if named.values.isdisjoint(present)]

    lost, added = lacking(source, target), lacking(target, source)
    return (lost, added) if lost and added else ([], [])
