"""The benchmark report's sections."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.corpus.tables import MLQE_PE, sample
from qelens.evaluation.protocols import da_below_70
from qelens.evaluation.stored import Stored
from qelens.reports.document import Section, ShadedLine
from qelens.reports.plots import METRIC_TITLES, layer_curves

_PROTOCOL_TITLES = {"da_below_70": "rows with DA < 70", "all_errors": "all rows with errors"}
_EXAMPLES_PER_PAIR = 3


def word_sections(words: pd.DataFrame) -> list[Section]:
    return [
        word_section(f"Words: {dataset} test, {_PROTOCOL_TITLES[protocol]}", rows)
        for (dataset, protocol), rows in words.groupby(["dataset", "protocol"], sort=False)
    ]


def word_section(title: str, rows: pd.DataFrame) -> Section:
    rows = rows.sort_values(["pair", "objective", "auc"], ascending=[False, True, False])
    table = rows[["pair", "objective", "method", "supervision", "layer", "n"]].rename(
        columns={"objective": "model", "supervision": "learned from"}
    )
    for metric, name in METRIC_TITLES.items():
        table[name] = with_intervals(rows, metric, "{:.3f} ({:.2f}–{:.2f})")
    return Section(
        title,
        "Means over the n sentences that have both OK and BAD words, with 95% bootstrap "
        "intervals. Layers and heads (block.head) were chosen on dev.",
        table,
    )


def with_intervals(rows: pd.DataFrame, column: str, layout: str) -> list[str]:
    bounds = rows[[column, f"{column}_low", f"{column}_high"]].to_numpy()
    return [layout.format(*figures) for figures in bounds]


def sentence_section(sentences: pd.DataFrame) -> Section:
    names = {"pearson_da": "DA", "pearson_da_z": "z-scored DA", "pearson_hter": "HTER"}
    return Section(
        "Sentences",
        "Pearson correlation with each gold score. A model trained on DA or HTER alone derives "
        "the other from it.",
        sentences.rename(columns=names | {"objective": "model"}),
    )


def layer_section(layers: pd.DataFrame) -> Section:
    return Section(
        "Metrics by layer",
        "On dev rows with errors. Layer k is the input of block k. A method that works by head "
        "shows each block's best head.",
        figures=[
            layer_curves(rows, f"{pair}, {objective} model")
            for (pair, objective), rows in layers.groupby(["pair", "objective"])
        ],
    )


def data_section(counts: pd.DataFrame) -> Section:
    return Section(
        "Data",
        "Every table passed validation. da_below_70 and all_errors count the rows of each "
        "protocol. unaligned counts rows whose MT log-probabilities spell another text. The last "
        "two columns count sources that are also in this pair's, or another pair's, train split.",
        counts,
    )


def example_section(data: Path, results: Sequence[Stored]) -> Section:
    by_pair: dict[str, list[Stored]] = {}
    for stored in sorted(results, key=lambda s: (s.origin.pair, s.origin.method or "")):
        origin = stored.origin
        is_shown = origin.method not in (None, "random") and origin.objective != "hter"
        # ru-en comes from Reddit, and may be offensive.
        if (
            is_shown
            and (origin.dataset, origin.split) == (MLQE_PE, "test")
            and origin.pair != "ru-en"
        ):
            by_pair.setdefault(origin.pair, []).append(stored)
    examples = []
    for methods in by_pair.values():
        gold = min(methods, key=lambda stored: len(stored.frame)).gold(data)
        signals = {stored.origin.method: stored.signals("target") for stored in methods}
        for row in sample(gold[da_below_70(gold)], _EXAMPLES_PER_PAIR).itertuples():
            lines = [
                _shaded(str(method), row.translation, scores[row.Index], row.tags)
                for method, scores in signals.items()
                if row.Index in scores
            ]
            examples.append((row.source, lines))
    text = "Test rows drawn at random. Darker is a higher score; underlined words are tagged BAD."
    return Section("Examples", text, examples=examples)


def _shaded(label: str, sentence: str, scores: np.ndarray, tags: np.ndarray) -> ShadedLine:
    strengths = ((scores - scores.min()) / (np.ptp(scores) or 1)) ** 2
    words = zip(sentence.split(), strengths.tolist(), tags.astype(bool).tolist(), strict=True)
    return ShadedLine(label, list(words))
