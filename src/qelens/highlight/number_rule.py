"""Numbers that a translation changed, lost or added."""

import re
from collections.abc import Sequence, Set
from decimal import Decimal
from itertools import product
from typing import Literal
from unicodedata import normalize

from qelens.highlight.spelled_rule import swapped_words
from qelens.records import Segment
from qelens.text.language_tags import language_code
from qelens.text.number_words import NumberWords
from qelens.text.numbers import Number, Value, symbol_values
from qelens.text.scale_words import may_have_scale, scale_end
from qelens.text.words import Offsets

Verdict = Literal["verified", "minor", "major"]
Verdicts = list[tuple[Offsets, Verdict]]

_LARGEST_SPELLED = 10**12
# How sure a bare number is to have lost its scale word, by the language that it is in.
_UNSCALED: dict[str | None, Verdict] = {None: "minor"}
_UNSCALED |= dict.fromkeys(["en", "de", "nl", "fr", "es", "it", "pt", "ro", "pl", "ru"], "major")
_UNSCALED |= dict.fromkeys(["zh", "ja", "ko"], "major")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")  # as in "In 2020 millions left"
_HALF = Decimal("0.5")
_DIGIT_RUN = re.compile(r"\d(?:[ \xa0()-]{0,2}\d){8,}+")  # longer than a date
_SCRIPT_DIGITS = re.compile(r"[^\W\d][²³¹⁰⁴-⁹₀-₉]")


def compare_numbers(
    texts: Sequence[str], numbers: Sequence[list[Number]], segment: Segment
) -> tuple[Verdicts, Verdicts]:
    """A number that the other side spells out gets no verdict, and is left to the model."""
    source, target = texts
    source_verdicts, lost = _match(numbers[0], numbers[1], source, target, segment.target_lang)
    target_verdicts, added = _match(numbers[1], numbers[0], target, source, segment.source_lang)
    if segment.plural:  # "1 file" may be "%d файл"
        lost, added = (
            [n for n in side if n.values.isdisjoint((0, 1, 2))] for side in (lost, added)
        )
    changed = bool(lost and added)
    for words, severity in swapped_words(texts, numbers, (lost, added), segment):
        changed |= severity == "major"
        source_verdicts += [(offsets, severity) for offsets in words[0]]
        target_verdicts += [(offsets, severity) for offsets in words[1]]
    for text, verdicts, unmatched in (
        (source, source_verdicts, lost),
        (target, target_verdicts, added),
    ):
        for number in unmatched:
            # With no rival on the other side, a short number may be there in words not known here.
            doubtful = not changed and any(map(_is_often_spelled, number.values))
            offsets = number.start, scale_end(text, number.end)
            verdicts.append((offsets, "minor" if doubtful else "major"))
    return source_verdicts, target_verdicts


def _match(
    numbers: list[Number], others: list[Number], text: str, other_text: str, language: str | None
) -> tuple[Verdicts, list[Number]]:
    """Verdicts on the numbers that the other side has in digits, and the numbers that it lacks."""
    signed = {
        (v, sign) for other in others for v in other.values | other.parts for sign in other.signs
    }
    present = {value for value, _ in signed}
    certain = {value for other in others for value in other.certain}
    loose = {v for other in others if not other.certain for v in other.values | other.parts}
    verdicts: Verdicts = []
    unmatched, bare = [], set()
    for number in numbers:
        offsets = number.start, number.end
        shared: Set[Value] = number.values & present
        if number.certain:  # 5 million may be 5 and a word not known here, but is not 5 billion
            shared = (number.certain & certain) | (shared & loose)
            if shared and shared.isdisjoint(number.certain):
                bare.add(offsets)
        if shared:
            same_sign = not signed.isdisjoint(product(shared, number.signs))
            verdicts.append((offsets, "verified" if same_sign else "minor"))
        elif number.parts and number.parts <= present:
            verdicts.append((offsets, "verified"))
        elif not text.endswith((":00", ": 00"), 0, number.end):  # 2:00 is 2 o'clock
            unmatched.append(number)
    if lost := _lost_scales(bare, text, other_text, language):
        verdicts = [lost.get(offsets, (offsets, verdict)) for offsets, verdict in verdicts]
    if not unmatched:
        return verdicts, []
    return verdicts, _not_written_otherwise(unmatched, present, text, other_text, language)


def _lost_scales(
    bare: set[Offsets], text: str, other_text: str, language: str | None
) -> dict[Offsets, tuple[Offsets, Verdict]]:
    """Verdicts on numbers whose digits the other side has, but surely not their scale word."""
    verdict = _UNSCALED.get(language_code(language)) if bare else None
    if not verdict or may_have_scale(other_text):
        return {}
    return {
        (start, end): ((start, word_end), verdict)
        for start, end in bare
        if (word_end := scale_end(text, end, unambiguous=True)) > end
        and not _YEAR.fullmatch(text, start, end)
    }


def _not_written_otherwise(
    numbers: list[Number], present: set[Value], text: str, other_text: str, language: str | None
) -> list[Number]:
    """Without those that the other side has in words, in signs or in other groups of digits."""
    words, symbols = NumberWords(other_text, language), symbol_values(other_text)
    raised = {normalize("NFKC", found) for found in _SCRIPT_DIGITS.findall(other_text)}  # m², CO₂
    regrouped = _in_shared_runs(text, other_text)
    return [
        number
        for number in numbers
        if not regrouped.issuperset((number.start, number.end - 1))
        and text[number.start - 1 : number.end] not in raised
        and number.values.isdisjoint(symbols)
        and not _is_spelled(number, present, words)
    ]


def _in_shared_runs(text: str, other_text: str) -> set[int]:
    """The positions in any telephone or account number whose digits the other side has too."""

    def digits(run: str) -> str:
        return re.sub(r"\D", "", run)

    carried = set(map(digits, _DIGIT_RUN.findall(other_text)))
    runs = (run for run in _DIGIT_RUN.finditer(text) if digits(run[0]) in carried)
    return {at for run in runs for at in range(*run.span())}


def _is_spelled(number: Number, present: set[Value], words: NumberWords) -> bool:
    def spelled(value: Value) -> bool:
        return _is_whole(value) and int(value) in words

    if any(map(spelled, number.values)):
        return True
    return bool(number.parts) and all(map(spelled, number.parts - present))  # 12.03. as 12 March


def _is_whole(value: Value) -> bool:
    return isinstance(value, Decimal) and value <= _LARGEST_SPELLED and value == int(value)


def _is_often_spelled(value: Value) -> bool:
    if isinstance(value, Decimal) and value < 10 and value % 1 == _HALF:
        return True
    return _is_whole(value) and (int(value) <= 100 or len(str(int(value)).rstrip("0")) == 1)
