"""The benchmark: stored scores in, tables out."""

import json
from collections.abc import Sequence
from pathlib import Path

from qelens.atomic import atomic_output
from qelens.errors import QelensError
from qelens.evaluation.stored import read_all
from qelens.evaluation.tables import layer_table, sentence_table, word_table


def benchmark(data: Path, results: Sequence[Path], out: Path) -> None:
    """Write benchmark.csv, sentences.csv, layers.csv and metrics.json into the folder `out`."""
    stored = read_all(results)
    if not any(each.origin.method and each.origin.split == "test" for each in stored):
        raise QelensError("The results hold no word scores for the test split.")
    words, sentences = word_table(data, stored), sentence_table(data, stored)
    tables = {"benchmark": words, "sentences": sentences, "layers": layer_table(data, stored)}

    # Each method's figures under the first protocol that it has: the paper's main table.
    metrics: dict[str, float] = {}
    for row in words.drop_duplicates(["dataset", "pair", "objective", "method"]).itertuples():
        name = f"{row.dataset}/{row.pair}/{row.objective}/{row.method}"
        metrics[f"{name}/auc"] = round(row.auc, 4)
    for row in sentences[sentences["split"] == "test"].itertuples():
        correlation = row.pearson_hter if row.objective == "hter" else row.pearson_da
        metrics[f"{row.dataset}/{row.pair}/{row.objective}/pearson"] = round(correlation, 4)

    with atomic_output(out) as draft:
        draft.mkdir()
        for name, table in tables.items():
            table.to_csv(draft / f"{name}.csv", index=False, float_format="%.4f")
        (draft / "metrics.json").write_text(json.dumps(metrics, indent=1) + "\n", encoding="utf-8")
