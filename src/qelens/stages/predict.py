"""Sentence scores for dev and test."""

from pathlib import Path

import pandas as pd

from qelens.atomic import atomic_output
from qelens.corpus.tables import read_table
from qelens.evaluation.stored import Origin, Stored
from qelens.model.model import Model
from qelens.stages.train import encode


def predict(data: Path, model: Path, pair: str, out: Path) -> None:
    """Write `dev.parquet` and `test.parquet` into the folder `out`."""
    loaded = Model.load(model)
    learned = loaded.manifest.model_dump(include={"objective", "supervision"})
    with atomic_output(out) as draft:
        for split in ("dev", "test"):
            table = read_table(data, pair, split)
            frame = pd.DataFrame(loaded.scores(encode(loaded, table)), table.index, ["da", "hter"])
            origin = Origin(pair=pair, split=split, **learned)
            Stored(origin, frame).write(draft / f"{split}.parquet")
