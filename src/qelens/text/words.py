"""Text to words, with offsets in code points."""

import re
from dataclasses import dataclass, field

from icu4py.breakers import WordBreaker

from qelens.records import Segment
from qelens.text.counterparts import placeholders_of
from qelens.text.placeholders import Placeholder, find_placeholders
from qelens.text.spelling import INVISIBLE, decoded, without_escapes, without_shouting

Offsets = tuple[int, int]

NO_WORD = -1
# What the model reads in place of a variable, so that the sentence around it stays whole.
VARIABLE = "X"
_LONGEST_LABEL = 80
_NO_WORD_ALONE = f"{INVISIBLE}\u200c\u200d"
# Tags that only style text, so that a word may go on after them. Spans side by side are often
# laid out apart.
_STYLING = re.compile(
    r"(?:(?!</span><span)</?(?:b|i|u|em|strong|span|font|g|pc|hi|[be]pt|[be]x|[se]c)(?:[\s/][^<>]*+)?>)++"
)


@dataclass(frozen=True)
class Words:
    """A text's words, and the pieces that the model reads.

    Pieces are cut by ICU whichever way the words are, so that research data split by spaces
    and users' raw text look alike to the model.
    """

    text: str
    placeholders: list[Placeholder]
    offsets: list[Offsets] = field(default_factory=list)
    word_of_offsets: list[int] = field(default_factory=list)  # tags can cut a word into parts
    pieces: list[str] = field(default_factory=list)
    word_of_piece: list[int] = field(default_factory=list)  # NO_WORD for a variable
    piece_starts: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return self.word_of_offsets[-1] + 1 if self.offsets else 0

    def add_piece(self, piece: str, word: int, start: int) -> None:
        self.pieces.append(piece)
        self.word_of_piece.append(word)
        self.piece_starts.append(start)

    def add_word(self, piece: str, start: int, end: int) -> None:
        word = len(self)
        if (
            word
            and _STYLING.fullmatch(self.text, self.offsets[-1][1], start)
            and self.pieces[-1][-1].lower().islower()  # a letter with a case
            and piece[0].islower()
        ):
            word -= 1
            self.pieces[-1] += piece
        else:
            self.add_piece(piece, word, start)
        self.offsets.append((start, end))
        self.word_of_offsets.append(word)


def split_segment(segment: Segment, pretokenized: bool = False) -> tuple[Words, Words]:
    source, target = placeholders_of(segment.source, segment.translation)
    return (
        split_words(segment.source, pretokenized, source, segment.source_lang),
        split_words(segment.translation, pretokenized, target, segment.target_lang),
    )


def split_words(
    text: str,
    pretokenized: bool = False,
    placeholders: list[Placeholder] | None = None,
    language: str | None = None,
) -> Words:
    """Find words with ICU, leaving out placeholders; or take them as split by spaces."""
    words = Words(text, find_placeholders(text) if placeholders is None else placeholders)
    (_add_tokens if pretokenized else _add_words)(words)
    if any(map(str.isupper, words.pieces)):
        _calm(words, language)
    return words


def _add_tokens(words: Words) -> None:
    for piece, start, end in _decoded_pieces(words.text, is_label=False):
        if words.offsets and words.offsets[-1][1] == start:
            words.offsets[-1] = (words.offsets[-1][0], end)
            words.add_piece(piece, len(words) - 1, start)
        else:
            words.add_word(piece, start, end)


def _add_words(words: Words) -> None:
    spaced, is_label = without_escapes(words.text), len(words.text) <= _LONGEST_LABEL

    def add_between(start: int, end: int) -> None:
        for piece, left, right in _decoded_pieces(spaced[start:end], is_label):
            if piece.strip(_NO_WORD_ALONE):
                words.add_word(piece, start + left, start + right)

    position = 0
    for placeholder in words.placeholders:
        if not placeholder.is_text:
            add_between(position, placeholder.start)
            if not placeholder.is_markup:
                words.add_piece(VARIABLE, NO_WORD, placeholder.start)
            position = placeholder.end
    add_between(position, len(spaced))


def _calm(words: Words, language: str | None) -> None:
    places = [at for at, word in enumerate(words.word_of_piece) if word != NO_WORD]
    calm = without_shouting([words.pieces[at] for at in places], language)
    for at, piece in zip(places, calm, strict=True):
        words.pieces[at] = piece


def _decoded_pieces(text: str, is_label: bool) -> list[tuple[str, int, int]]:
    plain, places = decoded(text, is_label)
    pieces = _icu_pieces(plain)
    return [(p, places[left], places[right]) for p, left, right in pieces] if places else pieces


def _icu_pieces(text: str) -> list[tuple[str, int, int]]:
    # ICU's own offsets count UTF-16 units, so they drift after an emoji.
    pieces, end = [], 0
    for piece in " ".join(WordBreaker(text, "und")).split():
        start = text.index(piece, end)
        end = start + len(piece)
        pieces.append((piece, start, end))
    return pieces
