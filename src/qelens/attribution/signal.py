"""From an attributor's raw scores to one signal, and from that to a risk."""

import numpy as np

from qelens.model.manifest import Calibration


def standardised(scores: np.ndarray) -> np.ndarray:
    """Zero mean and unit spread over the last axis, which holds one sentence's words."""
    if not scores.size:
        return scores
    # Equal scores must give exact zeros, which the rounding of their mean would not.
    shifted = scores - scores[..., :1]
    centred = shifted - shifted.mean(-1, keepdims=True)
    return centred / np.maximum(centred.std(-1, keepdims=True), 1e-20)


def word_signal(scores: np.ndarray, absolute: bool) -> np.ndarray:
    """[views, words] to [words]. Attributions only rank words within their sentence."""
    return (scores if absolute else standardised(scores)).mean(0)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def risks(signal: np.ndarray, hter: float, calibration: Calibration) -> np.ndarray:
    return sigmoid(calibration.signal * signal + calibration.hter * hter + calibration.bias)
