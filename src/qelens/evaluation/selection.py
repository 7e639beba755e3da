"""Choices made on dev: a method's layer or heads, and the map from its signal to a risk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.atomic import atomic_output
from qelens.errors import reading
from qelens.evaluation.metrics import corpus_metrics, mean_auc
from qelens.evaluation.stored import Stored
from qelens.model.manifest import AttributorSettings, Calibration, Strict

_LEAST_SLOPE = 0.01  # keeps a higher signal a higher risk, even when dev is too small to tell


class Choice(Strict):
    pair: str
    objective: str
    method: str
    settings: AttributorSettings
    dev_auc: float
    dev_rows: int

    @classmethod
    def read(cls, path: Path) -> Choice:
        with reading(path):
            return cls.model_validate_json(path.read_bytes())

    def write(self, path: Path) -> None:
        with atomic_output(path) as draft:
            draft.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def choose(scores: Stored, gold: pd.DataFrame, predicted_hter: pd.Series) -> Choice:
    origin = scores.origin
    assert origin.method and origin.split == "dev"
    views = best_views(origin.views, gold["tags"], scores.frame["target"], origin.views_to_choose)
    source, target = (scores.signals(side, views) for side in ("source", "target"))
    hter = predicted_hter.loc[gold.index]
    return Choice(
        pair=origin.pair,
        objective=origin.objective,
        method=origin.method,
        settings=AttributorSettings(
            views=views,
            steps=origin.steps,
            source_calibration=fit_calibration(source, hter, gold["source_tags"]),
            target_calibration=fit_calibration(target, hter, gold["tags"]),
        ),
        dev_auc=mean_auc(gold["tags"], target),
        dev_rows=len(gold),
    )


def best_views(
    views: list[str], tags: pd.Series, scores: Sequence[np.ndarray], count: int
) -> list[str]:
    by_view = corpus_metrics(tags, scores)[..., 0].mean(0)
    return [views[index] for index in np.argsort(-by_view, kind="stable")[:count]]


def fit_calibration(
    signals: Sequence[np.ndarray], hter: Sequence[float], tags: Sequence[np.ndarray]
) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    by_word = [np.concatenate(list(signals)), np.repeat(hter, [len(row) for row in signals])]
    inputs = np.column_stack(by_word).astype(float)
    fitted = LogisticRegression(alpha=0.01).fit(inputs, np.concatenate(list(tags)))
    (signal, sentence), (bias,) = fitted.coef_[0].round(4), fitted.intercept_.round(4)
    return Calibration(signal=max(signal, _LEAST_SLOPE), hter=sentence, bias=bias)
