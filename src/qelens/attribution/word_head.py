"""A model's own word head: the score and the words from one forward pass."""

import torch
from torch import Tensor

from qelens.attribution.base import Attributor
from qelens.errors import QelensError
from qelens.model.batch import Batch
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model


class WordHead(Attributor):
    absolute = True
    needs_gradients = False
    thread_safe = True
    averages_members = True

    def __init__(self, model: Model, settings: AttributorSettings | None = None) -> None:
        super().__init__(model, settings)
        self._networks = [self.network, *(WordHead(other).network for other in model.partners)]

    def all_views(self) -> list[str]:
        return [str(self.network.depth)]

    def default_views(self) -> list[str]:
        if self.network.word_head is None:
            raise QelensError("This model has no word head. Use another method.")
        return self.all_views()

    def explain(self, batch: Batch) -> tuple[Tensor, Tensor]:
        qualities, logits = [], []
        for network in self._networks:
            top = network(batch)
            qualities.append(network.quality(top, batch))
            logits.append(network.subword_logits(top))
        return torch.stack(qualities).mean(0), torch.stack(logits).mean(0, keepdim=True)

    def subword_scores(self, batch: Batch) -> Tensor:
        return self.explain(batch)[1]
