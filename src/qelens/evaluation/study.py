"""A finished run of the paper's study, read from its stored scores."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.corpus.frequencies import count_words, read_counts
from qelens.corpus.tables import MLQE_PE, read_table
from qelens.errors import QelensError
from qelens.evaluation import by_layer
from qelens.evaluation.comparison import REFERENCE, ByMethod, Setting, by_setting
from qelens.evaluation.stored import Stored

TOY = "toy"
SIDES = {"source": "source", "target": "translation"}  # and their columns

Scored = tuple[Stored, pd.DataFrame]  # scores, and their corpus rows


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
        for stored in self.results:
            if ((o := stored.origin).dataset, o.pair, o.objective, o.split, o.method) == wanted:
                return stored
        raise QelensError(f"The report needs {method} on {pair}. Add it to paper.methods.")

    @cached_property
    def at_layers(self) -> dict[str, Scored]:
        """For each pair and the toy task, the test scores at every layer."""
        return {
            pair: (scores, scores.gold(self.toy_data if pair == TOY else self.data))
            for pair, scores in self.layers.items()
        }

    @cached_property
    def dev_layers(self) -> dict[str, Scored]:
        found = {pair: self.of_da_model(pair, "dev", REFERENCE) for pair in self.pairs}
        return {pair: (scores, scores.gold(self.data)) for pair, scores in found.items()}

    def layer_aucs(self, pair: str) -> tuple[np.ndarray, np.ndarray]:
        """Dev's mean AUC at each layer, and test's for each row and layer."""
        on_dev = by_layer.auc_by_layer(*self.dev_layers[pair])
        return on_dev.mean(0), by_layer.auc_by_layer(*self.at_layers[pair])

    def mixture(self, pair: str) -> tuple[np.ndarray, np.ndarray]:
        """The layers' weights from dev, and each test row's AUC with them."""
        weights = by_layer.layer_weights(*self.dev_layers[pair])
        return weights, by_layer.mixture_auc(weights, *self.at_layers[pair])

    @cached_property
    def top_frequencies(self) -> dict[tuple[str, str], dict[str, np.ndarray]]:
        """By pair and side: [rows, layers] for the top and bottom quartile of predicted quality."""
        return {key: self._top_frequencies(*key) for key in product(self.pairs, SIDES)}

    def _top_frequencies(self, pair: str, side: str) -> dict[str, np.ndarray]:
        scores, gold = self.at_layers[pair]
        counts, predicted = (
            self._counts(pair, side),
            self.of_da_model(pair, "test", None).frame["da"],
        )
        found = by_layer.top_word_frequencies(scores.frame[side], gold[SIDES[side]], counts)
        low, high = predicted.quantile([0.25, 0.75])
        sampled: pd.Series = predicted[scores.frame.index]
        return {"high": found[sampled >= high], "low": found[sampled <= low]}

    def _counts(self, pair: str, side: str) -> Counter[str]:
        language = dict(zip(SIDES, pair.split("-"), strict=True))[side]
        if language in self.frequencies:
            return read_counts(self.frequencies[language])
        train = read_table(self.data, pair, "train")
        return count_words(train["source" if side == "source" else "post_edit"])
