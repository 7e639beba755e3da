"""Fetching the corpora and joining them into tables."""

import tempfile
from pathlib import Path

from qelens.atomic import atomic_output
from qelens.corpus import eval4nlp, mlqe_pe, smoke
from qelens.corpus.download import download
from qelens.corpus.tables import EVAL4NLP, table_path, write_table
from qelens.stages.settings import DataSettings


def fetch(settings: DataSettings, out: Path) -> None:
    """Write a table for every pair and split of the corpus into the folder `out`."""
    is_smoke = settings.corpus == "smoke"
    with tempfile.TemporaryDirectory() as scratch, atomic_output(out) as draft:
        archives = Path(scratch)
        for pair in smoke.PAIRS if is_smoke else mlqe_pe.PAIRS:
            for split in mlqe_pe.SPLIT_ROWS:
                if is_smoke:
                    smoke.write_archives(archives, pair, split)
                else:
                    for name in mlqe_pe.archive_names(pair, split):
                        download(name, archives, settings.mirror)
                columns = mlqe_pe.read_columns(archives, pair, split)
                write_table(columns, table_path(draft, pair, split))
        for pair in () if is_smoke else eval4nlp.PAIR_ROWS:
            download(eval4nlp.archive_name(pair), archives, settings.mirror)
            columns = eval4nlp.read_columns(archives, pair)
            write_table(columns, table_path(draft, pair, "test", EVAL4NLP))
