"""The benchmark's tables, from stored scores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.corpus.tables import EVAL4NLP
from qelens.evaluation.metrics import METRICS, bootstrap_interval, corpus_metrics, is_mixed, pearson
from qelens.evaluation.protocols import protocols_for
from qelens.evaluation.stored import Stored


def word_table(data: Path, results: Sequence[Stored]) -> pd.DataFrame:
    """A row for each method and protocol, on test."""
    rows = [
        {
            "dataset": dataset,
            **stored.origin.model_dump(include={"pair", "objective"}),
            "protocol": protocol,
            "method": stored.origin.method,
            "supervision": stored.origin.supervision,
            "layer": " ".join(stored.origin.views),
            **_summary(by_sentence.to_numpy()),
        }
        for stored in results
        if stored.origin.method and stored.origin.split == "test"
        for dataset, protocol, by_sentence in measurements(stored, stored.gold(data))
        if len(by_sentence)
    ]
    order = ["dataset", "pair", "protocol", "objective", "method"]
    return pd.DataFrame(rows).sort_values(order, ascending=[False, False, False, True, True])


def sentence_table(data: Path, results: Sequence[Stored]) -> pd.DataFrame:
    """Each model's correlations on dev and test."""
    rows = []
    for stored in (stored for stored in results if not stored.origin.method):
        gold = stored.gold(data)
        rows.append(
            {
                **stored.origin.model_dump(include={"dataset", "pair", "objective", "split"}),
                "n": len(gold),
                "pearson_da": pearson(stored.frame["da"], gold["da"]),
                "pearson_da_z": pearson(stored.frame["da"], gold["da_z"]),
                "pearson_hter": pearson(stored.frame["hter"], gold["hter"]),
            }
        )
    return pd.DataFrame(rows).sort_values(
        ["split", "dataset", "pair", "objective"], ascending=False
    )


def layer_table(data: Path, results: Sequence[Stored], split: str = "dev") -> pd.DataFrame:
    """Metrics at each layer. A method that works by head shows each block's best."""
    rows = []
    for stored in (s for s in results if s.origin.method and s.origin.split == split):
        by_sentence = corpus_metrics(stored.gold(data)["tags"], stored.frame["target"])
        rows += [
            {
                **stored.origin.model_dump(include={"pair", "objective", "method"}),
                "layer": int(float(view)),
                "n": len(by_sentence),
                **dict(zip(METRICS, means, strict=True)),
            }
            for view, means in zip(stored.origin.views, by_sentence.mean(0), strict=True)
            if view[0].isdigit()
        ]
    keys = ["pair", "objective", "method", "layer"]
    table = pd.DataFrame(rows, columns=[*keys, "n", *METRICS])
    return table.sort_values([*keys, "auc"]).drop_duplicates(keys, keep="last")


def measurements(stored: Stored, gold: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each dataset and protocol that the scores fall under, with their rows' METRICS."""

    def by_row(tags: pd.Series, scores: pd.Series) -> pd.DataFrame:
        rows = tags.index[tags.map(is_mixed).astype(bool)]
        return pd.DataFrame(list(corpus_metrics(tags[rows], scores[rows])), rows, METRICS)

    dataset, target = stored.origin.dataset, by_row(gold["tags"], stored.signals("target"))
    for protocol, selects in protocols_for(dataset, stored.origin.objective).items():
        yield dataset, protocol, target[selects(gold)[target.index]]
    if dataset == EVAL4NLP and stored.has_source:
        source = by_row(gold["source_tags"], stored.signals("source"))
        yield f"{dataset}-source", "all_errors", source


def _summary(by_sentence: np.ndarray) -> dict[str, float]:
    figures = {"n": len(by_sentence), **dict(zip(METRICS, by_sentence.mean(0), strict=True))}
    for metric, (low, high) in zip(METRICS, bootstrap_interval(by_sentence).T, strict=True):
        figures |= {f"{metric}_low": low, f"{metric}_high": high}
    return figures
