"""The interface of an attributor."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from torch import Tensor

from qelens.errors import QelensError
from qelens.model.batch import Batch
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.model.network import to_scores
from qelens.text.subwords import Pair


class WordScores(NamedTuple):
    source: np.ndarray  # [views, words]
    target: np.ndarray


Explained = tuple[np.ndarray, WordScores]  # DA and HTER, and the words


class Attributor(ABC):
    """Scores words, higher for a likelier error, from each of several views.

    A view is a layer ("10") or a head ("10.3"). The best are chosen on dev and averaged.
    """

    views_to_choose: ClassVar[int] = 1
    default_steps: ClassVar[int] = 1
    absolute: ClassVar[bool] = False  # whether scores compare between sentences
    needs_gradients: ClassVar[bool] = True
    uses_training: ClassVar[bool] = True  # whether scores depend on what the model learned
    thread_safe: ClassVar[bool] = False  # whether several batches may run at once
    averages_members: ClassVar[bool] = False  # whether it can speak for an ensemble

    def __init__(self, model: Model, settings: AttributorSettings | None = None) -> None:
        if model.partners and not self.averages_members:
            raise QelensError("An ensemble has only word_head. For another method, use one model.")
        self.model = model
        self.network = model.network if self.needs_gradients else model.forward_network
        self.settings = settings or AttributorSettings()
        self.steps = self.settings.steps or self.default_steps
        self.views = self.settings.views or self.default_views()
        if unknown := sorted(set(self.views) - set(self.all_views())):
            raise QelensError(f"{type(self).__name__} has no layer {', '.join(unknown)} here.")

    def all_views(self) -> list[str]:
        return [str(layer) for layer in range(self.network.depth)]

    def default_views(self) -> list[str]:
        # Layer 10 of XLM-R-base, in the middle of the paper's best range.
        # Above any matcher too, whose cosines do not change as a state is scaled.
        depth, lowest = self.network.depth, self.network.separate_blocks + 1
        return [str(min(max(depth * 5 // 6, lowest), depth - 1))]

    @abstractmethod
    def subword_scores(self, batch: Batch) -> Tensor:
        """[views, pairs, subwords]. Called with gradients off."""

    def explain(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The sentence qualities, [pairs, 2], and `subword_scores`."""
        return self.network.quality(self.network(batch), batch), self.subword_scores(batch)

    def attribute(self, pairs: Sequence[Pair], progress: str | None = None) -> list[WordScores]:
        return self.model.map_batches(
            lambda batch: by_word(self.subword_scores(batch), batch),
            pairs,
            progress,
            self.thread_safe,
        )

    def score(self, pairs: Sequence[Pair], progress: str | None = None) -> list[Explained]:
        """`attribute`, with each pair's sentence scores."""

        def run(batch: Batch) -> list[Explained]:
            quality, subword_scores = self.explain(batch)
            scores = to_scores(quality).numpy()
            return list(zip(scores, by_word(subword_scores, batch), strict=True))

        return self.model.map_batches(run, pairs, progress, self.thread_safe)

    def explained(self, top: Tensor, batch: Batch) -> Tensor:
        """[pairs]: the prediction to explain. An error lowers it."""
        return self.network.quality(top, batch)[:, self.model.explained_output]


class LayerAttributor(Attributor):
    """Works on one layer at a time, rerunning only the blocks above it."""

    @abstractmethod
    def layer_scores(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        """[pairs, subwords]"""

    def subword_scores(self, batch: Batch) -> Tensor:
        scores = batch.mask.new_zeros(len(self.views), *batch.mask.shape).float()
        for position, layer, hidden in self._layers(batch):
            scores[position] = self.layer_scores(hidden, batch, layer)
        return scores

    def explained_from(self, hidden: Tensor, batch: Batch, layer: int) -> Tensor:
        top = self.network.top(hidden.to(self.model.hardware.dtype), batch, layer)
        return self.explained(top, batch)

    def _layers(self, batch: Batch) -> Iterator[tuple[int, int, Tensor]]:
        hidden, reached = self.network.layer(batch, 0), 0
        for layer, position in sorted((int(view), at) for at, view in enumerate(self.views)):
            hidden, reached = self.network.carry(hidden, batch, reached, layer), layer
            yield position, layer, hidden.float()


def by_word(subword_scores: Tensor, batch: Batch) -> list[WordScores]:
    maxima = batch.word_maxima(subword_scores.float()).cpu().numpy()
    if not np.isfinite(maxima).all():
        raise QelensError("The method gave a word a score that is not a finite number.")
    return [
        WordScores(
            maxima[:, row, : pair.source.word_count],
            maxima[:, row, pair.source.word_count : pair.word_count],
        )
        for row, pair in enumerate(batch.pairs)
    ]
