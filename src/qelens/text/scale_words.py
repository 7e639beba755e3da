"""Words that multiply the number before them, such as million, lakh and 万."""

import re
from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import regex
from icu4py.messageformat import MessageFormat

from qelens.text.language_codes import XLM_R_CODES
from qelens.text.number_words import UNSPACED_SCRIPT

LONGEST_SCALE = 32  # characters
# What ICU does not list, by power of ten.
_OTHER_WORDS = {
    2: "hundred|百|सय|सौ",
    3: "k|к|mil.|千|tys|тыс|тис|tuhan",
    4: "萬",
    5: "lakh|lakhs|ලක්ෂ|十万|十萬|십만",
    6: "m|mn|mio|mln|млн|mil.|兆|百万|百萬|백만",
    7: "crore|करोड|කෝටි|千万|千萬|천만",
    9: "bn|mrd|mld|млрд|अर्ब|billions|十亿|十億|십억",
    10: "百亿|百億|백억",
    11: "千亿|千億|천억",
    12: "трлн|萬億",
    18: "trillionen|trillón|trillones",
}
_LEAD = re.compile(r"(?:\s{1,4}|-)?(?:de )?[多余]?")
_COMPACT = re.compile(r"\u200f?(\d+)\s?(?:de )?([^\d\u200f]+)\u200f?")
# Signs of a scale that `scale_at` does not see.
_UNLISTED = re.compile(
    r"\d\s?[bgjkmtwкмт][^\W\d]{0,3}\b|(?-i:\b[MTKk][A-Z]{3}\b|\b[A-Z]{3}m\b)"  # 5B, MEUR 5
    r"|kilo|m[eé]ga|giga|t[eé]ra|millard|bili[ãõ]|thous|кило|мега|гига|тера|[千万萬亿億兆천만억]"
    r"|[\u0600-\u06ff\u0900-\u0eff]",  # these scripts spell the English words in many ways
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]++")
# Also a minute, a mile, an article of a law and so on.
_HOMOGRAPH = re.compile(r"bin|kun|libo|mie|mil\.?|mila|mille|ming?|m[íì]le|triệu|tỷ|พัน|[만조천]")
_UNIT_PREFIXES = ("千", "兆")  # also kilo and mega
_COMPOUND = re.compile("[万萬](?:[能圣聖]|[维維][网網]|年筆)")  # universal, Halloween and so on
_SHORTEST_STEM = 5  # a word of this length may take an ending


class Scale(NamedTuple):
    word: str
    powers: frozenset[int]  # several, where languages differ
    is_certain: bool  # not so for an m that may be metres, or for "2 hundred fifty thousand"


def scale_at(text: str) -> Scale | None:
    """The longest scale word that opens the text, with any that follows it."""
    rest = _LEAD.sub("", text[:LONGEST_SCALE].casefold(), count=1)
    known = _powers() if rest[:1].isalpha() else {}
    for length in range(len(rest), 0, -1):
        word, after = rest[:length], rest[length:]
        if word in known and (
            length >= _SHORTEST_STEM or UNSPACED_SCRIPT.match(word) or not _is_joined(word, after)
        ):
            powers = frozenset(known[word])
            if after.startswith(" ") and (second := scale_at(after)):  # mil milhões, lakh crore
                return Scale(word, powers | {a + b for a in powers for b in second.powers}, False)
            is_doubtful = _is_abbreviation(word) or 2 in powers or word in _UNIT_PREFIXES
            return Scale(word, powers, not (is_doubtful or _COMPOUND.match(rest)))
    return None


def scale_end(text: str, start: int, *, unambiguous: bool = False) -> int:
    """Where the sure scale word at `start` ends, with its ending, or `start` if there is none.

    An `unambiguous` word can mean nothing else, and so has no ending, as "billionaire" has.
    """
    scale = scale_at(text[start : start + LONGEST_SCALE])
    if not scale or not scale.is_certain or (unambiguous and _HOMOGRAPH.fullmatch(scale.word)):
        return start
    ending = "" if UNSPACED_SCRIPT.match(scale.word) else r"[\p{L}\p{M}]*+"
    word = f"{_LEAD.pattern}{regex.escape(scale.word)}(?P<ending>{ending})"
    found = regex.compile(word, regex.IGNORECASE).match(text, start)
    return start if not found or (unambiguous and found["ending"]) else found.end()


def may_have_scale(text: str) -> bool:
    """Anywhere, as one may come before its number, or serve several."""
    words = (text[found.start() : found.start() + LONGEST_SCALE] for found in _WORD.finditer(text))
    return bool(_UNLISTED.search(text)) or any(map(scale_at, words))


def _is_joined(word: str, after: str) -> bool:
    # Indic postpositions run on, and an m² is an area.
    return after[:1].isalnum() and (word.isascii() or _is_abbreviation(word))


def _is_abbreviation(word: str) -> bool:
    return len(word) <= (2 if word.isascii() else 1) and not UNSPACED_SCRIPT.match(word)


@cache
def _powers() -> dict[str, set[int]]:
    powers = defaultdict(set)
    for language in (code for code in XLM_R_CODES if len(code) == 2):
        compact = MessageFormat("{n,number,::compact-long latin group-off}", language)
        # One, two and five reach the plural forms.
        for first, power in product((1, 2, 5), range(3, 15)):
            found = _COMPACT.fullmatch(compact.format({"n": first * 10**power}).casefold())
            if found and not _is_abbreviation(found[2]):
                powers[found[2]].add(power - len(found[1]) + 1)
    for power, words in _OTHER_WORDS.items():
        for word in words.split("|"):
            powers[word].add(power)
    return dict(powers)
