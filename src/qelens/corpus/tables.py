"""One typed Parquet table for each dataset, pair and split."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from qelens.errors import QelensError, reading

MLQE_PE, EVAL4NLP = "mlqe-pe", "eval4nlp"

# `source` and `translation` are tokenised; tags are 1 for a BAD word. Eval4NLP fills a subset.
SCHEMA = pa.schema(
    {
        "source": pa.string(),
        "translation": pa.string(),
        "raw_source": pa.string(),
        "raw_translation": pa.string(),
        "post_edit": pa.string(),
        "da": pa.float64(),
        "da_z": pa.float64(),
        "hter": pa.float64(),
        "tags": pa.list_(pa.int8()),
        "gap_tags": pa.list_(pa.int8()),
        "source_tags": pa.list_(pa.int8()),
        # The MT system's negative log-probability of each word: its subwords' highest and sum.
        "surprisal_max": pa.list_(pa.float32()),
        "surprisal_sum": pa.list_(pa.float32()),
    }
)


def table_path(folder: Path, pair: str, split: str, dataset: str = MLQE_PE) -> Path:
    return folder / dataset / f"{pair}.{split}.parquet"


def write_table(columns: dict[str, list], path: Path) -> None:
    """Short columns are filled with nulls, for validation to report by file and row."""
    rows = max(map(len, columns.values()))
    filled = {name: (columns.get(name, []) + [None] * rows)[:rows] for name in SCHEMA.names}
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(filled, schema=SCHEMA), path)


def read_table(folder: Path, pair: str, split: str, dataset: str = MLQE_PE) -> pd.DataFrame:
    """The index is the row's position in the corpus, and identifies it everywhere."""
    path = table_path(folder, pair, split, dataset)
    if not path.is_file():
        raise QelensError(f"There is no {dataset} {split} table for {pair} in {folder}.")
    with reading(path):
        return pd.read_parquet(path)


def sample(table: pd.DataFrame, rows: int | None, seed: int = 0) -> pd.DataFrame:
    """A seeded sample, in corpus order. A smaller one is always part of a larger one."""
    return table.iloc[np.sort(_order(table, seed)[:rows])]


def shuffled(table: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """In the order in which rows join a sample."""
    return table.iloc[_order(table, seed)]


def _order(table: pd.DataFrame, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(table))
