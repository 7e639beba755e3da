"""Where sentences start.

A cut that is missed only joins two sentences, and a false one can misalign both, so a doubtful
one is made only where the other side is sure.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

import regex
from icu4py.breakers import SentenceBreaker

from qelens.text.spelling import without_escapes
from qelens.text.words import Words

_TITLES = "Mrs Prof Mme Sra Dott Capt Chr vs ca approx bzw inkl zzgl ggf vgl evtl sog"
_LONGEST_TITLE = 10  # with its stop and spaces
_ABBREVIATION = regex.compile(
    r"(?<![\w'’-])(?:\p{Lu}\p{L}?|\p{Ll}|\L<titles>) ?\. *\Z", titles=_TITLES.split()
)
_ORDINAL = regex.compile(r"(?<![\w'’-])\d\d? ?\. *\Z")
# A wrapped line goes on in small letters, as does "Why?" she asked. Georgian has no others.
_OPENING = regex.compile(r"\s*+[\P{Ll}\p{Georgian}]")
# Ends that ICU misses, as in "verderben. 1891 kam er", and those that small letters may follow.
_SURE_END = regex.compile(r"\.(?<=\w{5} ?\.) ++(?=\d{4}\b)|[.!?:\n][ \t\r]*+\n\s*+")
_BLOCK_TAG = regex.compile(r"</?(?:p|div|br|li|h[1-6]|t[dhr]|d[dt])\b", regex.IGNORECASE)
_POSSIBLE_END = regex.compile(r"""\p{Sentence_Terminal}[\p{Pe}\p{Pi}\p{Pf}"']*+\s++|\n\s*+""")


class Starts(NamedTuple):
    """Each in order, and after the first sentence."""

    sure: list[int]
    possible: list[int]  # these too, and those in small letters or after a number such as "12."


def sentence_starts(words: Words) -> Starts:
    plain = _without_markup(words)
    # ICU's own offsets count UTF-16 units.
    edges = accumulate(map(len, SentenceBreaker(plain, "und")), initial=0)
    starts = {start for start, end in pairwise(edges) if _OPENING.match(plain, start, end)}
    starts.update(found.end() for found in _SURE_END.finditer(plain))
    inside = range(len(plain) - len(plain.lstrip()) + 1, len(plain.rstrip()))
    stops = starts.union(found.end() for found in _POSSIBLE_END.finditer(plain))
    possible = sorted(at for at in stops if at in inside and not _follows(_ABBREVIATION, plain, at))
    sure = [at for at in possible if at in starts and not _follows(_ORDINAL, plain, at)]
    return Starts(sure, possible)


def _follows(ending: regex.Pattern[str], text: str, at: int) -> bool:
    return bool(ending.search(text, max(0, at - _LONGEST_TITLE), at))


def _without_markup(words: Words) -> str:
    """Of the same length: a block's tag becomes a line break, and any other tag spaces."""
    text, parts, position = without_escapes(words.text), [], 0
    for found in words.placeholders:
        if text[found.start] == "<" and found.is_markup:
            mark = "\n" if _BLOCK_TAG.match(text, found.start) else ""
            parts += [text[position : found.start], mark.rjust(found.end - found.start)]
            position = found.end
    return "".join(parts) + text[position:]
