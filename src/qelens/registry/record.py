"""What the registry knows about a version, and how two versions compare."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from qelens.evaluation.metrics import bootstrap_interval
from qelens.model.folder import file_digest

RowAucs = dict[str, dict[int, float]]  # by pair, then by dev row

LEAST_SAMPLE = 30  # rows; a bootstrap interval from fewer is too narrow to trust


class Record(BaseModel):
    """Unknown fields are ignored, so that releases of different ages can share a server."""

    fingerprint: str = Field(pattern="^[0-9a-f]{64}$")
    objective: str
    method: str
    pearson: float  # with DA, on all of dev
    row_aucs: RowAucs
    data_digests: dict[str, str]
    settings: dict[str, Any] = {}
    commit: str | None = None  # of the code
    data_commit: str | None = None  # when the data came from a DVC revision

    @property
    def auc(self) -> float:
        return mean_over_pairs(self.row_aucs)

    @property
    def rows(self) -> int:
        return row_count(self.row_aucs)

    @property
    def dev_digests(self) -> dict[str, str]:
        return {name: digest for name, digest in self.data_digests.items() if name.endswith(".dev")}


def fingerprint(folder: Path) -> str:
    """Identifies a folder by its files' names and content, but for hidden ones such as Finder's."""
    files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    listing = [(path.relative_to(folder).as_posix(), file_digest(path)) for path in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def mean_over_pairs(aucs: RowAucs) -> float:
    return float(np.mean([np.mean(list(rows.values())) for rows in aucs.values()]))


def row_count(aucs: RowAucs) -> int:
    return sum(map(len, aucs.values()))


def beats(challenger: RowAucs, holder: RowAucs) -> bool:
    """Whether the mean AUC is higher on the rows that both were measured on.

    A challenger that was measured on fewer rows must lead by more than luck.
    """
    leads = {
        pair: {row: auc - holder[pair][row] for row, auc in rows.items() if row in holder[pair]}
        for pair, rows in challenger.items()
    }
    if row_count(leads) == row_count(holder):
        return mean_over_pairs(leads) > 0
    pooled = np.array([lead for rows in leads.values() for lead in rows.values()])
    return len(pooled) >= LEAST_SAMPLE and bool(bootstrap_interval(pooled)[0] > 0)


def objection(challenger: Record, champion: Record, pearson_margin: float) -> str | None:
    """Why the champion stays, or None if it gives way."""
    if challenger.dev_digests != champion.dev_digests:
        return "it was measured on other dev data than the champion"
    if not beats(challenger.row_aucs, champion.row_aucs):
        return "its AUC does not beat the champion's on the dev rows that they share"
    if challenger.pearson < champion.pearson - pearson_margin:
        return (
            f"its Pearson, {challenger.pearson:.4f}, is more than {pearson_margin} below the "
            f"champion's, {champion.pearson:.4f}"
        )
    return None
