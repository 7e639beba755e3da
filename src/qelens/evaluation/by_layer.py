"""What attributions at every layer show: who gets them, how frequent they are, and a mixture."""

from collections import Counter

import numpy as np
import pandas as pd

from qelens.attribution.signal import standardised
from qelens.evaluation.metrics import corpus_metrics, is_mixed
from qelens.evaluation.stored import Stored

KINDS = ("source", "OK", "BAD")


def late_layers(layers: int) -> slice:
    """The top quarter: 9–11 of XLM-R-base's 12."""
    return slice(layers * 3 // 4, layers)


def attribution_by_kind(scores: Stored, gold: pd.DataFrame) -> np.ndarray:
    """[rows with errors, KINDS, layers]: mean scores, in units of the pair's mean magnitude."""
    rows = []
    for row, tags in zip(scores.frame.itertuples(), gold["tags"], strict=True):
        if is_mixed(tags):
            unit = np.abs(np.hstack([row.source, row.target])).mean(1).clip(min=1e-20)
            kinds = (row.source, row.target[:, tags == 0], row.target[:, tags == 1])
            rows.append([words.mean(1) / unit for words in kinds])
    return np.array(rows)


def source_shares(scores: Stored, gold: pd.DataFrame) -> np.ndarray:
    """[rows with errors, layers]: the source's share of all words' magnitudes."""
    rows = scores.frame[gold["tags"].map(is_mixed).astype(bool)]
    source, target = (np.array([abs(words).sum(1) for words in rows[side]]) for side in rows)
    return source / (source + target).clip(min=1e-20)


def top_word_frequencies(scores: pd.Series, sentences: pd.Series, counts: Counter) -> np.ndarray:
    """[rows, layers]: log10 of 1 + occurrences in a million, for the most attributed word."""
    per_million = 1e6 / counts.total()
    top_counts = [
        [counts[sentence.lower().split()[word]] for word in words.argmax(1)]
        for words, sentence in zip(scores, sentences, strict=True)
    ]
    return np.log10(1 + np.array(top_counts) * per_million)


def auc_by_layer(scores: Stored, gold: pd.DataFrame) -> np.ndarray:
    """[rows with errors, layers]"""
    return corpus_metrics(gold["tags"], scores.frame["target"])[..., 0]


def layer_weights(dev: Stored, gold: pd.DataFrame) -> np.ndarray:
    """A weight for each layer's standardised scores, from a logistic regression on dev tags."""
    from sklearn.linear_model import LogisticRegression

    words = np.hstack([standardised(scores) for scores in dev.frame["target"]]).T
    return LogisticRegression(alpha=10).fit(words, np.concatenate(gold["tags"].to_list())).coef_[0]


def mixture_auc(weights: np.ndarray, scores: Stored, gold: pd.DataFrame) -> np.ndarray:
    """[rows with errors]"""
    mixed = [weights @ standardised(words) for words in scores.frame["target"]]
    return corpus_metrics(gold["tags"], mixed)[:, 0]
