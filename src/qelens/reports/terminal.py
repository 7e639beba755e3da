"""Results for reading in a terminal. Brackets mark the spans too, so colour is not needed."""

from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from qelens.formats.base import Scored
from qelens.formats.findings import (
    STATUSES,
    describe_span,
    pieces,
    printable,
    remarks,
    sided_spans,
    status,
)
from qelens.records import Result, Span

_STYLES = {"major": "bold red", "minor": "yellow", "clean": "green", "error": "magenta"}
_BRACKETS = {"major": "[[{}]]", "minor": "[{}]"}
_COUNTED = {
    "major": "with major findings",
    "minor": "with minor findings",
    "clean": "clean",
    "untranslated": "untranslated",
    "error": "with errors",
}


def print_results(files: Iterable[tuple[str, Scored]], console: Console) -> None:
    for name, scored in files:
        for unit, result in scored:
            console.print(_block(result, f"{name}:{unit.line}" if name else ""), soft_wrap=True)


def summary(counts: Counter[str]) -> str:
    """From the number of segments in each status."""
    parts = [f"{counts[name]:,} {_COUNTED[name]}" for name in STATUSES if counts[name]]
    total = f"{counts.total():,} segment{'' if counts.total() == 1 else 's'}"
    return f"{total}: {', '.join(parts)}" if parts else total


def _block(result: Result, place: str) -> Text:
    state = status(result)
    score = "" if result["score"] is None else f"score {result['score']:.0f}  "
    lines = [
        Text.assemble(
            (f"{printable(result['id'])}  ", "bold"),
            (f"{score}{state}", _STYLES.get(state, "")),
            (printable(place) and f"  {printable(place)}", "dim"),
        ),
        _marked("source", result["source"], result["source_spans"]),
        _marked("translation", result["translation"], result["spans"]),
    ]
    # The brackets say all there is to say about the model's spans.
    notes = [describe_span(*sided) for sided in sided_spans(result) if sided[0]["kind"] != "model"]
    lines += [Text(f"  {note}") for note in notes + remarks(result)]
    return Text("\n").join([*lines, Text()])


def _marked(label: str, text: str, spans: list[Span]) -> Text:
    line = Text.assemble((f"  {label:<13}", "dim"))
    for piece, span in pieces(text, spans):
        if span:
            line.append(
                _BRACKETS[span["severity"]].format(printable(piece)), _STYLES[span["severity"]]
            )
        else:
            line.append(printable(piece))
    return line
