"""Eval4NLP 2021 test sets (Fomicheva et al., 2021): errors marked by people. For testing only."""

from pathlib import Path

from qelens.corpus.archive import Archive
from qelens.corpus.mlqe_pe import numbers

PAIR_ROWS = {"ro-en": 1000, "et-en": 1000, "ru-de": 1180, "de-zh": 1410}
FILE_NAMES = {
    "source": "test21.src",
    "translation": "test21.mt",
    "da": "test21.da",
    "tags": "test21.tgt-tags",
    "source_tags": "test21.src-tags",
}
_TAGS = {"0": 0, "1": 1}


def archive_name(pair: str) -> str:
    return f"eval4nlp/data/test21/{pair}-test21.tar.gz"


def read_columns(folder: Path, pair: str) -> dict[str, list]:
    archive = Archive(folder / archive_name(pair))
    columns: dict[str, list] = {column: archive.lines(name) for column, name in FILE_NAMES.items()}
    columns["da"] = numbers(columns["da"])
    for column in ("tags", "source_tags"):
        columns[column] = [[_TAGS.get(tag, -1) for tag in line.split()] for line in columns[column]]
    return columns
