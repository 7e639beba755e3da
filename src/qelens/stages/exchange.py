"""Word scores from other tools into the benchmark, and ours out, in the Eval4NLP layout."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.atomic import atomic_output
from qelens.attribution import method_names
from qelens.corpus.tables import read_table
from qelens.errors import QelensError
from qelens.evaluation.stored import BASELINES, OUTSIDE, Origin, Stored, read_all
from qelens.evaluation.word_files import read_scores, write_values

SUPERVISION_FILE = "supervision.txt"


def import_scores(data: Path, folder: Path, out: Path) -> None:
    """Store each METHOD/DATASET/PAIR/target.submission of `folder` in the folder `out`."""
    with atomic_output(out) as draft:
        draft.mkdir()
        for tool in sorted(path for path in folder.iterdir() if path.is_dir()):
            files = sorted(tool.glob("*/*/target.submission"))
            if not files or not (tool / SUPERVISION_FILE).is_file():
                raise QelensError(
                    f"{tool} needs DATASET/PAIR/target.submission, and a {SUPERVISION_FILE} "
                    "that says what the tool learned from."
                )
            if tool.name in (*BASELINES, "student", *method_names()):
                raise QelensError(f"{tool} has the name of one of our methods. Rename it.")
            for file in files:
                stored = _imported(data, tool, file.parent)
                stored.write(draft / f"{'.'.join(file.parts[-4:-1])}.parquet")


def export_scores(data: Path, results: Sequence[Path], out: Path) -> None:
    """Write a folder OBJECTIVE-METHOD/DATASET/PAIR for each set of test scores."""
    tests = [stored for stored in read_all(results) if stored.origin.split == "test"]

    def model_of(stored: Stored) -> tuple[str, str, str]:
        return stored.origin.objective, stored.origin.dataset, stored.origin.pair

    sentences = {model_of(stored): stored.frame for stored in tests if not stored.origin.method}
    with atomic_output(out) as draft:
        for stored in (stored for stored in tests if stored.origin.method):
            origin, gold = stored.origin, stored.gold(data)
            files = {
                "lines.txt": [[row + 1] for row in gold.index],
                "target.submission": stored.signals("target"),
                "target.tags": gold["tags"],
            }
            if stored.has_source:
                files["source.submission"] = stored.signals("source")
                files["source.tags"] = gold["source_tags"]
            if (predicted := sentences.get(model_of(stored))) is not None:
                files["sentence.submission"] = predicted.loc[gold.index, ["da"]].to_numpy()
            folder = draft / f"{origin.objective}-{origin.method}" / origin.dataset / origin.pair
            folder.mkdir(parents=True)
            for name, rows in files.items():
                write_values(folder / name, rows)


def _imported(data: Path, tool: Path, folder: Path) -> Stored:
    origin = Origin(
        dataset=folder.parent.name,
        pair=folder.name,
        split="test",
        objective=OUTSIDE,
        supervision=" ".join((tool / SUPERVISION_FILE).read_text(encoding="utf-8-sig").split()),
        method=tool.name,
        views=["input"],
        absolute=True,
    )
    gold = read_table(data, origin.pair, "test", origin.dataset)
    target = _word_scores(folder / "target.submission", gold["translation"])
    source = [np.zeros((1, 0))] * len(gold)
    if (file := folder / "source.submission").is_file():
        source = _word_scores(file, gold["source"])
    return Stored.of_words(origin, gold.index, list(zip(source, target, strict=True)))


def _word_scores(file: Path, sentences: pd.Series) -> list[np.ndarray]:
    rows = read_scores(file)
    if len(rows) != len(sentences):
        raise QelensError(f"{file} has {len(rows)} lines, and the test set has {len(sentences)}.")
    for number, (scores, sentence) in enumerate(zip(rows, sentences, strict=True), start=1):
        if len(scores) != (words := len(sentence.split())):
            raise QelensError(f"{file}, line {number}: {len(scores)} scores for {words} words.")
    return [np.array([scores]) for scores in rows]
