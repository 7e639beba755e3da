"""Numbers written without digits: in words, as a month's name or in Roman numerals."""

import re
from datetime import datetime
from functools import cache, lru_cache

import regex
from icu4py.messageformat import MessageFormat

from qelens.text.language_tags import language_code

# Tried when a text's language is not given.
_USUAL_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "ro", "et", "ru", "pl", "zh", "ja", "ne")
_RULE_SETS = (
    "numbering",
    "numbering-year",
    "cardinal-masculine",
    "cardinal-feminine",
    "ordinal",
    "ordinal-masculine",
)
# Everyday words that ICU does not list, or inflects beyond a shared beginning.
_OTHER_WORDS = {
    1: "once single esime ühe primul prima одн",
    2: "twice both double half beide kahe teise teine doilea doua двух двум 两",
    3: "kolma treilea трех трёх трет",
    4: "quarter nelja четверт",
    5: "viie",
    6: "kuue",
    7: "seitsme",
    10: "kümne decade",
    12: "dozen noon midnight",
    100: "hundred hundert century sută",
    1000: "thousand tausend тысяч",
}
_ROMAN = re.compile(r"\b(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})(?=(?:er?|ème|[ºᵉ])?\b)")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10}
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}]+")
UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


class NumberWords:
    """Answers `3 in NumberWords("Three cats", "en")`."""

    def __init__(self, text: str, language: str | None) -> None:
        self._words = f" {_plain(text)} "
        self._roman = set(map(_roman_value, _ROMAN.findall(text)))
        self._languages = languages_to_try(language)

    def __contains__(self, value: int) -> bool:
        stems = _stems(value, self._languages)
        return value in self._roman or any(stem in self._words for stem in stems)


def languages_to_try(language: str | None) -> tuple[str, ...]:
    code = language_code(language)
    return (code,) if code else _USUAL_LANGUAGES


@lru_cache(maxsize=4096)
def month_names(month: int, language: str, *patterns: str) -> tuple[str, ...]:
    """By ICU's date patterns. Chinese and others have none but the month's number."""
    formats = (MessageFormat(f"{{d,date,{pattern}}}", language) for pattern in patterns)
    names = (written.format({"d": datetime(2000, month, 15)}) for written in formats)
    return tuple(name for name in names if not re.search(r"\d", name))


def _plain(text: str) -> str:
    words = _NOT_A_LETTER.sub(" ", text.replace("\xad", "").casefold()).strip()
    return words.replace(" and ", " ")  # as ICU spells "two hundred fifty"


def _roman_value(numeral: str) -> int:
    digits = [_ROMAN_DIGITS[letter] for letter in numeral]
    return sum(-d if d < max(digits[i:]) else d for i, d in enumerate(digits)) or -1


@cache
def _spellings(language: str) -> MessageFormat:
    spelled = "|".join(f"{{n,spellout,%spellout-{rules}}}" for rules in _RULE_SETS)
    return MessageFormat(spelled, language)


@lru_cache(maxsize=4096)
def _stems(value: int, languages: tuple[str, ...]) -> frozenset[str]:
    """What to look for in a text's words. Endings are left open, as most languages inflect."""
    spellings = _OTHER_WORDS.get(value, "").split()
    for language in languages:
        spellings += _spellings(language).format({"n": value}).split("|")
        if 1 <= value <= 12:
            spellings += month_names(value, language, "MMMM", "MMM")
    if value > 100:  # "a hundred and fifty", "hundertfünfzig"
        spellings += [re.sub("^(?:one |ein)(?=\xad?(?:hund|thou|taus))", "", s) for s in spellings]
    return frozenset(_stem(word) for word in map(_plain, spellings) if word)


def _stem(word: str) -> str:
    if UNSPACED_SCRIPT.match(word):
        return word
    if len(word) <= 3 and word.isascii():
        return f" {word} "
    return (
        f" {word[: max(4, len(word) - 2)]}" if not word.isascii() else f" {word.removesuffix('y')}"
    )
