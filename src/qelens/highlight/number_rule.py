"""Numbers that a translation changed, lost or added."""

from decimal import Decimal
from typing import Literal

from qelens.records import Segment
from qelens.text.number_words import NumberWords
from qelens.text.numbers import Number, Value, find_numbers
from qelens.text.words import Offsets

Verdict = Literal["verified", "minor", "major"]
Verdicts = list[tuple[Offsets, Verdict]]

_LARGEST_SPELLED = 10**12


def compare_numbers(source: str, target: str, segment: Segment) -> tuple[Verdicts, Verdicts]:
    """A number that the other side spells out gets no verdict, and is left to the model."""
    numbers = find_numbers(source), find_numbers(target)
    source_verdicts, lost = _match(*numbers, source, target, segment.target_lang)
    target_verdicts, added = _match(*numbers[::-1], target, source, segment.source_lang)
    if segment.plural:  # "1 file" may be "%d файл"
        lost, added = (
            [n for n in side if n.values.isdisjoint((0, 1, 2))] for side in (lost, added)
        )
    changed = bool(lost and added)
    for verdicts, unmatched in ((source_verdicts, lost), (target_verdicts, added)):
        for number in unmatched:
            # With no rival on the other side, a short number may be there in words not known here.
            doubtful = not changed and any(map(_is_often_spelled, number.values))
            verdicts.append(((number.start, number.end), "minor" if doubtful else "major"))
    return source_verdicts, target_verdicts


def _match(
    numbers: list[Number], others: list[Number], text: str, other_text: str, language: str | None
) -> tuple[Verdicts, list[Number]]:
    """Verdicts on the numbers that the other side has in digits, and the numbers that it lacks."""
    signed = {(value, other.negative) for other in others for value in other.values | other.parts}
    present = {value for value, _ in signed}
    words = None
    verdicts: Verdicts = []
    unmatched = []
    for number in numbers:
        offsets = number.start, number.end
        if shared := number.values & present:
            same_sign = any((value, number.negative) in signed for value in shared)
            verdicts.append((offsets, "verified" if same_sign else "minor"))
        elif number.parts and number.parts <= present:
            verdicts.append((offsets, "verified"))
        elif text[max(0, number.start - 1) : number.end] != ":00":  # 2:00 is 2 o'clock
            words = words or NumberWords(other_text, language)
            if not _is_spelled(number, present, words):
                unmatched.append(number)
    return verdicts, unmatched


def _is_spelled(number: Number, present: set[Value], words: NumberWords) -> bool:
    def spelled(value: Value) -> bool:
        return _is_whole(value) and int(value) in words

    if any(map(spelled, number.values)):
        return True
    return bool(number.parts) and all(map(spelled, number.parts - present))  # 12.03. as 12 March


def _is_whole(value: Value) -> bool:
    return isinstance(value, Decimal) and value <= _LARGEST_SPELLED and value == int(value)


def _is_often_spelled(value: Value) -> bool:
    return _is_whole(value) and (int(value) <= 100 or len(str(int(value)).rstrip("0")) == 1)
