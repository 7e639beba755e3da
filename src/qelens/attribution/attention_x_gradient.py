"""The attention that a subword receives from one head, times the norm of its value's gradient."""

import torch
from torch import Tensor

from qelens.attribution.attention import received
from qelens.attribution.base import Attributor
from qelens.model.batch import Batch
from qelens.model.encoder import AttentionTrace


class AttentionTimesGradient(Attributor):
    views_to_choose = 5
    thread_safe = True

    def all_views(self) -> list[str]:
        return self._heads_of(super().all_views())

    def default_views(self) -> list[str]:
        return self._heads_of(super().default_views())

    def subword_scores(self, batch: Batch) -> Tensor:
        return self.top_and_scores(batch)[1]

    def explain(self, batch: Batch) -> tuple[Tensor, Tensor]:
        top, scores = self.top_and_scores(batch)
        return self.network.quality(top, batch), scores

    def top_and_scores(self, batch: Batch) -> tuple[Tensor, Tensor]:
        heads = [tuple(map(int, view.split("."))) for view in self.views]
        lowest = min(block for block, _ in heads)
        hidden = self.network.layer(batch, lowest).requires_grad_()
        traces: list[AttentionTrace] = []
        with torch.enable_grad():
            top = self.network.top(hidden, batch, lowest, traces)
            values = [trace.values for trace in traces]
            gradients = torch.autograd.grad(self.explained(top, batch).sum(), values)
        by_block = [
            received(trace, batch) * gradient.float().norm(dim=-1)
            for trace, gradient in zip(traces, gradients, strict=True)
        ]
        scores = torch.stack([by_block[block - lowest][:, head] for block, head in heads])
        return top.detach(), scores

    def _heads_of(self, blocks: list[str]) -> list[str]:
        return [f"{block}.{head}" for block in blocks for head in range(self.network.encoder.heads)]
