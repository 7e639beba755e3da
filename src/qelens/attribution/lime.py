"""LIME (Ribeiro et al., 2016): a linear model of the prediction as words are removed."""

import math
from collections.abc import Iterator
from itertools import chain, cycle, islice, repeat
from typing import Any

import captum.attr
import numpy as np
import torch
from captum._utils.models.linear_model import SkLearnRidge
from torch import Tensor

from qelens.attribution.base import Attributor
from qelens.model.batch import Batch, padded
from qelens.text.subwords import Pair

_KERNEL_WIDTH = 0.25  # in cosine distance, as in the authors' text explainer
_ANCHOR = 100.0  # the whole pair's weight, which makes a local fit pass through its score


class Lime(Attributor):
    default_steps = 200
    needs_gradients = False

    def all_views(self) -> list[str]:
        return ["input"]

    def default_views(self) -> list[str]:
        return self.all_views()

    def subword_scores(self, batch: Batch) -> Tensor:
        # The added zero is what NO_WORD indexes.
        rows = [np.pad(self._word_scores(pair), (0, 1))[pair.words] for pair in batch.pairs]
        return padded(rows, 0.0)[None].to(batch.mask.device)

    def _word_scores(self, pair: Pair) -> np.ndarray:
        count = pair.word_count
        if count < 2:
            return np.zeros(count)

        def draw_masks(*_: Any, **__: Any) -> Iterator[Tensor]:
            for kept in self._samples(count, np.random.default_rng(self.settings.seed)):
                yield torch.from_numpy(kept).long()[None]

        def predict(masks: Tensor) -> Tensor:
            variants = [pair.keeping(mask) for mask in masks.bool().tolist()]
            return self.model.quality(variants)[:, self.model.explained_output]

        method = captum.attr.Lime(predict, SkLearnRidge(alpha=1.0), self._closeness, draw_masks)
        weights = method.attribute(
            torch.ones(1, count), n_samples=self.steps, perturbations_per_eval=self.steps
        )
        return -weights[0].numpy()

    def _samples(self, count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
        """Which words each sample keeps. The first keeps all."""
        for removed in [0, *random.integers(1, count, self.steps - 1)]:
            yield random.permutation(count) >= removed

    @staticmethod
    def _closeness(_: Tensor, __: Tensor, mask: Tensor, **___: Any) -> Tensor:
        distance = 1 - mask.float().mean().sqrt()
        return torch.exp(-((distance / _KERNEL_WIDTH) ** 2) / 2)


class LocalLime(Lime):
    """Stays near the pair, and ranks words by the size of their weight.

    A wrong word's loss is also an omission, so a model may move its score either way.
    """

    default_steps = 64

    def _word_scores(self, pair: Pair) -> np.ndarray:
        return np.abs(super()._word_scores(pair))

    def _samples(self, count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
        # Words take turns, as one that is seldom drawn would have its weight shrunk to nothing.
        turns = chain.from_iterable(map(random.permutation, repeat(count)))
        fewest = math.ceil(2 * count / self.steps)
        for removed in chain([0], islice(cycle([fewest, fewest + 1]), self.steps - 1)):
            yield ~np.isin(np.arange(count), list(islice(turns, removed)))

    @staticmethod
    def _closeness(_: Tensor, __: Tensor, mask: Tensor, **___: Any) -> Tensor:
        return torch.where(mask.bool().all(), _ANCHOR, 1.0)
