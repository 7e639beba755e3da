"""The attention that each subword receives in a block, averaged over heads."""

import torch
from torch import Tensor

from qelens.attribution.base import Attributor
from qelens.model.batch import Batch
from qelens.model.encoder import AttentionTrace


def received(trace: AttentionTrace, batch: Batch) -> Tensor:
    """[pairs, heads, subwords], as a mean over the queries that are not padding."""
    queries = batch.mask[:, : trace.weights.shape[2]].float()
    shares = queries / queries.sum(-1, keepdim=True)
    return torch.einsum("phqs,pq->phs", trace.weights.float(), shares)


class Attention(Attributor):
    thread_safe = True

    def subword_scores(self, batch: Batch) -> Tensor:
        traces: list[AttentionTrace] = []
        self.network.top(self.network.layer(batch, 0), batch, 0, traces)
        return torch.stack([received(traces[int(view)], batch).mean(1) for view in self.views])
