"""Words to the encoder's subwords, remembering which word each came from."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, compress
from pathlib import Path

from tokenizers import Tokenizer

from qelens.errors import QelensError, reading
from qelens.text.sentences import Starts, sentence_starts
from qelens.text.spelling import plain_piece
from qelens.text.words import NO_WORD, Words, split_words

# The RoBERTa family's special ids. A pair reads <s> source </s> </s> translation </s>.
START, PAD, END, UNKNOWN = 0, 1, 2, 3
SPECIALS_PER_PAIR = 4
_LONGEST_REMEMBERED = 40


@dataclass(frozen=True)
class Subwords:
    """One side of a pair."""

    ids: list[int]
    words: list[int]  # each subword's word, or NO_WORD
    word_count: int


@dataclass(frozen=True)
class Pair:
    source: Subwords
    target: Subwords

    def __len__(self) -> int:
        return len(self.source.ids) + len(self.target.ids) + SPECIALS_PER_PAIR

    @property
    def word_count(self) -> int:
        return self.source.word_count + self.target.word_count

    @property
    def ids(self) -> list[int]:
        return [START, *self.source.ids, END, END, *self.target.ids, END]

    @property
    def words(self) -> list[int]:
        """Each position's word, counting the source's words and then the target's."""
        shift = self.source.word_count
        target = [NO_WORD if word == NO_WORD else word + shift for word in self.target.words]
        return [NO_WORD, *self.source.words, NO_WORD, NO_WORD, *target, NO_WORD]

    def keeping(self, kept: Sequence[bool]) -> Pair:
        """Without the subwords of some of its words."""

        def side(subwords: Subwords, shift: int) -> Subwords:
            stays = [word == NO_WORD or kept[word + shift] for word in subwords.words]
            ids, words = (list(compress(row, stays)) for row in (subwords.ids, subwords.words))
            return Subwords(ids, words, subwords.word_count)

        return Pair(side(self.source, 0), side(self.target, self.source.word_count))


class Vocabulary:
    def __init__(self, tokenizer_file: Path) -> None:
        with reading(tokenizer_file):
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_truncation()
        if self.spell([START, PAD, END, UNKNOWN]) != ["<s>", "<pad>", "</s>", "<unk>"]:
            raise QelensError(f"{tokenizer_file} does not have XLM-R's special subwords.")
        self._bare_space = self._tokenizer.token_to_id("▁")
        self._remembered_ids = lru_cache(maxsize=100_000)(self._piece_ids)

    def piece_ids(self, piece: str) -> list[int]:
        is_short = len(piece) <= _LONGEST_REMEMBERED  # which bounds the cache's memory
        return self._remembered_ids(piece) if is_short else self._piece_ids(piece)

    def _piece_ids(self, piece: str) -> list[int]:
        # The bare space before punctuation or a Chinese word is an artefact of cutting pieces.
        ids = self._tokenizer.encode(plain_piece(piece), add_special_tokens=False).ids
        return [id_ for id_ in ids if id_ != self._bare_space] or [UNKNOWN]

    def encode(self, words: Words) -> Subwords:
        ids: list[int] = []
        owners: list[int] = []
        for piece, word in zip(words.pieces, words.word_of_piece, strict=True):
            piece_ids = self.piece_ids(piece)
            ids += piece_ids
            owners += [word] * len(piece_ids)
        return Subwords(ids, owners, len(words))

    def subwords(self) -> dict[str, int]:
        return self._tokenizer.get_vocab()

    def spell(self, ids: Sequence[int]) -> list[str]:
        return [str(self._tokenizer.id_to_token(id_)) for id_ in ids]

    def sentence_positions(self, words: Words) -> Starts:
        """Where each of the text's sentences starts, among its subwords."""
        starts = sentence_starts(words)
        if not starts.possible:
            return starts
        positions = list(accumulate((len(self.piece_ids(p)) for p in words.pieces), initial=0))
        return Starts(
            *([positions[bisect_left(words.piece_starts, at)] for at in found] for found in starts)
        )

    def encode_pretokenized(self, sources: Sequence[str], targets: Sequence[str]) -> list[Pair]:
        return [
            Pair(*(self.encode(split_words(text, True, placeholders=[])) for text in texts))
            for texts in zip(sources, targets, strict=True)
        ]
