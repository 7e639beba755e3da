"""The risks at which a word becomes a minor and a major span, chosen on dev."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from qelens.model.manifest import Thresholds

BAD_DA = 40  # a translation below this should have a major span
_CANDIDATES = np.arange(0.05, 1, 0.01).round(2)
_CLEAN_WITHOUT_SPAN = 0.6
# On dev, a steeper one catches no more bad translations, and fewer wrong words.
_MAJOR_SLOPE = 0.008


def matthews(flagged: np.ndarray, is_bad: np.ndarray) -> float:
    """The Matthews correlation, which for two binary variables is Pearson's."""
    return float(np.corrcoef(flagged, is_bad)[0, 1]) if flagged.std() and is_bad.std() else 0.0


def choose_thresholds(
    risks: np.ndarray, tags: np.ndarray, clean: Sequence[np.ndarray], bad: np.ndarray
) -> Thresholds:
    """`clean` has each pair's clean translations, and `bad` those with DA < 40.

    Each is [sentences, 2]: the highest risk and the score.
    Minor has the best word MCC among thresholds that leave most clean translations alone, in the
    median pair: some pairs' post-edits are far from clean.
    Major errs as seldom on the clean ones as on the bad ones.
    """
    usual_passes = np.median([(rows[:, :1] < _CANDIDATES).mean(0) for rows in clean], 0)
    correlations = np.array([matthews(risks >= threshold, tags) for threshold in _CANDIDATES])
    merits = np.where(usual_passes >= _CLEAN_WITHOUT_SPAN, correlations, usual_passes - 2)
    minor = _CANDIDATES[merits.argmax()]

    def flagged(rows: np.ndarray, thresholds: Thresholds) -> float:
        return fmean(
            peak >= max(thresholds.minor, thresholds.major_at(score)) for peak, score in rows
        )

    def merit(thresholds: Thresholds) -> float:
        return min(1 - fmean(flagged(rows, thresholds) for rows in clean), flagged(bad, thresholds))

    options = (
        Thresholds(minor=min(minor, major), major=major, major_slope=_MAJOR_SLOPE)
        for major in _CANDIDATES
    )
    return max(options, key=merit)
