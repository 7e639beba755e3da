"""Comprehensiveness and sufficiency (DeYoung et al., 2020), for a predicted score."""

from collections.abc import Sequence

import numpy as np

from qelens.model.model import Model
from qelens.model.network import DA
from qelens.text.subwords import Pair

SHARES = (0.1, 0.2, 0.5)  # of the translation's words, taken as the rationale
MEASURES = ("comprehensiveness", "sufficiency")


def faithfulness(model: Model, pairs: Sequence[Pair], scores: Sequence[np.ndarray]) -> np.ndarray:
    """[pairs, MEASURES]: how far DA moves without the top target words, and with them alone."""
    variants = []
    for pair, words in zip(pairs, scores, strict=True):
        ranks = np.argsort(np.argsort(-words, kind="stable"))
        source = [True] * pair.source.word_count
        variants.append(pair)
        for share in SHARES:
            is_top = ranks < max(1, round(share * len(words)))
            variants += [pair.keeping(source + kept.tolist()) for kept in (~is_top, is_top)]
    predicted = model.scores(variants)[:, DA].reshape(len(pairs), -1)
    moved = np.abs(predicted[:, 1:] - predicted[:, :1])
    return moved.reshape(len(pairs), len(SHARES), len(MEASURES)).mean(1)
