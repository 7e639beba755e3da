"""The information bottleneck (Schulz et al., 2020).

A gate on each subword mixes its hidden state with noise. The gates close as far as they can
while the prediction holds, so those that stay open carry the prediction.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from qelens.attribution.base import LayerAttributor
from qelens.model.batch import Batch

_OPEN_LOGIT = 5.0
_LEARNING_RATE = 0.1
_BETA = 0.01  # higher, and every gate closes alike, whatever the prediction needs


class InformationBottleneck(LayerAttributor):
    default_steps = 50
    thread_safe = True

    def layer_scores(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        # Noise follows the pair's own statistics, so that a model folder need not store any.
        is_word = batch.words >= 0
        shares = (is_word / is_word.sum(1, keepdim=True).clamp(min=1))[..., None]
        mean = (hidden * shares).sum(1, keepdim=True)
        spread = ((hidden - mean).square() * shares).sum(1, keepdim=True).sqrt() + 1e-6
        distance = ((hidden - mean) / spread).square().mean(-1)
        prediction = self.explained_from(hidden, batch, layer)

        logits = torch.full_like(distance, _OPEN_LOGIT, requires_grad=True)
        optimizer = torch.optim.RMSprop([logits], _LEARNING_RATE)
        for step in range(self.steps):
            # One draw for each position, whatever else is in the batch.
            random = np.random.default_rng([self.settings.seed, step])
            draw = torch.from_numpy(random.standard_normal(hidden.shape[1:], dtype=np.float32))
            with torch.enable_grad():
                gates = torch.where(is_word, logits.sigmoid(), 1.0)
                noisy = torch.lerp(mean + spread * draw.to(hidden), hidden, gates[..., None])
                drift = (self.explained_from(noisy, batch, layer) - prediction).square()
                # KL divergence of the gated state from pure noise, for each dimension.
                information = (
                    functional.softplus(logits) + ((1 - gates) ** 2 + gates**2 * distance - 1) / 2
                )
                (drift.sum() + _BETA * (information * shares[..., 0]).sum()).backward()
            optimizer.step()
            optimizer.zero_grad()
        return logits.detach()
