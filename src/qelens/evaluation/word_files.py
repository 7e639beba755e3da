"""Tags and scores in the Eval4NLP layout: a line a sentence, a value a word."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

from qelens.errors import QelensError
from qelens.evaluation.metrics import METRICS, corpus_metrics

_TAGS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "ok": 0, "bad": 1}
_SURE_LENGTHS = 10  # so many lengths of line are all odd by chance once in 1,000 files


def evaluate_files(
    gold: Path, scores: Path, tell: Callable[[str], None] = lambda notice: None
) -> dict[str, float]:
    tags = _read(gold, lambda text: _TAGS[text.lower()], "0, 1, OK or BAD")
    values = _read(scores, _score_or_tag, "a finite number")
    if len(tags) < len(_filled(values)) or len(values) < len(_filled(tags)):
        raise QelensError(f"{gold} has {len(tags)} lines, and {scores} has {len(values)}.")
    count = max(len(_filled(tags)), len(_filled(values)))
    tags, values = tags[:count], values[:count]
    lengths = {(len(own), len(other)) for own, other in zip(tags, values, strict=True) if own}
    # WMT has a tag for the gap on each side of every word, so each line has an odd number.
    if len(lengths) >= _SURE_LENGTHS and all(own == other and own % 2 for own, other in lengths):
        values = [row[1::2] for row in values]
    with_gaps = (len(own) == 2 * len(other) + 1 for own, other in zip(tags, values, strict=True))
    if sum(with_gaps) > count / 2:
        tags = [row[1::2] for row in tags]
        tell(f"{gold}: left out the tags of gaps between words")
    for number, (tag_row, value_row) in enumerate(zip(tags, values, strict=True), start=1):
        if len(tag_row) != len(value_row):
            raise QelensError(
                f"Line {number} has {len(tag_row)} tags in {gold}, and {len(value_row)} scores in "
                f"{scores}."
            )
    by_sentence = corpus_metrics(tags, values)
    if not len(by_sentence):
        raise QelensError(f"No sentence in {gold} has both OK and BAD words.")
    return {"n": len(by_sentence), **dict(zip(METRICS, by_sentence.mean(0).tolist(), strict=True))}


def read_scores(path: Path) -> list[list[float]]:
    return _filled(_read(path, float, "a finite number"))


def write_values(path: Path, rows: Iterable[Iterable[float]]) -> None:
    lines = (" ".join(map(str, row)) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")


def _score_or_tag(text: str) -> float:
    return float(_TAGS.get(text.lower(), text))


def _filled(rows: list[list[float]]) -> list[list[float]]:
    """Without blank lines at the end."""
    return rows[: max((number for number, row in enumerate(rows, start=1) if row), default=0)]


def _read(path: Path, parse: Callable[[str], float], expected: str) -> list[list[float]]:
    def value(text: str, number: int) -> float:
        try:
            if math.isfinite(parsed := parse(text)):
                return parsed
        except KeyError, ValueError:
            pass
        raise QelensError(f"{path}, line {number}: {text[:40]!r} is not {expected}.")

    try:
        lines = path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    except UnicodeDecodeError as error:
        raise QelensError(f"{path} is not UTF-8 text.") from error
    return [
        [value(text, number) for text in line.split()] for number, line in enumerate(lines, start=1)
    ]
