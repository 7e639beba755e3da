"""Word signals, weighted on dev and turned into soft labels that average a sentence's HTER."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from qelens.attribution.signal import sigmoid, standardised
from qelens.evaluation.metrics import is_mixed, mean_auc
from qelens.evaluation.protocols import da_below_70
from qelens.model.manifest import Strict
from qelens.release.signals import MODEL_SIGNALS, Signals

TARGET_SIGNALS = (*MODEL_SIGNALS, "mt_log_probabilities", "neighbours")
SOURCE_SIGNALS = (*MODEL_SIGNALS, "linked_target_word", "neighbours")
# Labels that are all 0 or all 1 would not say which words are worse.
_MEAN_LABEL = (0.01, 0.85)


class Mixture(Strict):
    """One language pair's weights, in the order of TARGET_SIGNALS and SOURCE_SIGNALS."""

    target: list[float]
    source: list[float]

    @classmethod
    def fit(cls, signals: Sequence[Signals], dev: pd.DataFrame) -> "Mixture":
        features = list(map(_target_features, signals, dev["surprisal_sum"]))
        target = _fit_weights(features, dev["tags"], dev["hter"])
        source_features = [
            _source_features(row, target @ words)
            for row, words in zip(signals, features, strict=True)
        ]
        source = _fit_weights(source_features, dev["source_tags"], dev["hter"])
        return cls(target=target.tolist(), source=source.tolist())

    def labels(
        self, signals: Signals, surprisal: np.ndarray | None, mean: float, sharpness: float
    ) -> np.ndarray:
        """Soft labels for the source's words, then the target's."""
        target = self.target @ _target_features(signals, surprisal)
        source = self.source @ _source_features(signals, target)
        return np.concatenate([with_mean(sharpness * side, mean) for side in (source, target)])


def error_share(hter: float, da: float) -> float:
    """What a sentence's labels average: its HTER, unless DA says that the edits were for style."""
    return float(np.clip(min(hter, 1.1 - da / 100), *_MEAN_LABEL))


def with_mean(logits: np.ndarray, mean: float) -> np.ndarray:
    """sigmoid(logits + c), with c found by bisection so that the result has this mean."""
    low, high = -50.0, 50.0
    for _ in range(20):
        shift = (low + high) / 2
        labels = sigmoid(logits + shift)
        low, high = (shift, high) if labels.mean() < mean else (low, shift)
    return labels


def ablation(signals: Sequence[Signals], dev: pd.DataFrame) -> list[dict[str, object]]:
    """Dev AUC of each target signal alone, of the mixture refitted without it, and of all."""
    features = list(map(_target_features, signals, dev["surprisal_sum"]))
    scored = np.flatnonzero(da_below_70(dev))

    def auc(kept: list[str]) -> float:
        rows = [TARGET_SIGNALS.index(name) for name in kept if name != "neighbours"]
        subset = [
            _with_neighbours(words[rows]) if "neighbours" in kept and rows else words[rows or [-1]]
            for words in features
        ]
        weights = _fit_weights(subset, dev["tags"], dev["hter"])
        return mean_auc(dev["tags"].iloc[scored], [weights @ subset[row] for row in scored])

    everything = auc(list(TARGET_SIGNALS))
    return [
        {
            "signal": name,
            "n": len(scored),
            "alone": auc([name]),
            "without": auc([other for other in TARGET_SIGNALS if other != name]),
            "all": everything,
        }
        for name in TARGET_SIGNALS
    ]


def _target_features(signals: Signals, surprisal: np.ndarray | None) -> np.ndarray:
    # A row whose MT subwords could not be aligned does without them.
    logged = np.zeros(signals.target.shape[1]) if surprisal is None else np.log(surprisal + 0.05)
    return _with_neighbours(standardised(np.vstack([signals.target, logged])))


def _source_features(signals: Signals, target_logits: np.ndarray) -> np.ndarray:
    return _with_neighbours(standardised(np.vstack([signals.source, target_logits[signals.links]])))


def _with_neighbours(features: np.ndarray) -> np.ndarray:
    """Errors come in runs, so add the mean signal of the words on either side."""
    edged = np.pad(features.mean(0), 1, mode="reflect")
    return np.vstack([features, (edged[:-2] + edged[2:]) / 2])


def _fit_weights(features: Sequence[np.ndarray], tags: pd.Series, hter: pd.Series) -> np.ndarray:
    # HTER is a column too: labels are later shifted to it, so the weights need only rank.
    rows = [
        (np.vstack([words, np.full(len(row_tags), np.log(share / (1 - share)))]).T, row_tags)
        for words, row_tags, share in zip(features, tags, hter.clip(0.03, 0.97), strict=True)
        if is_mixed(row_tags)
    ]
    inputs, outputs = (np.concatenate(part) for part in zip(*rows, strict=True))
    return LogisticRegression().fit(inputs, outputs).coef_[0, :-1].round(4)
