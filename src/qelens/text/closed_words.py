"""Words from a small, fixed set, which ICU lists in every language: months, weekdays, numbers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import regex
from icu4py.messageformat import MessageFormat

from qelens.text.language_tags import language_code
from qelens.text.number_words import UNSPACED_SCRIPT, languages_to_try, month_names

_WORD = regex.compile(r"[\p{L}\p{M}]++(?:[-\u200c][\p{L}\p{M}]++)*+")
_SHORT_FOR = regex.compile(r"\b(?:\p{Lu}\p{L}++|\p{L}{3,}+|\p{Cyrillic}{2})")
_HAS_ENDINGS = 7  # a name of this many letters is known by all but its last
_LONGEST_ENDING = 3
# Also other words, and so months only beside a number.
_HOMOGRAPHS = re.compile("may|march|mars|mai|maja?|marc[ao]|marta|जुन", re.IGNORECASE)
_ALSO_OTHER_WORDS = ("hét", "năm", "neuf", "nouă", "sei", "sept")
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]")
_DIGIT_BEFORE, _DIGIT_AFTER = (
    re.compile(r"\d\S{0,3} (?:de |of )?$"),
    re.compile(r"\.?,? (?:de )?\d"),
)


class Named[Meaning](NamedTuple):
    start: int
    end: int
    values: frozenset[Meaning]  # any one of which it may mean


class _Vocabulary:
    def __init__(self, names: Iterable[tuple[str, int]], with_endings: bool) -> None:
        values: dict[str, set[int]] = defaultdict(set)
        for name, value in names:
            values[name.lower().replace("\xad", "")].add(value)
        self._values = {name: frozenset(own) for name, own in values.items()}
        long = [name for name in values if with_endings and len(name) >= _HAS_ENDINGS]
        self._stems = {name[:-1]: self._values[name] for name in long}
        phrases = [name for name in values if " " in name or UNSPACED_SCRIPT.match(name)]
        patterns = map(re.escape, sorted(phrases, key=len, reverse=True))
        self._phrases = re.compile(f"(?:{'|'.join(patterns) or '(?!)'})(?![次回遍天])")  # 每周一次
        self._starts = {name[:3] for name in values}

    def find(self, text: str) -> list[Named[int]]:
        lower = text.replace("İ", "i").lower()  # which keeps its length
        found = [
            Named(m.start(), m.end(), self._values[m[0]]) for m in self._phrases.finditer(lower)
        ]
        if found or self._starts.isdisjoint(word[:3] for word in _WORD.findall(lower)):
            return found
        words = ((word, self._meaning(word[0])) for word in _WORD.finditer(lower))
        return [Named(word.start(), word.end(), values) for word, values in words if values]

    def _meaning(self, word: str) -> frozenset[int] | None:
        stems = (word[: len(word) - cut] for cut in range(_LONGEST_ENDING + 1))
        return self._values.get(word) or next(filter(None, map(self._stems.get, stems)), None)


def find_months(text: str, language: str | None) -> list[Named[int]]:
    """From 1 for January."""
    return [
        month
        for month in _vocabulary(_months, languages_to_try(language)).find(text)
        if not _HOMOGRAPHS.fullmatch(text, month.start, month.end)
        or _DIGIT_BEFORE.search(text, max(0, month.start - 8), month.start)
        or _DIGIT_AFTER.match(text, month.end)
    ]


def find_weekdays(text: str, language: str | None) -> list[Named[int]]:
    """From 1 for Monday."""
    found = _vocabulary(_weekdays, languages_to_try(language)).find(text)
    return [day for day in found if text[day.start : day.end].lower() != "pazar"]  # or a market


def abbreviated_weekdays(text: str, language: str | None) -> set[int]:
    """Those that some word may be short for, as "Sa", "Thurs" and "sexta" are."""
    words = {word.lower() for word in _SHORT_FOR.findall(text)}
    return {
        day
        for code in languages_to_try(language)
        for name, day in (*_weekdays(code), *_weekdays(code, "EEE"))
        if any(name.lower()[:length] in words for length in range(len(name) + 1))
    }


def find_number_words(text: str, language: str | None) -> list[Named[int]]:
    """From 2 to 99. With no language given, in English alone, and "ten" may be no number."""
    code = language_code(language)
    found = _vocabulary(_numbers, (code or "en",)).find(text)
    return [number for number in found if code or 10 not in number.values]


type _Names = Callable[[str], Iterator[tuple[str, int]]]


@lru_cache(maxsize=256)
def _vocabulary(names: _Names, languages: tuple[str, ...]) -> _Vocabulary:
    listed = (pair for language in languages for pair in names(language))
    return _Vocabulary(listed, with_endings=names is not _numbers)


def _months(language: str) -> Iterator[tuple[str, int]]:
    for month in range(1, 13):
        yield from ((name, month) for name in month_names(month, language, "MMMM", "LLLL"))


def _weekdays(language: str, pattern: str = "EEEE") -> Iterator[tuple[str, int]]:
    written = MessageFormat(f"{{d,date,{pattern}}}", language)
    for day in range(1, 8):
        name = written.format({"d": datetime(2024, 1, day, 12)})  # that year began on a Monday
        yield re.sub("(?<=曜)日", "", name), day
        if name.isascii():
            yield f"{name}s", day  # Mondays, montags
        elif day_number := re.fullmatch("(.+?)\u200c?(شنبه)", name):  # Persian's word for Saturday
            yield from ((gap.join(day_number.groups()), day) for gap in ("", " ", "\u200c"))
        elif name.startswith("星期"):
            yield from (
                (week + own, day)
                for week in ("星期", "周", "週", "礼拜", "禮拜")
                for own in name[2:].replace("日", "日天")
            )


def _numbers(language: str) -> Iterator[tuple[str, int]]:
    written = MessageFormat("{n,spellout}", language)
    if language != "en" and written.format({"n": 2}) == "two":  # ICU cannot spell this language
        return
    for value in range(2, 100):
        # In other scripts too many are also other words, as the Chinese 十分 is "very".
        name = written.format({"n": value})
        if _ALPHABETIC.match(name) and name not in _ALSO_OTHER_WORDS:
            yield name, value
