"""The word signals that are mixed into labels for the student. None learned from word tags."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from qelens.attribution.attention_x_gradient import AttentionTimesGradient
from qelens.attribution.base import by_word
from qelens.attribution.signal import word_signal
from qelens.attribution.similarity import Similarity, at_positions, cosines
from qelens.model.batch import Batch
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.text.subwords import Pair

MODEL_SIGNALS = ("word_head", "attention_x_gradient", "similarity")


class Signals(NamedTuple):
    source: np.ndarray  # [MODEL_SIGNALS, words]
    target: np.ndarray
    links: np.ndarray  # [source words]: the target word most like each


def teacher_signals(
    teacher: Model, heads: list[str], pairs: Sequence[Pair], progress: str
) -> list[Signals]:
    """The teacher's two signals share one pass, and the pretrained encoder takes another."""
    attention = AttentionTimesGradient(teacher, AttributorSettings(views=heads))

    def side(scores: np.ndarray) -> np.ndarray:
        return np.stack([scores[0], word_signal(scores[2:], absolute=False), scores[1]])

    def run(batch: Batch) -> list[Signals]:
        top, by_head = attention.top_and_scores(batch)
        matrix = _cosines(teacher, batch)
        distance = at_positions(1 - matrix.amax(2), 1 - matrix.amax(1), batch)
        stacked = torch.cat([teacher.network.subword_logits(top)[None], distance[None], by_head])
        return [
            Signals(side(words.source), side(words.target), _word_cosines(subwords, pair).argmax(1))
            for words, subwords, pair in zip(
                by_word(stacked, batch), matrix.cpu().numpy(), batch.pairs, strict=True
            )
        ]

    return teacher.map_batches(run, pairs, progress)


def word_similarities(model: Model, pairs: Sequence[Pair]) -> list[np.ndarray]:
    """Each pair's [source words, target words] cosines, for aligning them."""
    return model.map_batches(
        lambda batch: list(map(_word_cosines, _cosines(model, batch).cpu().numpy(), batch.pairs)),
        pairs,
        "Aligning words",
    )


def _cosines(model: Model, batch: Batch) -> torch.Tensor:
    (layer,) = Similarity(model).views
    return next(cosines(model.pretrained_encoder, batch, [int(layer)]))[1]


def _word_cosines(subword_cosines: np.ndarray, pair: Pair) -> np.ndarray:
    matrix = subword_cosines[: len(pair.source.ids), : len(pair.target.ids)]
    for axis, side in enumerate((pair.source, pair.target)):
        starts = np.searchsorted(side.words, np.arange(side.word_count))
        matrix = np.maximum.reduceat(matrix, starts, axis)
    return matrix
