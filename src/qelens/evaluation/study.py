"""A finished run of the paper's study, read from its stored scores."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.corpus.frequencies import count_words, read_counts
from qelens.corpus.tables import MLQE_PE, read_table
from qelens.evaluation import by_layer
from qelens.evaluation.comparison import REFERENCE, ByMethod, Setting, by_setting
from qelens.evaluation.stored import Stored

TOY = "toy"
SIDES = {"source": "source", "target": "translation"}  # and their columns


@dataclass
class Study:
    data: Path
    toy_data: Path
    results: list[Stored]  # what the benchmark reads
    layers: dict[str, Stored]  # the reference method at every layer, on a sample of each test set
    frequencies: dict[str, Path]  # by language

    @property
    def pairs(self) -> list[str]:
        return [pair for pair in self.layers if pair != TOY]

    @cached_property
    def settings(self) -> dict[Setting, ByMethod]:
        return by_setting(self.data, self.results)

    def of_da_model(self, pair: str, split: str, method: str | None) -> Stored:
        wanted = (MLQE_PE, pair, "da", split, method)
        return next(
            stored
            for stored in self.results
            if ((o := stored.origin).dataset, o.pair, o.objective, o.split, o.method) == wanted
        )

    def at_layers(self, pair: str) -> tuple[Stored, pd.DataFrame]:
        """The scores at every layer, with their rows."""
        scores = self.layers[pair]
        return scores, scores.gold(self.toy_data if pair == TOY else self.data)

    def layer_aucs(self, pair: str) -> tuple[np.ndarray, np.ndarray]:
        """Dev's mean AUC at each layer, and test's for each row and layer."""
        dev, test = self.of_da_model(pair, "dev", REFERENCE), self.layers[pair]
        on_dev, on_test = (by_layer.auc_by_layer(s, s.gold(self.data)) for s in (dev, test))
        return on_dev.mean(0), on_test

    def mixture(self, pair: str) -> tuple[np.ndarray, np.ndarray]:
        """The layers' weights from dev, and each test row's AUC with them."""
        dev, test = self.of_da_model(pair, "dev", REFERENCE), self.layers[pair]
        weights = by_layer.layer_weights(dev, dev.gold(self.data))
        return weights, by_layer.mixture_auc(weights, test, test.gold(self.data))

    def top_frequencies(self, pair: str, side: str) -> dict[str, np.ndarray]:
        """[rows, layers] for the top and the bottom quartile of predicted quality."""
        scores, predicted = self.layers[pair], self.of_da_model(pair, "test", None).frame["da"]
        sentences = scores.gold(self.data)[SIDES[side]]
        found = by_layer.top_word_frequencies(
            scores.frame[side], sentences, self._counts(pair, side)
        )
        low, high = predicted.quantile([0.25, 0.75])
        sampled: pd.Series = predicted[scores.frame.index]
        return {"high": found[sampled >= high], "low": found[sampled <= low]}

    def _counts(self, pair: str, side: str) -> Counter[str]:
        language = dict(zip(SIDES, pair.split("-"), strict=True))[side]
        if language in self.frequencies:
            return read_counts(self.frequencies[language])
        train = read_table(self.data, pair, "train")
        return count_words(train["source" if side == "source" else "post_edit"])
