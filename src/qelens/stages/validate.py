"""Validation: stops the run on a broken rule, and counts the corpus's known flaws."""

import json
from collections import defaultdict
from pathlib import Path

import pandas as pd

from qelens.atomic import atomic_output
from qelens.corpus import eval4nlp, mlqe_pe, smoke
from qelens.corpus.tables import EVAL4NLP, MLQE_PE, read_table
from qelens.corpus.validation import Failure, Validator, rules_for
from qelens.errors import QelensError
from qelens.evaluation.protocols import PROTOCOLS
from qelens.stages.settings import DataSettings


def validate(data: Path, settings: DataSettings, out: Path) -> None:
    """Write each table's counts to the JSON file `out`, unless a rule fails."""
    is_smoke = settings.corpus == "smoke"
    expected = {
        (MLQE_PE, pair, split): (rows, mlqe_pe.file_names(pair, split))
        for pair in (smoke.PAIRS if is_smoke else mlqe_pe.PAIRS)
        for split, rows in (smoke if is_smoke else mlqe_pe).SPLIT_ROWS.items()
    } | {
        (EVAL4NLP, pair, "test"): (rows, eval4nlp.FILE_NAMES)
        for pair, rows in ({} if is_smoke else eval4nlp.PAIR_ROWS).items()
    }
    validator, tables, problems = Validator(), {}, []
    for (dataset, pair, split), (rows, files) in expected.items():
        table = tables[dataset, pair, split] = read_table(data, pair, split, dataset)
        rules = rules_for([column for column in files if column in table], rows)
        problems += [
            _describe(f"{dataset} {pair} {split}", files, failure)
            for failure in validator.failures(table, rules)
        ]
    if problems:
        raise QelensError("\n  ".join(["The data breaks these rules:", *problems]))

    train_sources: dict[str, set[str]] = defaultdict(set)
    for (_, pair, split), table in tables.items():
        if split == "train":
            train_sources[pair].update(table["source"])
    counts = [_counts(*key, table, train_sources) for key, table in tables.items()]
    with atomic_output(out) as draft:
        draft.write_text(json.dumps(counts, indent=1) + "\n", encoding="utf-8")


def _describe(table: str, files: dict[str, str], failure: Failure) -> str:
    rows = ", ".join(map(str, failure.rows))
    place = f"row {rows}" if rows else f"found {failure.observed}"
    return (
        f"{table}, {files[failure.rule.column]}, {place}: expected that {failure.rule.description}"
    )


def _counts(
    dataset: str, pair: str, split: str, table: pd.DataFrame, train_sources: dict[str, set[str]]
) -> dict[str, object]:
    own = set() if split == "train" else train_sources[pair]
    others = set().union(*(sources for name, sources in train_sources.items() if name != pair))
    return {
        "dataset": dataset,
        "pair": pair,
        "split": split,
        "rows": len(table),
        **{name: int(selects(table).sum()) for name, selects in PROTOCOLS.items()},
        "mean_da": round(table["da"].mean(), 1),
        "bad_words": round(float(table["tags"].explode().mean()), 3),
        "unaligned": int(table["surprisal_max"].isna().sum()) if dataset == MLQE_PE else 0,
        "in_own_train": int(table["source"].isin(own).sum()),
        "in_other_train": int(table["source"].isin(others).sum()),
    }
