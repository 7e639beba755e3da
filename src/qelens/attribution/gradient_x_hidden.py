"""The gradient times the hidden state: integrated gradients' first-order relative."""

import torch
from torch import Tensor

from qelens.attribution.base import Attributor
from qelens.model.batch import Batch


class GradientTimesHidden(Attributor):
    thread_safe = True

    def subword_scores(self, batch: Batch) -> Tensor:
        layers = [int(view) for view in self.views]
        states = {min(layers): self.network.layer(batch, min(layers)).requires_grad_()}
        with torch.enable_grad():
            for layer in range(min(layers), max(layers)):
                states[layer + 1] = self.network.carry(states[layer], batch, layer, layer + 1)
            top = self.network.top(states[max(layers)], batch, max(layers))
            chosen = [states[layer] for layer in layers]
            gradients = torch.autograd.grad(self.explained(top, batch).sum(), chosen)
        return -(torch.stack(gradients).float() * torch.stack(chosen)).sum(-1)
