"""One pair's attributions over subwords and layers, as in the paper's Figure 4."""

from functools import partial
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel

from qelens.attribution import attributor_class
from qelens.errors import QelensError
from qelens.model.manifest import AttributorSettings
from qelens.records import Segment
from qelens.reports.templating import templates
from qelens.text.subwords import Pair
from qelens.text.words import split_segment

if TYPE_CHECKING:
    from qelens.attribution.base import Attributor
    from qelens.model.batch import Batch
    from qelens.model.model import Model

_TOLERANCE = 0.25  # of a row's largest attribution


class Side(BaseModel):
    name: str
    text: str
    subwords: list[str]
    scores: dict[str, list[float]]  # by view, from −1 to 1


class Heatmap(BaseModel):
    method: str
    score: float
    sides: list[Side]
    unsettled: list[str] = []  # views at which the integral has not converged

    @classmethod
    def of(cls, model: Model, source: str, translation: str, method: str) -> Heatmap:
        kind, vocabulary = attributor_class(method), model.vocabulary
        attributor = kind(model, AttributorSettings(views=kind(model).all_views()))
        pair = Pair(*map(vocabulary.encode, split_segment(Segment(source, translation))))
        if not (pair.source.word_count and pair.target.word_count):
            raise QelensError("The source and the translation each need a word.")
        if len(pair) > (window := attributor.network.encoder.window):
            raise QelensError(f"The pair has {len(pair):,} subwords, and the limit is {window}.")
        ((scores, shortfalls),) = model.map_batches(partial(_attribute, attributor), [pair])
        sources = len(pair.source.ids)
        scores = np.delete(scores, [0, sources + 1, sources + 2, len(pair) - 1], axis=1)
        largest = np.abs(scores).max(1).clip(min=1e-20)
        scores = (scores / largest[:, None]).round(3)
        unsettled = list(compress(attributor.views, shortfalls > _TOLERANCE * largest))
        sides = [
            Side(
                name=name,
                text=text,
                subwords=vocabulary.spell(subwords.ids),
                scores=dict(zip(attributor.views, part.tolist(), strict=True)),
            )
            for name, text, subwords, part in (
                ("Source", source, pair.source, scores[:, :sources]),
                ("Translation", translation, pair.target, scores[:, sources:]),
            )
        ]
        return cls(
            method=method, score=model.scores([pair])[0, 0], sides=sides, unsettled=unsettled
        )

    @property
    def legend(self) -> str:
        return (
            f"Read as one sentence and before any rule, the pair scores {self.score:.0f}. Each row "
            f"has one layer's attributions by {self.method}, as a percentage of its largest. "
            "Positive and orange marks a likelier error; negative and blue, the opposite."
        ) + bool(self.unsettled) * (
            " A faint row with a star does not add up to the change in the score: the integral "
            "has not converged there, so do not rely on it."
        )

    def page(self) -> str:
        return templates().get_template("explanation.html").render(heatmap=self)


def _attribute(attributor: Attributor, batch: Batch) -> list[tuple[np.ndarray, np.ndarray]]:
    """Of the batch's one pair: scores, [views, subwords], and each view's shortfall."""
    from qelens.attribution.integrated_gradients import IntegratedGradients  # and so torch

    scores = attributor.subword_scores(batch).float()
    shortfalls = scores.new_zeros(scores.shape[:2])
    if isinstance(attributor, IntegratedGradients):
        shortfalls = attributor.shortfall(scores, batch)
    return [(scores[:, 0].cpu().double().numpy(), shortfalls[:, 0].cpu().numpy())]
