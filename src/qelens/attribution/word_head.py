"""A model's own word head: the score and the words from one forward pass."""

from torch import Tensor

from qelens.attribution.base import Attributor
from qelens.errors import QelensError
from qelens.model.batch import Batch


class WordHead(Attributor):
    absolute = True
    needs_gradients = False
    thread_safe = True

    def all_views(self) -> list[str]:
        return [str(self.network.depth)]

    def default_views(self) -> list[str]:
        if self.network.word_head is None:
            raise QelensError("This model has no word head. Use another method.")
        return self.all_views()

    def explain(self, batch: Batch) -> tuple[Tensor, Tensor]:
        top = self.network(batch)
        return self.network.quality(top, batch), self.network.subword_logits(top)[None]

    def subword_scores(self, batch: Batch) -> Tensor:
        return self.explain(batch)[1]
