"""The unit or currency that goes with a number, by ICU's names for it."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import product

import regex
from icu4py.messageformat import MessageFormat

from qelens.text.closed_words import Named
from qelens.text.number_words import languages_to_try
from qelens.text.scale_words import scale_end
from qelens.text.words import Offsets

_UNITS = (
    "second minute hour day week month year microgram milligram gram kilogram pound ounce "
    "millimeter centimeter meter kilometer mile foot milliliter liter gallon "
    "kilobyte megabyte gigabyte terabyte celsius fahrenheit percent"
)
_CURRENCIES = "USD EUR GBP JPY CNY RUB INR KRW CHF"
# What ICU does not list. A sign stands for every currency that has it.
_OTHER_NAMES = {
    "USD": "$ dollar dollars dólares dollari долл долларов ドル 美金 元",
    "EUR": "€",
    "GBP": "£ pound pounds pfund livres libras фунтов",
    "JPY": "¥ ￥ yen 円 日圓 日圆 日幣 日币",
    "CNY": "¥ ￥ yuan 元",
    "RUB": "₽ руб рублей rubles roubles",
    "INR": "₹ rupees",
    "KRW": "₩ 원",
    "percent": "% ％",
    "microgram": "µg μg mcg",
    "second": "s",
    "minute": "m mins",
    "hour": "h hrs",
    "month": "m",
    "year": "s 周年 週年 周岁 週歲 주년",
}
_SIGN_BEFORE = re.compile(r"(?<!\d)(?<!\d\s)(?:[$€£¥￥₹₽₩]\s?|%)$")  # not as in "5 € 6 kg"
_GAP = re.compile(r"-(?=[A-Za-z])|\s{0,2}(?:de )?")
_MAY_BE_A_WORD = re.compile("[a-z]{1,2}|[сก-ฮ]")  # the Spanish a is a year, and also "to"
_LETTERS = regex.compile(r"(?:° ?)?[\p{L}\p{M}]++|[^\w\s]")
_RUNS_ON = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")  # into the next word
_LONGEST_UNSPACED = 8  # characters
_NUMBER_FIRST = re.compile(r"\d+\s?(?:de )?(\S+?)\.?")


def unit_of(text: str, number: Offsets, language: str | None) -> Named[str] | None:
    """With all the units that its name may mean."""
    names = _names(languages_to_try(language))
    if sign := _SIGN_BEFORE.search(text, max(0, number[0] - 2), number[0]):
        return Named(sign.start(), sign.start() + 1, names[sign[0][0]])
    gap = _GAP.match(text, scale_end(text, number[1]))
    if not gap or not (word := _LETTERS.match(text, gap.end())):
        return None
    name, end = word[0].lower().replace(" ", ""), word.end()
    if _RUNS_ON.match(name):
        lengths = range(min(len(name), _LONGEST_UNSPACED), 0, -1)
        name = next((name[:length] for length in lengths if name[:length] in names), name)
        end = word.start() + len(name)
    elif name not in names and len(name) > 4:
        name = name.removesuffix("n")  # in 14 Tagen
    return Named(word.start(), end, names[name]) if name in names else None


@lru_cache(maxsize=64)
def _names(languages: tuple[str, ...]) -> dict[str, frozenset[str]]:
    names: dict[str, set[str]] = defaultdict(set)
    # Symbols such as kg and MB are used in every language.
    for language in ("en", *languages):
        for name, unit in _listed(language):
            names[name].add(unit)
    for unit, others in _OTHER_NAMES.items():
        for name in others.split():
            names[name].add(unit)
    symbols = {name for name, _ in _listed("en")}.union(*map(str.split, _OTHER_NAMES.values()))
    return {
        name: frozenset(units)
        for name, units in names.items()
        if name in symbols or not _MAY_BE_A_WORD.fullmatch(name)
    }


@lru_cache(maxsize=64)
def _listed(language: str) -> list[tuple[str, str]]:
    skeletons = {unit: f"unit/{unit}" for unit in _UNITS.split()}
    skeletons |= {code: f"currency/{code} precision-integer" for code in _CURRENCIES.split()}
    pairs = [(code.lower(), code) for code in _CURRENCIES.split()]
    for (unit, skeleton), width in product(skeletons.items(), ("full-name", "short")):
        written = MessageFormat(f"{{n,number,::{skeleton} unit-width-{width} latin}}", language)
        # These reach the plural forms.
        found = (_NUMBER_FIRST.fullmatch(written.format({"n": count})) for count in (1, 2, 5, 20))
        pairs += [(match[1].lower(), unit) for match in found if match]
    return pairs
