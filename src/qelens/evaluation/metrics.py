"""Word-level metrics, computed for each sentence and averaged.

Tied words are treated as a group: a metric is its mean over every order of the group, or for
average precision scikit-learn's value. No position gains from a tie.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

METRICS = ("auc", "ap", "acc_at_1", "recall_at_k")
_RESAMPLES = 1000


def is_mixed(tags: ArrayLike) -> bool:
    """The metrics are defined only for a sentence with both OK and BAD words."""
    return bool(np.any(tags) and not np.all(tags))


def sentence_metrics(tags: ArrayLike, scores: ArrayLike) -> np.ndarray:
    """One sentence's METRICS. `scores` is [words], or [views, words] to give [views, 4]."""
    is_bad, scores = np.asarray(tags, dtype=bool), np.asarray(scores)
    bad_count, ok_count = is_bad.sum(), (~is_bad).sum()
    # [..., bad words, words]: how every word compares with each bad one.
    above = scores[..., None, :] > scores[..., is_bad, None]
    tied = scores[..., None, :] == scores[..., is_bad, None]
    above_count, tied_count = above.sum(-1), tied.sum(-1)

    def share_in_top(k: int) -> np.ndarray:
        return np.clip((k - above_count) / tied_count, 0, 1).sum(-1) / k

    ok_above = above[..., ~is_bad].sum(-1) + tied[..., ~is_bad].sum(-1) / 2
    precision = (above | tied)[..., is_bad].sum(-1) / (above_count + tied_count)
    auc = 1 - ok_above.mean(-1) / ok_count
    return np.stack([auc, precision.mean(-1), share_in_top(1), share_in_top(bad_count)], axis=-1)


def corpus_metrics(tags: Iterable[ArrayLike], scores: Iterable[ArrayLike]) -> np.ndarray:
    """[sentences, ..., 4], leaving out sentences that are all OK or all BAD."""
    sentences = zip(tags, scores, strict=True)
    return np.array([sentence_metrics(*pair) for pair in sentences if is_mixed(pair[0])])


def mean_auc(tags: Iterable[ArrayLike], scores: Iterable[ArrayLike]) -> float:
    return float(corpus_metrics(tags, scores)[:, 0].mean())


def bootstrap_interval(values: np.ndarray) -> np.ndarray:
    """[2, ...]: the 95% interval of the mean over the first axis. Seeded, so it repeats."""
    return percentile_interval(bootstrap_means(values))


def bootstrap_means(values: np.ndarray, seed: int = 0) -> np.ndarray:
    count = len(values)
    draws = np.random.default_rng(seed).multinomial(count, [1 / count] * count, size=_RESAMPLES)
    return draws @ values / count


def percentile_interval(resampled: np.ndarray) -> np.ndarray:
    return np.percentile(resampled, [2.5, 97.5], axis=0)


def pearson(first: Sequence[float] | np.ndarray, second: Sequence[float] | np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1])
