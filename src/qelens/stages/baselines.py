"""Baselines: random scores, the MT system's log-probabilities, and the supervised model."""

from pathlib import Path

import numpy as np
import pandas as pd

from qelens.atomic import atomic_output
from qelens.attribution.word_head import WordHead
from qelens.evaluation.stored import Origin, Stored
from qelens.model.model import Model
from qelens.stages.attribute import attribute_rows, rows_with_errors


def baselines(data: Path, supervised_model: Path, pair: str, out: Path) -> None:
    """Write each baseline's test scores into the folder `out`."""
    rows = rows_with_errors(data, pair, "test")
    supervised = attribute_rows(
        WordHead(Model.load(supervised_model)), "supervised", rows, pair, "test"
    )
    with atomic_output(out) as draft:
        for stored in (*untrained_baselines(rows, pair), supervised):
            stored.write(draft / f"{stored.origin.method}.parquet")


def untrained_baselines(rows: pd.DataFrame, pair: str) -> tuple[Stored, Stored]:
    def stored(method: str, supervision: str, targets: pd.Series) -> Stored:
        origin = Origin(
            pair=pair,
            split="test",
            objective="none",
            supervision=supervision,
            method=method,
            views=["input"],
            absolute=True,
        )
        scores = [(np.zeros((1, 0)), words[None]) for words in targets]
        return Stored.of_words(origin, targets.index, scores)

    random = np.random.default_rng(0)
    return (
        stored("random", "nothing", rows["tags"].map(lambda tags: random.random(len(tags)))),
        # Rows whose MT subwords spell another text are left out, which `n` shows.
        stored("glassbox", "MT log-probabilities", rows["surprisal_max"].dropna()),
    )
