"""Pairs as padded tensors, grouped by length so that little of a batch is padding."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from qelens.text.subwords import END, PAD, START, Pair
from qelens.text.words import NO_WORD

_PADDING_WORTH_PACKING = 0.04  # as a share of the batch; packing costs a few copies


@dataclass(frozen=True)
class Packing:
    """Takes the padding out of [pairs × subwords, width] for linear layers, and puts it back."""

    kept: Tensor | None = None
    places: Tensor | None = None  # padding gets a copy of its pair's last subword

    def pack(self, rows: Tensor) -> Tensor:
        return rows if self.kept is None else rows.index_select(0, self.kept)

    def unpack(self, rows: Tensor) -> Tensor:
        return rows if self.places is None else rows.index_select(0, self.places)


NO_PACKING = Packing()


@dataclass(frozen=True)
class Batch:
    pairs: Sequence[Pair]
    ids: Tensor  # [pairs, subwords], on the CPU with the embedding table
    words: Tensor  # [pairs, subwords], each position's word or NO_WORD
    mask: Tensor  # [pairs, subwords], false for padding
    in_target: Tensor  # [pairs, subwords]

    @classmethod
    def of(cls, pairs: Sequence[Pair], device: torch.device) -> Batch:
        words = padded([pair.words for pair in pairs], NO_WORD).to(device)
        positions = torch.arange(words.shape[1], device=device)
        ends = torch.tensor([[len(pair.source.ids) + 2, len(pair)] for pair in pairs]).to(device)
        mask = positions < ends[:, 1:]
        ids = padded([pair.ids for pair in pairs], PAD)
        return cls(pairs, ids, words, mask, in_target=mask & (positions >= ends[:, :1]))

    @cached_property
    def packing(self) -> Packing:
        if sum(map(len, self.pairs)) > self.mask.numel() * (1 - _PADDING_WORTH_PACKING):
            return NO_PACKING
        mask = self.mask.flatten()
        return Packing(mask.nonzero()[:, 0], mask.cumsum(0) - 1)

    @cached_property
    def same_side(self) -> Tensor:
        """[pairs, subwords, subwords]"""
        return self.in_target[:, :, None] == self.in_target[:, None, :]

    @property
    def is_text(self) -> Tensor:
        """[pairs, subwords], false for padding and the special subwords."""
        return (self.ids > END).to(self.mask.device)

    def apart(self) -> tuple[Tensor, Tensor]:
        """Ids and positions that lay the translation out as an input of its own."""
        in_target = self.in_target.cpu()
        opening = in_target.int().argmax(1, keepdim=True)
        positions = torch.arange(in_target.shape[1]) - opening * in_target
        return self.ids.scatter(1, opening, START), positions

    def word_members(self) -> Tensor:
        """[pairs, words, subwords], 1 where the subword is the word's. A variable is a word too."""
        is_text, words = self.is_text, self.words
        opens = is_text & ((words != words.roll(1, 1)) | (words == NO_WORD))
        numbers = opens.cumsum(1) * is_text  # from 1
        wanted = torch.arange(1, int(numbers.max()) + 2, device=words.device)  # at least one
        return (numbers[:, None] == wanted[:, None]).float()

    def take(self, rows: Tensor) -> Batch:
        tensors = (self.ids, self.words, self.mask, self.in_target)
        pairs = [self.pairs[row] for row in rows.tolist()]
        return Batch(pairs, *(tensor[rows.to(tensor.device)] for tensor in tensors))

    def word_maxima(self, scores: Tensor) -> Tensor:
        """[..., pairs, subwords] to [..., pairs, words]: the highest of each word's subwords."""
        width = max(pair.word_count for pair in self.pairs) + 1
        slots = (self.words + 1).expand_as(scores)  # slot 0 collects NO_WORD
        maxima = scores.new_zeros(*scores.shape[:-1], width)
        return maxima.scatter_reduce(-1, slots, scores, "amax", include_self=False)[..., 1:]


def padded(rows: Sequence[Sequence[float] | np.ndarray], fill: float) -> Tensor:
    matrix = np.full((len(rows), max(map(len, rows))), fill)
    for line, row in zip(matrix, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(matrix)


def length_groups(lengths: Sequence[int], max_subwords: int) -> Iterator[list[int]]:
    """Indices, longest first, in groups that pad to at most `max_subwords`."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, max_subwords // lengths[order[start]])
        yield order[start : start + size]
        start += size


def even_groups(lengths: Sequence[int], subwords: int, threads: int) -> Iterator[list[int]]:
    """Groups of at most about `subwords` once packed, which give each thread as much to do."""
    order = np.argsort(np.negative(lengths), kind="stable")
    sizes, total = np.array(lengths)[order], sum(lengths)
    count = threads * math.ceil(total / (threads * subwords))
    shares = (sizes.cumsum() - sizes / 2) * count // total
    for share in range(count):
        members = order[shares == share].tolist()
        # Attention still sees the padding, so a long pair may not pad many short ones.
        for group in length_groups([lengths[index] for index in members], 2 * subwords):
            yield [members[at] for at in group]
