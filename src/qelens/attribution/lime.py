"""LIME (Ribeiro et al., 2016): a linear model of the prediction as words are removed."""

from collections.abc import Iterator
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
            random = np.random.default_rng(self.settings.seed)
            for removed in [0, *random.integers(1, count, self.steps - 1)]:
                yield torch.from_numpy(random.permutation(count) >= removed).long()[None]

        def predict(masks: Tensor) -> Tensor:
            variants = [pair.keeping(mask) for mask in masks.bool().tolist()]
            return self.model.quality(variants)[:, self.model.explained_output]

        method = captum.attr.Lime(predict, SkLearnRidge(alpha=1.0), _closeness, draw_masks)
        weights = method.attribute(
            torch.ones(1, count), n_samples=self.steps, perturbations_per_eval=self.steps
        )
        return -weights[0].numpy()


def _closeness(_: Tensor, __: Tensor, mask: Tensor, **___: Any) -> Tensor:
    distance = 1 - mask.float().mean().sqrt()
    return torch.exp(-((distance / _KERNEL_WIDTH) ** 2) / 2)
