"""Text to words, with offsets in code points."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import SentenceBreaker, WordBreaker

from qelens.text.placeholders import find_placeholders

Offsets = tuple[int, int]

NO_WORD = -1
# What the model reads in place of a variable, so that the sentence around it stays whole.
VARIABLE = "X"
_UNSPACED = re.compile(r"\S+")
_ABBREVIATION = regex.compile(r"(?<![\w'’-])(?:\p{Lu}\p{L}?|\p{Ll}|\d\d?) ?\. *\Z")
_STOP_AFTER_WORD = regex.compile(r"\.(?<=\w{4}[)\"”]? ?\.) ++(?=[\d\p{Ll}])")
# What marks a menu's key, as in Sa_ve, &Open and E&xit, but not R&D. The model does not read it.
_MNEMONIC = regex.compile(r"_(?=[\p{L}\d])|(?<!\w)&(?=[\p{L}\d])|&(?=\p{Ll})")
_LONGEST_LABEL = 80
_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"


@dataclass(frozen=True)
class Words:
    """A text's words, and the pieces that the model reads.

    Pieces are cut by ICU whichever way the words are, so that research data split by spaces
    and users' raw text look alike to the model.
    """

    text: str
    offsets: list[Offsets]
    pieces: list[str]
    word_of_piece: list[int]  # NO_WORD for a variable
    piece_starts: list[int]

    def __len__(self) -> int:
        return len(self.offsets)


def split_words(text: str, pretokenized: bool = False) -> Words:
    """Find words with ICU, leaving out placeholders; or take them as split by spaces."""
    words = Words(text, [], [], [], [])
    is_label = not pretokenized and len(text) <= _LONGEST_LABEL

    def add_piece(piece: str, word: int, start: int) -> None:
        words.pieces.append(piece)
        words.word_of_piece.append(word)
        words.piece_starts.append(start)

    def add_words(start: int, end: int) -> None:
        for piece, left, right in _pieces(text, start, end, is_label):
            if pretokenized and words.offsets and words.offsets[-1][1] == left:
                words.offsets[-1] = (words.offsets[-1][0], right)
            elif pretokenized or piece.strip(_INVISIBLE):
                words.offsets.append((left, right))
            else:
                continue
            add_piece(piece, len(words.offsets) - 1, left)

    position = 0
    for placeholder in [] if pretokenized else find_placeholders(text):
        add_words(position, placeholder.start)
        if not placeholder.is_markup:
            add_piece(VARIABLE, NO_WORD, placeholder.start)
        position = placeholder.end
    add_words(position, len(text))
    return words


def sentence_starts(text: str) -> list[int]:
    """ICU's, mended: it cuts "George W. Bush" and "am 2. Mai", and not "aus. 1891 kam er".

    A cut that is missed only joins two sentences, and a false one can misalign both.
    """
    starts = _boundaries(SentenceBreaker(text, "und"))[:-1]
    sure = {at for at in starts if not _ABBREVIATION.search(text, max(0, at - 6), at)}
    return sorted(sure.union(stop.end() for stop in _STOP_AFTER_WORD.finditer(text)))


def _pieces(text: str, start: int, end: int, is_label: bool) -> list[tuple[str, int, int]]:
    """What the model reads of each word, and the word's offsets."""
    marks = [found.start() for found in _MNEMONIC.finditer(text, start, end)] if is_label else []
    if len(marks) != 1:
        return [(text[left:right], left, right) for left, right in _icu_pieces(text, start, end)]
    (mark,) = marks
    plain = text[:mark] + text[mark + 1 :]
    return [
        (plain[left:right], left + (left > mark), right + (right > mark))
        for left, right in _icu_pieces(plain, start, end - 1)
    ]


def _icu_pieces(text: str, start: int, end: int) -> list[Offsets]:
    boundaries = _boundaries(WordBreaker(text[start:end], "und"), start)
    return [
        match.span()
        for left, right in pairwise(boundaries)
        for match in _UNSPACED.finditer(text, left, right)
    ]


def _boundaries(breaker: WordBreaker | SentenceBreaker, start: int = 0) -> list[int]:
    # ICU's own offsets count UTF-16 units, so they drift after an emoji.
    return list(accumulate(map(len, breaker), initial=start))
