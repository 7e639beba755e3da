"""MLQE-PE (Fomicheva et al., 2020): DA scores, post-edits, word tags and MT log-probabilities."""

import html
import math
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.corpus.archive import Archive

PAIRS = ("ro-en", "et-en", "ne-en", "si-en", "ru-en", "en-de", "en-zh")
SPLIT_ROWS = {"train": 7000, "dev": 1000, "test": 1000}
# Anything else becomes -1, for validation to report.
_TAGS = {"OK": 0, "BAD": 1}


def archive_names(pair: str, split: str) -> list[str]:
    """The archive of DA scores, then that of post-edits."""
    return [
        f"mlqe-pe/data/{part}/{split}/{pair}-{split}.tar.gz"
        for part in ("direct-assessments", "post-editing")
    ]


def file_names(pair: str, split: str) -> dict[str, str]:
    """The file inside the archives that each column comes from."""
    stem, languages = "test20" if split == "test" else split, pair.replace("-", "")
    assessments = f"{stem}.{languages}.df.short.tsv"
    return {
        **dict.fromkeys(("raw_source", "raw_translation", "da", "da_z"), assessments),
        "source": f"{stem}.src",
        "translation": f"{stem}.mt",
        "post_edit": f"{stem}.pe",
        "hter": f"{stem}.hter",
        "tags": f"{stem}.tags",
        "gap_tags": f"{stem}.tags",
        "source_tags": f"{stem}.source_tags",
        "subwords": f"mt.{stem}.{languages}",
        "log_probabilities": f"word_probas.{stem}.{languages}",
    }


def read_columns(folder: Path, pair: str, split: str) -> dict[str, list]:
    """Join a split's two archives, whose rows match by position."""
    assessments, post_edits = (Archive(folder / name) for name in archive_names(pair, split))
    names = file_names(pair, split)
    # The file has bare quotes, so a CSV parser with quoting would merge rows.
    header, *rows = (line.split("\t") for line in assessments.lines(names["da"]))
    fields = [dict(zip(header, row, strict=False)) for row in rows]
    translations = post_edits.lines(names["translation"])
    labels, source_labels = (
        [[_TAGS.get(tag, -1) for tag in line.split()] for line in post_edits.lines(names[column])]
        for column in ("tags", "source_tags")
    )
    surprisals = [
        _word_surprisals(*lines)
        for lines in zip(
            translations,
            assessments.lines(names["subwords"]),
            assessments.lines(names["log_probabilities"]),
            strict=False,
        )
    ]
    return {
        "source": post_edits.lines(names["source"]),
        "translation": translations,
        "raw_source": [row.get("original") for row in fields],
        "raw_translation": [row.get("translation") for row in fields],
        "post_edit": post_edits.lines(names["post_edit"]),
        "da": numbers([row.get("mean") for row in fields]),
        "da_z": numbers([row.get("z_mean") for row in fields]),
        "hter": numbers(post_edits.lines(names["hter"])),
        "tags": [row[1::2] for row in labels],
        "gap_tags": [row[::2] for row in labels],
        "source_tags": source_labels,
        "surprisal_max": [words and [max(word) for word in words] for words in surprisals],
        "surprisal_sum": [words and [math.fsum(word) for word in words] for words in surprisals],
    }


def numbers(texts: list) -> list[float]:
    """Anything that is no number becomes NaN, for validation to report."""
    return pd.to_numeric(pd.Series(texts), errors="coerce").astype(float).tolist()


def _word_surprisals(
    translation: str, subword_line: str, log_probability_line: str
) -> list[list[float]] | None:
    """Each word's subwords' negative log-probabilities, or None if they spell another text."""
    words = translation.split()
    subwords = [
        html.unescape(subword.removesuffix("@@").replace("@-@", "-").replace("▁", ""))
        for subword in subword_line.split()
    ]
    surprisals = [-float(value) for value in log_probability_line.split()[:-1]]  # last is </s>
    if "".join(subwords) != "".join(words) or len(surprisals) != len(subwords):
        return None
    word_of_character = np.repeat(np.arange(len(words)), [len(word) for word in words]).tolist()
    by_word: list[list[float]] = [[] for _ in words]
    position = 0
    for subword, surprisal in zip(subwords, surprisals, strict=True):
        # A bare "▁" has no characters, and so belongs to no word.
        for word in set(word_of_character[position : position + len(subword)]):
            by_word[word].append(surprisal)
        position += len(subword)
    return by_word
