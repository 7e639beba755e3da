"""The toy task's corpus and classifier."""

from pathlib import Path
from random import Random

import pandas as pd

from qelens.atomic import atomic_output
from qelens.corpus.tables import read_table, table_path, write_table
from qelens.corpus.toy import toy_columns
from qelens.errors import QelensError
from qelens.evaluation.study import TOY
from qelens.formats.base import ReadOptions
from qelens.formats.plain import ParallelText
from qelens.stages.predict import predict
from qelens.stages.settings import PaperSettings
from qelens.stages.train import train
from qelens.text.words import split_words

Rows = list[tuple[str, str]]


def toy_task(data: Path, settings: PaperSettings, out: Path, checkpoints: Path) -> None:
    """Write the folder `out`, with the task's `data`, its `model` and that model's `sentences`."""
    toy, random = settings.toy, Random(0)
    if toy.corpus:
        splits = _from_files(*toy.corpus, toy.rows, random)
    else:
        splits = {
            split: _post_edits(data, settings.pairs, split, count, random)
            for split, count in toy.rows.items()
        }
    with atomic_output(out) as draft:
        for split, rows in splits.items():
            write_table(toy_columns(rows, toy.rate, random), table_path(draft / "data", TOY, split))
        train(draft / "data", [TOY], "da", toy.training, draft / "model", checkpoints)
        predict(draft / "data", draft / "model", TOY, draft / "sentences")


def _post_edits(data: Path, pairs: list[str], split: str, count: int, random: Random) -> Rows:
    table = pd.concat(read_table(data, pair, split) for pair in pairs)
    rows = list(zip(table["source"], table["post_edit"], strict=True))
    return random.sample(rows, min(count, len(rows)))


def _from_files(
    sources: Path, translations: Path, counts: dict[str, int], random: Random
) -> dict[str, Rows]:
    units = ParallelText(sources, translations, ReadOptions()).units()
    # A source appears once, so that no split holds another's.
    texts = {unit.segment.source: unit.segment.translation for unit in units if not unit.problem}
    rows = [row for row in texts.items() if all(map(str.strip, row))]
    if len(rows) < (needed := sum(counts.values())):
        raise QelensError(
            f"{sources} has {len(rows):,} usable sentences, and paper.toy.rows asks for {needed:,}."
        )
    chosen = iter(random.sample(rows, needed))

    def tokenised(source: str, translation: str) -> tuple[str, str]:
        first, second = (" ".join(split_words(t, True).pieces) for t in (source, translation))
        return first, second

    return {
        split: [tokenised(*next(chosen)) for _ in range(count)] for split, count in counts.items()
    }
