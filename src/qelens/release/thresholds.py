"""The risks at which a word becomes a minor and a major span, chosen on dev."""

from collections.abc import Sequence

import numpy as np

from qelens.model.manifest import Thresholds

BAD_DA = 40  # a translation below this should have a major span
_CANDIDATES = np.arange(0.05, 1, 0.01).round(2)
_CLEAN_WITHOUT_SPAN = 0.6


def matthews(flagged: np.ndarray, is_bad: np.ndarray) -> float:
    """The Matthews correlation, which for two binary variables is Pearson's."""
    return float(np.corrcoef(flagged, is_bad)[0, 1]) if flagged.std() and is_bad.std() else 0.0


def choose_thresholds(
    risks: np.ndarray,
    tags: np.ndarray,
    clean_peaks: Sequence[Sequence[float]],
    bad_peaks: Sequence[float],
) -> Thresholds:
    """The peaks are the highest risk in each pair's clean translations, and in each with DA < 40.

    Minor has the best word MCC among thresholds that leave most clean translations alone, in the
    median pair: some pairs' post-edits are far from clean.
    Major errs as seldom on the clean ones as on the bad ones.
    """
    by_pair = [(np.array(peaks)[:, None] < _CANDIDATES).mean(0) for peaks in clean_peaks]
    usual_passes, clean_passes = np.median(by_pair, 0), np.mean(by_pair, 0)
    bad_caught = (np.array(bad_peaks)[:, None] >= _CANDIDATES).mean(0)
    correlations = np.array([matthews(risks >= threshold, tags) for threshold in _CANDIDATES])
    minor = np.where(usual_passes >= _CLEAN_WITHOUT_SPAN, correlations, usual_passes - 2).argmax()
    major = np.minimum(clean_passes, bad_caught).argmax()
    return Thresholds(minor=_CANDIDATES[min(minor, major)], major=_CANDIDATES[major])
