"""Where sentences start.

A cut that is missed only joins two sentences, and a false one can misalign both, so a doubtful
one is not made.
"""

from itertools import accumulate, pairwise

import regex
from icu4py.breakers import SentenceBreaker

from qelens.text.spelling import without_escapes
from qelens.text.words import Words

_TITLES = "Mrs Prof Mme Sra Dott Capt Chr vs ca approx bzw inkl zzgl ggf vgl evtl sog"
_LONGEST_TITLE = 10  # with its stop and spaces
_ABBREVIATION = regex.compile(
    r"(?<![\w'’-])(?:\p{Lu}\p{L}?|\p{Ll}|\d\d?|\L<titles>) ?\. *\Z", titles=_TITLES.split()
)
# A wrapped line goes on in small letters, as does "Why?" she asked. Georgian has no others.
_OPENING = regex.compile(r"\s*+[\P{Ll}\p{Georgian}]")
# Ends that ICU misses, as in "verderben. 1891 kam er", and those that small letters may follow.
_SURE_END = regex.compile(r"\.(?<=\w{5} ?\.) ++(?=\d{4}\b)|[.!?:\n][ \t\r]*+\n\s*+")
_BLOCK_TAG = regex.compile(r"</?(?:p|div|br|li|h[1-6]|t[dhr]|d[dt])\b", regex.IGNORECASE)


def sentence_starts(words: Words) -> list[int]:
    """From 0, in order."""
    plain = _without_markup(words)
    # ICU's own offsets count UTF-16 units.
    edges = accumulate(map(len, SentenceBreaker(plain, "und")), initial=0)
    starts = {start for start, end in pairwise(edges) if _OPENING.match(plain, start, end)}
    starts.update(found.end() for found in _SURE_END.finditer(plain))
    inside = range(len(plain) - len(plain.lstrip()) + 1, len(plain.rstrip()))
    sure = (at for at in starts if not _ABBREVIATION.search(plain, max(0, at - _LONGEST_TITLE), at))
    return [0, *sorted(at for at in sure if at in inside)]


def _without_markup(words: Words) -> str:
    """Of the same length: a block's tag becomes a line break, and any other tag spaces."""
    text, parts, position = without_escapes(words.text), [], 0
    for found in words.placeholders:
        if text[found.start] == "<" and found.is_markup:
            mark = "\n" if _BLOCK_TAG.match(text, found.start) else ""
            parts += [text[position : found.start], mark.rjust(found.end - found.start)]
            position = found.end
    return "".join(parts) + text[position:]
