"""Numbers written in digits, and the values that each may stand for in some locale."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

Value = Decimal | str  # a version such as 1.2.3 has no numeric value

_NUMBER = re.compile(
    # Thousands set apart by spaces or apostrophes, or by a tokeniser as in "40 , 000".
    r"\d{1,3}(?:(?:[ \xa0\u2009\u202f'’]|\s,\s{1,3})\d{3}(?!\d))++(?:[.,٫]\d++)?"
    r"|\d++(?:[.,٫٬]\d++)*+"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,. ])\d{2,3})?(?:\1\d{2,3})*(?<=\D\d{3})")
_SEPARATORS = str.maketrans("\xa0\u2009\u202f'’٬٫", "      .")
_DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d\d|\d{4})|\d{4}\.\d\d?\.\d\d?|[0-3]?\d\.[0-5]\d")
_MINUS = re.compile(
    r"(?:(?<![^\s(])(?<![\d%.]\s)[-−–]|(?<=[\u4e00-\u9fff])(?<![年月日])[-−]"
    r"|(?:minus|miinus|moins|menos|meno|минус|零下|负)\s?)$"
)
_HOUR = re.compile(r"[:.][0-5]\d|\s?(?:[ap]\.?\s?m\b|h(?![a-z])|uhr|час|[点時时시])", re.IGNORECASE)
_AFTERNOON = re.compile(r"(?::[0-5]\d)?\s?p\.?\s?m\b", re.IGNORECASE)
_DECADE = re.compile(r"\s?['’]?s\b|-?er|-[ехм]|\.?\s?aasta|年代")
_YEAR_BEFORE = re.compile(r"(\d\d)\d\d\s?[-–—/]\s?$")
# The beginnings of words that multiply the number before them, and their powers of ten.
_SCALES = {
    r"千万|千萬": (7,),
    r"百万|百萬": (6,),
    r"万亿|兆|tril|трил|трлн": (12,),
    r"万|萬|만": (4,),
    r"亿|億|억": (8,),
    r"lakh|लाख|ලක්ෂ": (5,),
    r"crore|करोड|කෝටි": (7,),
    r"mil{1,2}[ij]?ard|mil milh|mil mill|mrd|mld|bn\b|миллиард|млрд|мільярд|अर्ब|अरब|miliar": (9,),
    r"bil{1,2}[ijh]|බිලියන": (9, 12),
    r"mil{1,2}[ijh]?[oõóãi]|mio|mln|mn\b|m\b|миллион|млн|мільйон|juta|मिलियन|මිලියන": (6,),
    r"thousand|tausend|mi[il]\b|mille\b|mila\b|tuha|tys|тыс|тис|k\b|к\b|千|천|हजार|ribu": (3,),
    r"hundred|百|सय|सौ": (2,),
}
_SCALE = re.compile(
    rf"\s?(?:de )?[多余]?(?:{'|'.join(f'({words})' for words in _SCALES)})", re.IGNORECASE
)
_ONE_WORD = re.compile(r" [^\0-@]+ |[千百]?[^\0-@]")
_POWERS = list(_SCALES.values())
_LONGEST = 60  # characters; anything longer is an identifier


class Number(NamedTuple):
    start: int
    end: int
    values: set[Value]  # any one of which it may mean
    parts: set[Value]  # all of which it may mean, if it could be a date, a time or a list
    negative: bool


def find_numbers(text: str) -> list[Number]:
    numbers: list[Number] = []
    for number in map(_read, _NUMBER.finditer(text)):
        if numbers and _continues(numbers[-1], number, text):
            first = numbers.pop()
            whole, rest = (max(map(Decimal, part.values)) for part in (first, number))
            parts = {*(first.parts or [whole]), *number.values}
            number = Number(first.start, number.end, {whole + rest}, parts, first.negative)
        numbers.append(number)
    return numbers


def _continues(first: Number, second: Number, text: str) -> bool:
    """Whether the two are one number, as in 1万5000 or "2 million 500 thousand"."""
    between = text[first.end : second.start]
    if not (_SCALE.match(between) and _ONE_WORD.fullmatch(between)):
        return False
    if any(isinstance(value, str) for value in first.values | second.values):
        return False
    return max(map(Decimal, second.values)) < max(map(Decimal, first.values))


def _read(match: re.Match[str]) -> Number:
    start, end = match.span()
    before, after = match.string[max(0, start - 8) : start], match.string[end : end + 16]
    written = re.sub(r"\s,\s+", " ", match[0]).translate(_SEPARATORS)
    digits = "".join(str(unicodedata.decimal(character, character)) for character in written)
    if len(digits) > _LONGEST:
        return Number(start, end, {digits}, set(), False)
    values = _values(digits)
    groups = re.split(r"\D", digits)
    is_list = (" " in digits and "000" not in groups) or (not values and "." not in digits)
    parts = set(map(Decimal, groups)) if is_list or _DATE.fullmatch(digits) else set()
    if scale := _SCALE.match(after):
        powers = _POWERS[(scale.lastindex or 1) - 1]
        values |= {value.scaleb(power) for value in values for power in powers}
    if digits.isdigit():
        values |= set(map(Decimal, _other_readings(digits, before, after)))
    return Number(start, end, {*values} or {digits}, {*parts}, bool(_MINUS.search(before)))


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


def _other_readings(digits: str, before: str, after: str) -> list[int]:
    value = int(digits)
    if 12 <= value <= 24 and _HOUR.match(after):
        return [value - 12]
    if value < 12 and _AFTERNOON.match(after):
        return [value + 12]
    if len(digits) == 4 and _DECADE.match(after):  # the 1990s, the 90s, 20世纪90年代
        return [value % 100, value // 100 + 1]
    if len(digits) == 2 and (year := _YEAR_BEFORE.search(before)):  # 1914–18
        return [int(year[1]) * 100 + value]
    if len(digits) == 2 and (
        re.search(r"\d[/.]\d\d?[/.]$|['’]\s?$", before) or _DECADE.match(after)
    ):
        return [1900 + value, 2000 + value]
    return []
