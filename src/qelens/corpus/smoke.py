"""A small invented corpus in MLQE-PE's layout, for running every stage with no download.

Sources are translated word for word. A BAD word is an intruder from a list of its own, and
each one lowers the DA score, which gives attributors a planted signal to find.
"""

import io
import tarfile
from pathlib import Path

import numpy as np

from qelens.corpus.mlqe_pe import archive_names, file_names

PAIRS = ("ro-en", "et-en")  # names only: each holds the same invented language
SPLIT_ROWS = {"train": 480, "dev": 60, "test": 60}
_ENTRIES = (
    "pisica:cat câine:dog casa:house apa:water carte:book masa:table soare:sun luna:moon "
    "drum:road oraș:town pâine:bread lapte:milk copil:child floare:flower munte:mountain "
    "râu:river vede:sees are:has vrea:wants face:makes mare:big mic:small nou:new vechi:old"
)
LEXICON = dict(entry.split(":") for entry in _ENTRIES.split())
INTRUDERS = ("anvil", "tuba", "comet", "walrus", "pickle", "turnip")


def write_archives(folder: Path, pair: str, split: str) -> None:
    random = np.random.default_rng(list(f"{pair} {split}".encode()))
    rows = [_invent_row(random) for _ in range(SPLIT_ROWS[split])]
    files = {name: [row[column] for row in rows] for column, name in _columns(pair, split).items()}
    files[file_names(pair, split)["da"]].insert(0, "original\ttranslation\tmean\tz_mean")
    for name in archive_names(pair, split):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_archive(folder / name, files)


def write_archive(path: Path, files: dict[str, list[str]]) -> None:
    with tarfile.open(path, "w:gz") as tar:
        for name, lines in files.items():
            content = "".join(f"{line}\n" for line in lines).encode()
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


def _columns(pair: str, split: str) -> dict[str, str]:
    shared_files = ("raw_source", "raw_translation", "da_z", "gap_tags")
    return {c: name for c, name in file_names(pair, split).items() if c not in shared_files}


def _invent_row(random: np.random.Generator) -> dict[str, str]:
    source = random.choice(list(LEXICON), random.integers(5, 10), replace=False).tolist()
    post_edit = [LEXICON[word] for word in source]
    is_bad = random.permutation(len(source)) < random.choice([0, 1, 1, 2, 2, 3])
    translation = " ".join(np.where(is_bad, random.choice(INTRUDERS, len(source)), post_edit))
    tags = np.where(is_bad, "BAD", "OK").tolist()
    da = float(np.clip(92 - 26 * is_bad.sum() + random.normal(0, 3), 0, 100))
    log_probabilities = -random.exponential(0.5, len(source)) - is_bad
    return {
        "da": f"{' '.join(source)}\t{translation}\t{da:.2f}\t{(da - 55) / 25:.4f}",
        "source": " ".join(source),
        "translation": translation,
        "post_edit": " ".join(post_edit),
        "hter": f"{is_bad.mean():.6f}",
        "tags": "OK " + " OK ".join(tags) + " OK",
        "source_tags": " ".join(tags),
        "subwords": translation,
        "log_probabilities": " ".join(f"{value:.4f}" for value in [*log_probabilities, -0.1]),
    }
