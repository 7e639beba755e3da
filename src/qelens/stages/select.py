"""Layer selection."""

from pathlib import Path

from qelens.evaluation.selection import choose
from qelens.evaluation.stored import Stored


def select(data: Path, scores: Path, predictions: Path, out: Path) -> None:
    """From dev word scores and the `predict` stage's folder, write the choice as JSON."""
    stored, sentences = Stored.read(scores), Stored.read(predictions / "dev.parquet")
    choose(stored, stored.gold(data), sentences.frame["hter"]).write(out)
