"""Tags and scores in the Eval4NLP layout: a line a sentence, a value a word."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

from qelens.errors import QelensError
from qelens.evaluation.metrics import METRICS, corpus_metrics

_TAGS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "ok": 0, "bad": 1}


def evaluate_files(gold: Path, scores: Path) -> dict[str, float]:
    tags = _read(gold, lambda text: _TAGS[text.lower()], "0, 1, OK or BAD")
    values = read_scores(scores)
    if len(tags) != len(values):
        raise QelensError(f"{gold} has {len(tags)} lines, and {scores} has {len(values)}.")
    for number, (tag_row, value_row) in enumerate(zip(tags, values, strict=True), start=1):
        if len(tag_row) != len(value_row):
            has_gaps = len(tag_row) == 2 * len(value_row) + 1
            raise QelensError(
                f"Line {number} has {len(tag_row)} tags in {gold}, and {len(value_row)} scores in "
                f"{scores}." + " The tags seem to include gaps: keep every second one." * has_gaps
            )
    by_sentence = corpus_metrics(tags, values)
    if not len(by_sentence):
        raise QelensError(f"No sentence in {gold} has both OK and BAD words.")
    return {"n": len(by_sentence), **dict(zip(METRICS, by_sentence.mean(0).tolist(), strict=True))}


def read_scores(path: Path) -> list[list[float]]:
    return _read(path, float, "a finite number")


def write_values(path: Path, rows: Iterable[Iterable[float]]) -> None:
    lines = (" ".join(f"{value:.9g}" for value in row) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")


def _read(path: Path, parse: Callable[[str], float], expected: str) -> list[list[float]]:
    def value(text: str, number: int) -> float:
        try:
            if math.isfinite(parsed := parse(text)):
                return parsed
        except KeyError, ValueError:
            pass
        raise QelensError(f"{path}, line {number}: {text[:40]!r} is not {expected}.")

    try:
        lines = path.read_text(encoding="utf-8-sig").rstrip().split("\n")
    except UnicodeDecodeError as error:
        raise QelensError(f"{path} is not UTF-8 text.") from error
    return [
        [value(text, number) for text in line.split()] for number, line in enumerate(lines, start=1)
    ]
