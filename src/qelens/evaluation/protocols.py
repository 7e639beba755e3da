"""Which rows a word-level metric covers."""

from collections.abc import Callable

import pandas as pd

from qelens.evaluation.metrics import is_mixed


def all_errors(table: pd.DataFrame) -> pd.Series:
    return table["tags"].map(is_mixed).astype(bool)


def da_below_70(table: pd.DataFrame) -> pd.Series:
    """The annotation guidelines give such a score only to a translation with errors."""
    return all_errors(table) & (table["da"] < 70)


PROTOCOLS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "da_below_70": da_below_70,
    "all_errors": all_errors,
}
