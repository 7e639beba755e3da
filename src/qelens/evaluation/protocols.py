"""Which rows a word-level metric covers."""

from collections.abc import Callable

import pandas as pd

from qelens.corpus.tables import MLQE_PE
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


def protocols_for(dataset: str, objective: str) -> dict[str, Callable[[pd.DataFrame], pd.Series]]:
    """The paper pairs the DA filter only with models that learned from DA. Eval4NLP has none."""
    return PROTOCOLS if dataset == MLQE_PE and objective != "hter" else {"all_errors": all_errors}
