"""One pair's attributions over subwords and layers, as in the paper's Figure 4."""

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
    from qelens.model.model import Model


class Side(BaseModel):
    name: str
    text: str
    subwords: list[str]
    scores: dict[str, list[float]]  # by view, from −1 to 1


class Heatmap(BaseModel):
    method: str
    score: float
    sides: list[Side]

    @classmethod
    def of(cls, model: Model, source: str, translation: str, method: str) -> Heatmap:
        kind, vocabulary = attributor_class(method), model.vocabulary
        attributor = kind(model, AttributorSettings(views=kind(model).all_views()))
        pair = Pair(*map(vocabulary.encode, split_segment(Segment(source, translation))))
        if not (pair.source.word_count and pair.target.word_count):
            raise QelensError("The source and the translation each need a word.")
        if len(pair) > (window := attributor.network.encoder.window):
            raise QelensError(f"The pair has {len(pair):,} subwords, and the limit is {window}.")
        (scores,) = model.map_batches(
            lambda batch: [attributor.subword_scores(batch)[:, 0].float().cpu().numpy()], [pair]
        )
        sources = len(pair.source.ids)
        scores = np.delete(scores, [0, sources + 1, sources + 2, len(pair) - 1], axis=1)
        scores = (scores / np.abs(scores).max(1, keepdims=True).clip(min=1e-20)).round(3)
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
        return cls(method=method, score=model.scores([pair])[0, 0], sides=sides)

    @property
    def legend(self) -> str:
        return (
            f"The model's score is {self.score:.0f}, before any rule. Each row has one layer's "
            f"attributions by {self.method}, as a percentage of its largest. Positive and orange "
            "marks a likelier error; negative and blue, the opposite."
        )

    def page(self) -> str:
        return templates().get_template("explanation.html").render(heatmap=self)
