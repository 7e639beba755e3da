"""Text to words, with offsets in code points."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from icu4py.breakers import SentenceBreaker, WordBreaker

from qelens.text.placeholders import Placeholder, find_placeholders
from qelens.text.spelling import INVISIBLE, decoded, without_escapes, without_shouting

Offsets = tuple[int, int]

NO_WORD = -1
# What the model reads in place of a variable, so that the sentence around it stays whole.
VARIABLE = "X"
_UNSPACED = re.compile(r"\S+")
_LONGEST_LABEL = 80
_NO_WORD_ALONE = f"{INVISIBLE}\u200c\u200d"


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


def split_words(
    text: str, pretokenized: bool = False, other_side: str = "", language: str | None = None
) -> Words:
    """Find words with ICU, leaving out placeholders; or take them as split by spaces."""
    words = Words(text, [], [], [], [])
    is_label = len(text) <= _LONGEST_LABEL
    spaced = text if pretokenized else without_escapes(text)

    def add_piece(piece: str, word: int, start: int) -> None:
        words.pieces.append(piece)
        words.word_of_piece.append(word)
        words.piece_starts.append(start)

    def add_words(start: int, end: int) -> None:
        plain, places = (text, None) if pretokenized else decoded(spaced[start:end], is_label)
        for piece, left, right in _icu_pieces(plain):
            if places:
                left, right = places[left], places[right]
            left, right = start + left, start + right
            if pretokenized and words.offsets and words.offsets[-1][1] == left:
                words.offsets[-1] = (words.offsets[-1][0], right)
            elif pretokenized or piece.strip(_NO_WORD_ALONE):
                words.offsets.append((left, right))
            else:
                continue
            add_piece(piece, len(words.offsets) - 1, left)

    position = 0
    for placeholder in [] if pretokenized else _not_words(text, other_side):
        add_words(position, placeholder.start)
        if not placeholder.is_markup:
            add_piece(VARIABLE, NO_WORD, placeholder.start)
        position = placeholder.end
    add_words(position, len(text))
    if any(map(str.isupper, words.pieces)):
        _calm(words, language)
    return words


def _not_words(text: str, other_side: str) -> list[Placeholder]:
    own = [found for found in find_placeholders(text) if not found.is_letter]
    if not any(found.has_colon for found in own):
        return own
    shared = {found.key for found in find_placeholders(other_side)}
    return [found for found in own if not found.has_colon or found.key in shared]


def _calm(words: Words, language: str | None) -> None:
    places = [at for at, word in enumerate(words.word_of_piece) if word != NO_WORD]
    calm = without_shouting([words.pieces[at] for at in places], language)
    for at, piece in zip(places, calm, strict=True):
        words.pieces[at] = piece


def _icu_pieces(text: str) -> list[tuple[str, int, int]]:
    return [
        (match[0], *match.span())
        for left, right in pairwise(boundaries(WordBreaker(text, "und")))
        for match in _UNSPACED.finditer(text, left, right)
    ]


def boundaries(breaker: WordBreaker | SentenceBreaker) -> list[int]:
    # ICU's own offsets count UTF-16 units, so they drift after an emoji.
    return list(accumulate(map(len, breaker), initial=0))
