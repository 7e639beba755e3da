"""Linked words of clean translations, as a model's matchers see them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from qelens.model.batch import Batch
from qelens.model.matcher import word_means
from qelens.model.model import Model
from qelens.release.cases import Aligned, texts_of
from qelens.release.damage import SimilarWords, is_content
from qelens.release.synthetic import phrase

_DOUBTFUL_SHARE = 0.15  # of the links: those with the aligner's lowest cosines
_STEM = 4  # characters; words that share them may be forms of one word
_NEIGHBOURS, _COMPARED_AT_ONCE = 12, 384
_SWAPPED_SENTENCES, _SWAPPED_WORDS = 0.5, 0.5  # as shares


class _Link(NamedTuple):
    sentence: int
    places: tuple[int, int]  # in the source and in the target
    words: tuple[str, str]


class WordLinks:
    """One language pair's linked words."""

    def __init__(self, model: Model, sentences: Sequence[Aligned], random: Random) -> None:
        self._model, self._sentences = model, sentences
        # Words alone too, as short strings have no context.
        alone = [single for sentence in sentences if (single := phrase(sentence, 1, random))]
        self._links = _sure_links([*sentences, *alone])
        self.vectors = self._read([*sentences, *alone], self._links)  # [links, sides, width]
        stems = [word.lower()[:_STEM] for link in self._links for word in link.words]
        self._stems = torch.from_numpy(pd.factorize(np.array(stems))[0]).view(-1, 2)

    def share_a_stem(self, rows: Tensor, columns: Tensor) -> Tensor:
        """[rows, columns], for two lists of links."""
        return (self._stems[rows, None] == self._stems[columns]).any(-1)

    @cached_property
    def similar_words(self) -> SimilarWords:
        """Each content word's nearest in its own language, but for those that translate alike."""
        links = self._links
        content = torch.tensor([all(map(is_content, link.words)) for link in links]).nonzero()[:, 0]
        similar: dict[str, list[str]] = {}
        for side, vectors in enumerate(self.vectors[content].unbind(1)):
            words = [links[at].words[side] for at in content.tolist()]
            units = functional.normalize((vectors - vectors.mean(0)) / vectors.std(0), dim=-1)
            for rows in torch.arange(len(content)).split(_COMPARED_AT_ONCE):
                is_same = self.share_a_stem(content[rows], content)
                cosines = (units[rows] @ units.T).masked_fill(is_same, -1)
                nearest = cosines.topk(min(_NEIGHBOURS, len(content))).indices
                for row, others in zip(rows.tolist(), nearest.tolist(), strict=True):
                    similar.setdefault(words[row], []).extend(words[at] for at in others)
        return similar

    def swaps(self, random: Random) -> Tensor:
        """[swaps, 3, width]: a word, its translation, and a similar word in that one's place."""
        chosen = self._sentences[: int(_SWAPPED_SENTENCES * len(self._sentences))]
        swapped = [replace(s, source=[*s.source], target=[*s.target]) for s in chosen]
        swaps = [
            (at, side)
            for at, link in enumerate(self._links)
            for side, word in enumerate(link.words)
            if link.sentence < len(swapped)
            and word in self.similar_words
            and random.random() < _SWAPPED_WORDS
        ]
        links = [self._links[at] for at, _ in swaps]
        for link, (_, side) in zip(links, swaps, strict=True):
            sentence, similar = swapped[link.sentence], self.similar_words[link.words[side]]
            (sentence.source, sentence.target)[side][link.places[side]] = random.choice(similar)
        rows, sides = torch.tensor(swaps).T
        wrong = self._read(swapped, links)[torch.arange(len(links)), sides]
        return torch.stack([self.vectors[rows, 1 - sides], self.vectors[rows, sides], wrong], 1)

    def _read(self, sentences: Sequence[Aligned], links: list[_Link]) -> Tensor:
        """[links, sides, width]"""
        model, network = self._model, self._model.forward_network

        def run(batch: Batch) -> Sequence[Tensor]:
            hidden = network.layer(batch, network.separate_blocks)
            return word_means(hidden, batch.word_members()).cpu().unbind()

        pairs = model.vocabulary.encode_pretokenized(*texts_of(sentences))
        words = model.map_batches(run, pairs, "Reading linked words", thread_safe=True)
        return torch.stack(
            [words[at][[s, len(sentences[at].source) + t]] for at, (s, t), _ in links]
        )


def _sure_links(sentences: Sequence[Aligned]) -> list[_Link]:
    found = [
        (_Link(at, (s, t), (sentence.source[s], sentence.target[t])), sentence.cosines[s, t])
        for at, sentence in enumerate(sentences)
        for s, t in sentence.links
    ]
    least = np.quantile([cosine for _, cosine in found], _DOUBTFUL_SHARE)
    return [
        link
        for link, cosine in found
        if cosine >= least and all(word[0].isalpha() for word in link.words)
    ]
