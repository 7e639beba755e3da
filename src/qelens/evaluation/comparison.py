"""Methods compared on the same rows, with paired bootstrap intervals."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from qelens.corpus.tables import MLQE_PE
from qelens.evaluation.metrics import METRICS, bootstrap_interval
from qelens.evaluation.stored import BASELINES, Stored
from qelens.evaluation.tables import measurements

REFERENCE = "integrated_gradients"
PAPER_METHODS = (REFERENCE, "information_bottleneck", "attention", "lime")


class Setting(NamedTuple):
    """One of the paper's protocols, on one pair."""

    pair: str
    objective: str
    protocol: str


ByMethod = dict[str, pd.DataFrame]  # each row's METRICS


def estimate(values: pd.Series | np.ndarray) -> dict[str, float]:
    """The mean with its interval. Of differences within rows, this is the paired bootstrap."""
    values = pd.Series(values).dropna().to_numpy()
    low, high = bootstrap_interval(values)
    return {"n": len(values), "mean": values.mean(), "low": low, "high": high}


def by_setting(data: Path, results: Sequence[Stored]) -> dict[Setting, ByMethod]:
    """Each sentence model's methods, with the methods that need no sentence model."""
    explained: dict[Setting, ByMethod] = defaultdict(dict)
    others: dict[tuple[str, str], ByMethod] = defaultdict(dict)
    for stored in results:
        origin = stored.origin
        if origin.method and (origin.dataset, origin.split) == (MLQE_PE, "test"):
            for _, protocol, rows in measurements(stored, stored.gold(data)):
                if origin.objective in ("da", "hter"):
                    explained[Setting(origin.pair, origin.objective, protocol)][origin.method] = (
                        rows
                    )
                else:
                    others[origin.pair, protocol][origin.method] = rows
    return {key: methods | others[key.pair, key.protocol] for key, methods in explained.items()}


def same_rows_table(settings: dict[Setting, ByMethod]) -> pd.DataFrame:
    """Every method on the rows that all of the paper's share, and its AUC less the reference's."""
    table = []
    for setting, methods in settings.items():
        required = (methods[name].index for name in (*PAPER_METHODS, *BASELINES) if name in methods)
        shared = reduce(pd.Index.intersection, required)
        for method, all_rows in methods.items():
            rows = all_rows[all_rows.index.isin(shared)]
            gain = estimate(rows["auc"] - methods[REFERENCE]["auc"])
            figures = {"n": len(rows), **rows[list(METRICS)].mean()}
            gains = {"gain": gain["mean"], "gain_low": gain["low"], "gain_high": gain["high"]}
            table.append(setting._asdict() | {"method": method} | figures | gains)
    return pd.DataFrame(table)
