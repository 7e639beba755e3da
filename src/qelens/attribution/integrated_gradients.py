"""Integrated gradients (Sundararajan et al., 2017) on hidden states, from a zero baseline."""

import captum.attr
import torch
from torch import Tensor

from qelens.attribution.base import LayerAttributor
from qelens.model.batch import Batch


class IntegratedGradients(LayerAttributor):
    default_steps = 32

    def layer_scores(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        pairs, subwords, _ = hidden.shape
        method = captum.attr.IntegratedGradients(
            lambda scaled, rows: self.explained_from(scaled, batch.take(rows), layer)
        )
        attributions = method.attribute(
            hidden,
            baselines=0.0,
            additional_forward_args=(torch.arange(pairs),),
            n_steps=self.steps,
            method="gausslegendre",
            internal_batch_size=max(pairs, self.model.hardware.batch_subwords // subwords),
        )
        return -attributions.sum(-1)
