"""Word translation probabilities from clean sentence pairs: IBM Model 1 (Brown et al., 1993)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

_STEM = 5  # characters; a few thousand sentences are too few to learn each inflection from
_ITERATIONS = 5
_SMOOTHING = 0.5  # keeps a rare word from claiming all of its sentence


class Lexicon:
    def __init__(self, givens: Sequence[str], translations: Sequence[str]) -> None:
        self._counts = Counter(word for text in translations for word in text.lower().split())
        stems = {word[:_STEM] for text in (*givens, *translations) for word in text.lower().split()}
        self._ids = {stem: id_ for id_, stem in enumerate(["", *sorted(stems)])}
        self._size = len(self._ids) + 1  # the last id is for an unknown word

        tables = list(map(self._word_pairs, givens, translations, strict=True))
        self._keys, entry = np.unique(np.concatenate(tables, axis=None), return_inverse=True)
        widths = np.concatenate([np.full(len(table), table.shape[1]) for table in tables])
        token, given = np.repeat(np.arange(len(widths)), widths), self._keys // self._size
        self._probabilities = np.ones(len(self._keys))
        for _ in range(_ITERATIONS):
            shares = self._probabilities[entry]
            counts = np.bincount(entry, shares / np.bincount(token, shares)[token])
            self._probabilities = counts / (np.bincount(given, counts) + _SMOOTHING)[given]

    def best_probabilities(self, given: str, translation: str) -> np.ndarray:
        """For each word of `translation`, its highest probability from any word of `given`."""
        wanted = self._word_pairs(given, translation)
        found = np.searchsorted(self._keys, wanted).clip(max=len(self._keys) - 1)
        return (self._probabilities[found] * (self._keys[found] == wanted)).max(1)

    def counts(self, translation: str) -> np.ndarray:
        return np.array([self._counts[word] for word in translation.lower().split()])

    def _word_pairs(self, given: str, translation: str) -> np.ndarray:
        """[translation's words, 1 + given words]; a word may also come from none."""
        first, second = (
            [self._ids.get(word[:_STEM], self._size - 1) for word in text.lower().split()]
            for text in (given, translation)
        )
        return np.array([0, *first]) * self._size + np.array(second)[:, None]
