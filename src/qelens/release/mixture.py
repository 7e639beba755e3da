"""Word signals, weighted on dev and turned into soft labels that average a sentence's errors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from qelens.attribution.signal import sigmoid, standardised
from qelens.evaluation.metrics import is_mixed, mean_auc
from qelens.evaluation.protocols import da_below_70
from qelens.model.manifest import Strict

# Each side has one signal of its own, after those that both have.
TARGET_SIGNAL, SOURCE_SIGNAL = "mt_log_probabilities", "linked_target_word"
# Labels that are all 0 or all 1 would not say which words are worse.
_MEAN_LABEL = (0.01, 0.85)


class Signals(NamedTuple):
    source: np.ndarray  # [signals, words]
    target: np.ndarray
    links: np.ndarray  # [source words]: the target word most like each
    surprisal: np.ndarray | None  # [target words], unless the MT subwords spell another text


class Mixture(Strict):
    """One language pair's weight for each signal."""

    target: dict[str, float]
    source: dict[str, float]

    @classmethod
    def fit(cls, names: Sequence[str], signals: Sequence[Signals], dev: pd.DataFrame) -> Mixture:
        features = list(map(_target_features, signals))
        target = _fit_weights(features, dev["tags"], dev["hter"])
        source_features = [
            _source_features(row, target @ words)
            for row, words in zip(signals, features, strict=True)
        ]
        source = _fit_weights(source_features, dev["source_tags"], dev["hter"])
        return cls(
            target=dict(zip([*names, TARGET_SIGNAL], target.tolist(), strict=True)),
            source=dict(zip([*names, SOURCE_SIGNAL], source.tolist(), strict=True)),
        )

    def labels(self, signals: Signals, mean: float, sharpness: float) -> np.ndarray:
        """Soft labels for the source's words, then the target's."""
        target = list(self.target.values()) @ _target_features(signals)
        source = list(self.source.values()) @ _source_features(signals, target)
        return np.concatenate([with_mean(sharpness * side, mean) for side in (source, target)])


def error_share(hter: float, da: float) -> float:
    """What a sentence's labels average: its HTER, kept within what its DA allows.

    Post-editors change good translations for style, and some leave bad ones as they are.
    """
    return float(np.clip(np.clip(hter, 0.7 - da / 100, 1.1 - da / 100), *_MEAN_LABEL))


def with_mean(logits: np.ndarray, mean: float) -> np.ndarray:
    """sigmoid(logits + c), with c found by bisection so that the result has this mean."""
    low, high = -50.0, 50.0
    for _ in range(20):
        shift = (low + high) / 2
        labels = sigmoid(logits + shift)
        low, high = (shift, high) if labels.mean() < mean else (low, shift)
    return labels


def ablation(names: Sequence[str], signals: Sequence[Signals], dev: pd.DataFrame) -> pd.DataFrame:
    """Dev AUC of each target signal alone, of the mixture refitted without it, and of all."""
    features = list(map(_target_features, signals))
    scored = np.flatnonzero(da_below_70(dev))

    def auc(kept: np.ndarray) -> float:
        subset = [words[kept] for words in features]
        weights = _fit_weights(subset, dev["tags"], dev["hter"])
        return mean_auc(dev["tags"].iloc[scored], [weights @ subset[row] for row in scored])

    each = np.eye(len(names) + 1, dtype=bool)
    return pd.DataFrame(
        {
            "signal": [*names, TARGET_SIGNAL],
            "n": len(scored),
            "alone": map(auc, each),
            "without": map(auc, ~each),
            "all": auc(np.ones(len(each), dtype=bool)),
        }
    )


def _target_features(signals: Signals) -> np.ndarray:
    surprisal = (
        np.zeros(signals.target.shape[1]) if signals.surprisal is None else signals.surprisal
    )
    return standardised(np.vstack([signals.target, np.log(surprisal + 0.05)]))


def _source_features(signals: Signals, target_logits: np.ndarray) -> np.ndarray:
    return standardised(np.vstack([signals.source, target_logits[signals.links]]))


def _fit_weights(features: Sequence[np.ndarray], tags: pd.Series, hter: pd.Series) -> np.ndarray:
    # HTER is a column too: labels are later shifted to it, so the weights need only rank.
    rows = [
        (np.vstack([words, np.full(len(row_tags), np.log(share / (1 - share)))]).T, row_tags)
        for words, row_tags, share in zip(features, tags, hter.clip(0.03, 0.97), strict=True)
        if is_mixed(row_tags)
    ]
    inputs, outputs = (np.concatenate(part) for part in zip(*rows, strict=True))
    return LogisticRegression().fit(inputs, outputs).coef_[0, :-1].round(4)
