"""Integrated gradients (Sundararajan et al., 2017) on hidden states, from three baselines."""

from dataclasses import replace

import captum.attr
import torch
from torch import Tensor

from qelens.attribution.base import LayerAttributor
from qelens.model.batch import Batch
from qelens.text.subwords import UNKNOWN


class IntegratedGradients(LayerAttributor):
    """From zero, as in the paper."""

    default_steps = 32
    thread_safe = True

    def baseline(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        return torch.zeros_like(hidden)

    def layer_scores(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        pairs, subwords, _ = hidden.shape
        method = captum.attr.IntegratedGradients(
            lambda scaled, rows: self.explained_from(scaled, batch.take(rows), layer)
        )
        attributions = method.attribute(
            hidden,
            baselines=self.baseline(hidden, batch, layer),
            additional_forward_args=(torch.arange(pairs),),
            n_steps=self.steps,
            method="gausslegendre",
            internal_batch_size=max(pairs, self.model.hardware.batch_subwords // subwords),
        )
        return -attributions.sum(-1)

    def shortfall(self, scores: Tensor, batch: Batch) -> Tensor:
        """[views, pairs]: how far `subword_scores` are from adding up as an exact integral does."""
        totals = scores.sum(-1)
        for position, layer, hidden in self._layers(batch):
            baseline = self.baseline(hidden, batch, layer)
            start, end = (self.explained_from(at, batch, layer) for at in (baseline, hidden))
            totals[position] += end - start
        return totals.abs()


class FromMean(IntegratedGradients):
    """From the mean of the pair's own words, which is nearer to real states than zero is."""

    def baseline(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        is_word = (batch.words >= 0)[..., None]
        mean = (hidden * is_word).sum(1, keepdim=True) / is_word.sum(1, keepdim=True).clamp(min=1)
        return torch.where(is_word, mean, hidden)


class FromBlanks(IntegratedGradients):
    """From the states of a pair as long, in which every word is unknown."""

    def baseline(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        blanks = replace(batch, ids=batch.ids.masked_fill(batch.words.cpu() >= 0, UNKNOWN))
        return self.network.layer(blanks, layer).float()
