"""Scores stored as Parquet, so that selection, metrics and plots never run a model.

A file says what it holds in its own metadata, so stages can be handed any set of files.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field

from qelens.atomic import PARTIAL_PREFIX, atomic_output
from qelens.attribution.signal import word_signal
from qelens.corpus.tables import MLQE_PE, read_table
from qelens.errors import reading
from qelens.model.manifest import Strict

BASELINES = ("random", "glassbox", "supervised")
OUTSIDE = "outside"  # the objective of another tool's scores
_METADATA_KEY = b"qelens"


class Origin(Strict):
    """What was scored, and by what."""

    dataset: str = MLQE_PE
    pair: str
    split: str
    objective: str
    supervision: str
    method: str | None = None  # None for sentence scores
    views: list[str] = Field(default_factory=list)
    views_to_choose: int = 1
    absolute: bool = False
    steps: int | None = None
    seconds: float | None = None  # for a row


@dataclass(frozen=True)
class Stored:
    """`frame` is indexed by corpus row.

    It has `da` and `hter` for sentences, or `source` and `target`, each [views, words].
    """

    origin: Origin
    frame: pd.DataFrame

    @classmethod
    def of_words(
        cls, origin: Origin, rows: Iterable[int], scores: Sequence[tuple[np.ndarray, np.ndarray]]
    ) -> Stored:
        columns = {"source": [pair[0] for pair in scores], "target": [pair[1] for pair in scores]}
        frame = pd.DataFrame(
            {side: pd.Series(arrays, dtype=object) for side, arrays in columns.items()}
        )
        return cls(origin, frame.set_axis(list(rows)))

    @classmethod
    def read(cls, path: Path) -> Stored:
        origin = _origin_of(path)
        with reading(path):
            frame = pq.read_table(path).to_pandas().set_index("row")
        if origin.method:
            frame = frame.map(lambda flat: flat.reshape(len(origin.views), -1))
        return cls(origin, frame)

    def write(self, path: Path) -> None:
        frame = self.frame
        if self.origin.method:
            # Another tool's probabilities may differ only past float32's digits.
            dtype = np.float64 if self.origin.objective == OUTSIDE else np.float32
            frame = frame.map(lambda scores: scores.astype(dtype).ravel())
        columns = {"row": frame.index.to_list()} | {name: list(frame[name]) for name in frame}
        table = pa.table(columns, metadata={_METADATA_KEY: self.origin.model_dump_json()})
        with atomic_output(path) as draft:
            pq.write_table(table, draft)

    @property
    def has_source(self) -> bool:
        return any(scores.size for scores in self.frame["source"])

    def gold(self, data: Path) -> pd.DataFrame:
        """The corpus rows that were scored."""
        table = read_table(data, self.origin.pair, self.origin.split, self.origin.dataset)
        return table.loc[self.frame.index]

    def signals(self, side: str, views: Sequence[str] | None = None) -> pd.Series:
        """Each row's word scores, combined over `views` or over all that are stored."""
        chosen = [self.origin.views.index(view) for view in views or self.origin.views]
        return self.frame[side].map(
            lambda scores: word_signal(scores[chosen], self.origin.absolute)
        )


def read_all(paths: Iterable[Path]) -> list[Stored]:
    return [Stored.read(file) for file in _files(paths)]


def files_of_run(paths: Iterable[Path], pairs: Sequence[str], methods: Sequence[str]) -> list[Path]:
    """Leave out what earlier runs with other pairs or methods left behind, for older models."""
    origins = {file: _origin_of(file) for file in _files(paths)}
    return [
        file
        for file, origin in origins.items()
        if origin.pair in pairs and origin.method in (None, *BASELINES, *methods)
    ]


def _origin_of(file: Path) -> Origin:
    with reading(file):
        return Origin.model_validate_json(pq.read_schema(file).metadata[_METADATA_KEY])


def _files(paths: Iterable[Path]) -> list[Path]:
    """Every finished Parquet file among or under `paths`."""
    return [
        file
        for path in paths
        for file in (sorted(path.rglob("*.parquet")) if path.is_dir() else [path])
        if not any(part.startswith(PARTIAL_PREFIX) for part in file.parts)
    ]
