"""Linked words of clean translations, as a model sees them. They fit its word matcher."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from qelens.model.batch import Batch
from qelens.model.matcher import word_means
from qelens.model.model import Model
from qelens.release.cases import Aligned
from qelens.release.damage import SimilarWords, is_content
from qelens.release.synthetic import phrase

_DOUBTFUL_SHARE = 0.15  # of the links: those with the aligner's lowest cosines
_STEM = 4  # characters; words that share them may be forms of one word
_NEIGHBOURS = 12
_SWAPPED_SENTENCES, _SWAPPED_WORDS = 0.5, 0.5  # as shares
_STEPS, _BATCH, _LEARNING_RATE, _DROPOUT = 600, 384, 2e-3, 0.1
_TEMPERATURE, _SWAP_WEIGHT = 0.06, 4.0


class _Link(NamedTuple):
    sentence: int
    places: tuple[int, int]  # in the source and in the target
    words: tuple[str, str]


class WordLinks:
    """One language pair's linked words, where the matchers read them."""

    def __init__(self, model: Model, sentences: Sequence[Aligned], random: Random) -> None:
        # Words alone too, as short strings have no context.
        alone = [single for sentence in sentences if (single := phrase(sentence, 1, random))]
        texts = [*sentences, *alone]
        links = _sure_links(texts)
        self._vectors = _vectors(model, texts, links)  # [links, sides, width]
        stems = [word.lower()[:_STEM] for link in links for word in link.words]
        self._stems = torch.from_numpy(pd.factorize(np.array(stems))[0]).view(-1, 2)
        self.similar_words = self._find_similar(links)

        count = int(_SWAPPED_SENTENCES * len(sentences))
        swapped = [replace(s, source=[*s.source], target=[*s.target]) for s in sentences[:count]]
        early = [link for link in links if link.sentence < count]
        swaps = []
        for at, link in enumerate(early):
            sides = swapped[link.sentence].source, swapped[link.sentence].target
            for side, word in enumerate(link.words):
                if word in self.similar_words and random.random() < _SWAPPED_WORDS:
                    sides[side][link.places[side]] = random.choice(self.similar_words[word])
                    swaps.append((at, side))
        rows, columns = torch.tensor(swaps).T
        # [swaps, width] each: a word, its translation, and a similar word in that one's place.
        self._triples = (
            self._vectors[rows, 1 - columns],
            self._vectors[rows, columns],
            _vectors(model, swapped, early)[rows, columns],
        )

    @property
    def vectors(self) -> Tensor:
        """[words, width]"""
        return self._vectors.flatten(0, 1)

    def loss(self, project: Callable[[Tensor], Tensor]) -> Tensor:
        """Each word should find its own translation, and any true link beat any swapped one."""

        def units(vectors: Tensor) -> Tensor:
            return functional.normalize(project(vectors), dim=-1)

        rows = torch.randperm(len(self._vectors))[:_BATCH]
        source, target = units(self._vectors[rows]).unbind(1)
        also_right = self._share_a_stem(rows, rows).fill_diagonal_(False)
        logits = (source @ target.T / _TEMPERATURE).masked_fill(also_right, -torch.inf)
        finding = -sum(logits.log_softmax(axis).diagonal().mean() for axis in (0, 1))

        rows = torch.randperm(len(self._triples[0]))[:_BATCH]
        word, right, wrong = (units(vectors[rows]) for vectors in self._triples)
        leads = (word * wrong).sum(1)[:, None] - (word * right).sum(1)
        return finding + _SWAP_WEIGHT * functional.softplus(leads / _TEMPERATURE).mean()

    def _share_a_stem(self, rows: Tensor, columns: Tensor) -> Tensor:
        return (self._stems[rows, None] == self._stems[columns]).any(-1)

    def _find_similar(self, links: list[_Link]) -> SimilarWords:
        """Each content word's nearest in its own language, but for those that translate alike."""
        content = torch.tensor([all(map(is_content, link.words)) for link in links]).nonzero()[:, 0]
        similar: dict[str, list[str]] = {}
        for side, vectors in enumerate(self._vectors[content].unbind(1)):
            words = [links[at].words[side] for at in content.tolist()]
            units = functional.normalize((vectors - vectors.mean(0)) / vectors.std(0), dim=-1)
            for rows in torch.arange(len(content)).split(_BATCH):
                is_same = self._share_a_stem(content[rows], content)
                cosines = (units[rows] @ units.T).masked_fill(is_same, -1)
                nearest = cosines.topk(min(_NEIGHBOURS, len(content))).indices
                for row, others in zip(rows.tolist(), nearest.tolist(), strict=True):
                    similar.setdefault(words[row], []).extend(words[at] for at in others)
        return similar


def fit_projection(projection: nn.Linear, pairs: Sequence[WordLinks]) -> None:
    """Set the weights so that a word's projection points the same way as its translation's."""
    spread, mean = torch.std_mean(torch.cat([links.vectors for links in pairs]), dim=0)
    linear = nn.Linear(projection.in_features, projection.out_features)
    optimizer = torch.optim.AdamW(linear.parameters(), _LEARNING_RATE, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _STEPS)

    def project(vectors: Tensor) -> Tensor:
        return linear(functional.dropout((vectors - mean) / spread, _DROPOUT))

    for step in range(_STEPS):
        pairs[step % len(pairs)].loss(project).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    weight = linear.weight / spread
    projection.load_state_dict({"weight": weight, "bias": linear.bias - weight @ mean})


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


def _vectors(model: Model, sentences: Sequence[Aligned], links: list[_Link]) -> Tensor:
    """[links, sides, width]"""
    network = model.forward_network
    pairs = model.vocabulary.encode_pretokenized(
        [" ".join(s.source) for s in sentences], [" ".join(s.target) for s in sentences]
    )

    def run(batch: Batch) -> Sequence[Tensor]:
        hidden = network.layer(batch, network.separate_blocks)
        return word_means(hidden, batch.word_members()).cpu().unbind()

    words = model.map_batches(run, pairs, "Reading linked words", thread_safe=True)
    return torch.stack([words[at][[s, len(sentences[at].source) + t]] for at, (s, t), _ in links])
