"""Numbers written in digits, and the values that each may stand for in some locale."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from qelens.text.scale_words import LONGEST_SCALE, Scale, scale_at

Value = Decimal | str  # a version such as 1.2.3 has no numeric value

_NUMBER = re.compile(
    # Thousands set apart by spaces or apostrophes, or by a tokeniser as in "40 , 000".
    r"\d{1,3}(?:(?:[ \xa0\u2009\u202f'’]|\s,\s{1,3})\d{3}(?!\d))++(?:[.,٫]\d++)?"
    r"|\d++(?:(?:[.,٫٬]|€(?=\d\d(?![\d€]))|(?<=[０-９])(?:．(?=[０-９])|，(?=[０-９]{3})))\d++)*+"
    r"|(?<![^\s(/$€£<>=±−-])\.(?!7z|3gp)\d++(?![.,]\d)"  # .5
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,. ])\d{2,3})?(?:\1\d{2,3})*(?<=\D\d{3})")
_SEPARATORS = str.maketrans("\xa0\u2009\u202f'’٬٫．，€", "      ..,,")
_DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d\d|\d{4})|\d{4}\.\d\d?\.\d\d?|[0-3]?\d\.[0-5]\d")
_SHORT_DATE = re.compile(
    r"\b(?:[Aa]m|[Vv]om|zum|[Bb]is|[Aa]b|den|seit) [0-3]?\d\.[1-9]\."
)  # German
_PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹%]")
_TENTHS = re.compile("折(?![りれ叠疊扣伞傘])|割(?![りれるら当込])")
_AND_A_HALF = re.compile(r" and a half|\s?(?:時間|[かヶカ]月|小时|[个個年天分])半")
_AT_THE_HOUR = re.compile(r"(?:à|às|las) \d\d h(?:eures|oras)")  # and not for so many
_DURATION = re.compile(r"[ -]?(?:hours?|hrs?|stunden?)\b", re.IGNORECASE)
_MINUS = re.compile(
    r"(?:(?<![^\s(（，、：；=])(?<![\d%.]\s)[-−–][$€£¥₹]?|(?<=[\u4e00-\u9fff])(?<![年月日])[-−]"
    r"|(?:minus|miinus|moins|menos|meno|минус|零下|负)\s?)$"
)
_DISCOUNT = re.compile(r"\s?%\s?off\b", re.IGNORECASE)  # -50 % in many languages
_UP_TO = re.compile(r"(?:\s?[-–~～〜至到]\s?| [^\W\d]{1,4} )[$€£]?(\d[\d.,]{0,9})")
_RANGE_END = r"(?:\s?[-–]\s?\d\d?(?::\d\d)?)?"
_HOUR = re.compile(
    rf"[:.][0-5]\d|{_RANGE_END}\s?"
    r"(?:[ap]\.?\s?m\b|h(?![a-z])|uhr|час|[点时]|時(?!間)|시(?!간))",
    re.IGNORECASE,
)
# Not the German "3 am Nachmittag".
_HALF_DAY = re.compile(rf"(?::[0-5]\d)?({_RANGE_END})\s?(?!am [A-Z])([apAP])\.?\s?[mM]\b")
_DECADE = re.compile(r"\s?['’]?s\b|-?er|-[ехм]|\.?\s?aasta|年代")
_YEAR_BEFORE = re.compile(r"(\d\d)\d\d\s?[-–—/]\s?$")
_ONE_WORD = re.compile(r" [^\0-@]+ |[千百]?[^\0-@]|[천백]?[만억조] ?|천 ")
_FRACTION = re.compile(
    r"(?<![\d/.,])(?:(\d{1,3})[ -]?)??(?:([1-9])[/⁄](\d\d?)|([¼-¾⅐-⅞]))(?![\d/])"
)
_LONGEST = 60  # characters; anything longer is an identifier


class Number(NamedTuple):
    start: int
    end: int
    values: set[Value]  # any one of which it may mean
    parts: set[Value]  # all of which it may mean, if it could be a date, a time or a list
    signs: tuple[int, ...]  # any one of which it may have
    # Those values that the text around it spells out, as "million" and "pm" do.
    certain: frozenset[Value] = frozenset()


def find_numbers(text: str) -> list[Number]:
    numbers: list[Number] = []
    for number in map(_read, _NUMBER.finditer(text)):
        if numbers and _continues(numbers[-1], number, text):
            first = numbers.pop()
            whole, rest = (max(map(Decimal, part.values)) for part in (first, number))
            parts = {*(first.parts or [whole]), *number.values}
            number = Number(first.start, number.end, {whole + rest}, parts, first.signs)
        numbers.append(number)
    if numbers:
        worths = {at: worth for match, worth in _fractions(text) for at in range(*match.span())}
        for number in numbers:
            if number.start in worths:
                number.values.add(worths[number.start])
    return numbers


def symbol_values(text: str) -> set[Value]:
    """What signs such as ① and ½ stand for."""
    circled = (Decimal(unicodedata.numeric(sign)) for sign in re.findall("[①-⒛]", text))
    return {*circled, *(worth for _, worth in _fractions(text))}


def _fractions(text: str) -> Iterator[tuple[re.Match[str], Decimal]]:
    for match in _FRACTION.finditer(text):
        whole, above, below, sign = match.groups()
        if sign:
            above, below = unicodedata.normalize("NFKC", sign).split("⁄")
        if int(above) < int(below):
            yield match, int(whole or 0) + Decimal(above) / Decimal(below)


def _continues(first: Number, second: Number, text: str) -> bool:
    """Whether the two are one number, as in 1万5000 or "2 million 500 thousand"."""
    between = text[first.end : second.start]
    if not (_ONE_WORD.fullmatch(between) and (scale := scale_at(between))):
        return False
    if between.startswith("조") and not second.certain:  # 3조 2항 is article 3, paragraph 2
        return False
    if any(isinstance(value, str) for value in first.values | second.values):
        return False
    limit = min(max(map(Decimal, first.values)), 10 ** max(scale.powers))
    return max(map(Decimal, second.values)) < limit


def _read(match: re.Match[str]) -> Number:
    start, end = match.span()
    before, after = match.string[max(0, start - 8) : start], match.string[end : end + LONGEST_SCALE]
    written = re.sub(r"\s,\s+", " ", match[0]).translate(_SEPARATORS)
    digits = "".join(str(unicodedata.decimal(character, character)) for character in written)
    digits = "0" + digits if digits.startswith(".") else digits
    if len(digits) > _LONGEST:
        return Number(start, end, {digits}, set(), (1,))
    values = _values(digits)
    if values and len(digits) <= 3 and _TENTHS.match(after):
        return Number(start, end, _percentages(min(values), after[0]), set(), (1,))
    groups = re.split(r"\D", digits)
    is_list = (" " in digits and "000" not in groups) or (not values and "." not in digits)
    scale = scale_at(after)
    scaled = _scaled(values, scale) if scale else _scaled_with_range(values, match)
    certain = frozenset(scaled if scale and scale.is_certain else ())
    values |= scaled
    is_date = not certain and "." in digits and _may_be_a_date(digits, before, after)
    parts = set(map(Decimal, groups)) if is_list or is_date else set()
    if digits.isdigit():
        possible, sure = _other_readings(digits, before, after)
        values.update(map(Decimal, possible))
        certain |= frozenset(map(Decimal, sure))
        if _AND_A_HALF.match(after):
            values.add(Decimal(f"{digits}.5"))
        # An average such as .205, run on from a word or split by a tokeniser.
        if len(digits) == 3 and before.endswith((".", ". ")):
            values.add(Decimal(f".{digits}"))
    signs = (-1,) if _MINUS.search(before) else (1, -1) if _DISCOUNT.match(after) else (1,)
    return Number(start, end, {*values} or {digits}, {*parts}, signs, certain)


def _percentages(tenths: Decimal, sign: str) -> set[Value]:
    """3割 is 30%. 8折 and 85折 are what is left to pay, and so 20% and 15% off."""
    share = tenths if tenths > 10 else tenths * 10
    return {100 - share if sign == "折" else share}


def _may_be_a_date(digits: str, before: str, after: str) -> bool:
    """Or a time."""
    if _DATE.fullmatch(digits):
        # €12.50 may be "12 Euro 50", but one 10 must not pass for both parts of $10.10.
        is_price = _PRICE.search(before[-2:] + digits + after[:2])
        return not is_price or len(set(digits.split("."))) > 1
    return bool(_SHORT_DATE.search(before + digits + after[:1]))


def _scaled(values: set[Decimal], scale: Scale) -> set[Decimal]:
    def powers(value: Decimal) -> frozenset[int]:
        # French and German have the same word for a trillion, but would put it in the plural.
        return scale.powers - {12} if scale.word == "billion" and value >= 2 else scale.powers

    return {value.scaleb(power) for value in values for power in powers(value)}


def _scaled_with_range(values: set[Decimal], number: re.Match[str]) -> set[Decimal]:
    """In "2–3 million", the scale word may serve both ends."""
    upper = _UP_TO.match(number.string, number.end())
    if upper and (scale := scale_at(number.string[upper.end() : upper.end() + LONGEST_SCALE])):
        limit = max(_values(upper[1]), default=0)
        return _scaled({value for value in values if value < limit}, scale)
    return set()


def _values(digits: str) -> set[Decimal]:
    """1,500 is fifteen hundred or one and a half; 1,000.5 and 1.000,5 have one value."""
    values = set()
    if digits.isdigit() or _GROUPED.fullmatch(digits):
        values.add(Decimal(re.sub(r"\D", "", digits)))
    if decimal := re.fullmatch(r"(.+)([.,])(\d+)", digits):
        whole, mark, fraction = decimal.groups()
        well_formed = whole.isdigit() or (mark not in whole and _GROUPED.fullmatch(whole))
        if well_formed and not (values and fraction == "000"):
            values.add(Decimal(re.sub(r"\D", "", whole) + "." + fraction))
    return values


def _other_readings(digits: str, before: str, after: str) -> tuple[list[int], list[int]]:
    """What a whole number may also stand for, and what it is sure to."""
    value = int(digits)
    if value == 7 and before.endswith("24/"):  # 24時間365日
        return [365], []
    if value < 12 and _DURATION.match(after):  # so 2 hours are not 14 часов
        return [], [value]
    if value <= 12 and (half := _HALF_DAY.match(after)):
        hour = value % 12 + (12 if half[2] in "pP" else 0)
        hours = [hour] if hour else [0, 24]
        return hours, [] if half[1] else hours  # 9–5 pm starts in the morning
    if value == 24 and after.startswith((":00", " Uhr")):  # as 24h is a day, and not 12h
        return [0, 12], []
    if 12 <= value < 24 and (
        _HOUR.match(after) or _AT_THE_HOUR.search(before + digits + after[:7])
    ):
        return [value - 12], [value] if value > 12 else []
    if len(digits) == 4 and _DECADE.match(after):  # the 1990s, the 90s, 20世纪90年代
        return [value % 100, value // 100 + 1], [value]
    if len(digits) == 2 and (year := _YEAR_BEFORE.search(before)):  # 1914–18
        return [int(year[1]) * 100 + value], []
    if len(digits) == 2 and (
        re.search(r"\d[/.]\d\d?[/.]$|(?:['’]|\bFY)\s?$", before) or _DECADE.match(after)
    ):
        return [1900 + value, 2000 + value], []
    return [], []
