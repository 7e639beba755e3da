"""The forms in which `qelens highlight` hands results back."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, cast

from pydantic_core import to_json
from rich.console import Console

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import Document, Scored
from qelens.reports.review import write_page
from qelens.reports.terminal import print_results

Files = Iterable[tuple[str, Scored]]

ANNOTATED = "annotated"

# JSON allows these bare, but terminals act on some and Python's splitlines on others.
_CONTROLS = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


def _records(files: Files) -> Iterator[bytes]:
    for _, scored in files:
        for _, result in scored:
            yield _CONTROLS.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), to_json(result))


def _write_lines(files: Files, stream: IO[bytes]) -> None:
    stream.writelines(record + b"\n" for record in _records(files))


def _write_list(files: Files, stream: IO[bytes]) -> None:
    stream.write(b"[")
    stream.writelines((b",\n" if n else b"\n") + record for n, record in enumerate(_records(files)))
    stream.write(b"\n]\n")


def _write_risks(files: Files, stream: IO[bytes]) -> None:
    for _, scored in files:
        for unit, result in scored:
            risks = " ".join(str(word["risk"]) for word in result["words"])
            stream.write(b"\n" * unit.blank_lines + risks.encode() + b"\n")


def _write_text(files: Files, stream: IO[bytes]) -> None:
    text = cast("IO[str]", codecs.getwriter("utf-8")(stream))
    print_results(files, Console(file=text))


def _write_table(separator: str, files: Files, stream: IO[bytes]) -> None:
    # Without the byte-order mark, Excel reads the file in a legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), delimiter=separator)
    writer.writerow(findings.REPORT_COLUMNS)
    for name, scored in files:
        for unit, result in scored:
            texts = name, str(unit.line), result["id"], result["source"], result["translation"]
            writer.writerow((*map(_never_a_formula, texts), *findings.cells(result)))


def _never_a_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


WRITERS: dict[str, Callable[[Files, IO[bytes]], None]] = {
    "jsonl": _write_lines,
    "json": _write_list,
    "eval4nlp": _write_risks,
    "html": write_page,
    "text": _write_text,
    "csv": partial(_write_table, ","),
    "tsv": partial(_write_table, "\t"),
}
OTHER_ENDINGS = {"htm": "html", "txt": "text", "ndjson": "jsonl", "submission": "eval4nlp"}


def output_format(name: str, is_inputs_own: bool, first_input: Callable[[], Document]) -> str:
    """One of WRITERS, or ANNOTATED, for a format's name or a file's ending."""
    name = OTHER_ENDINGS.get(name, name)
    # JSONL is always the records, whatever was read.
    if name == ANNOTATED or (is_inputs_own and name != "jsonl"):
        if first_input().can_annotate:
            return ANNOTATED
        if name not in WRITERS:
            raise QelensError("This input has no header or other place for findings. Write a .csv.")
    if name not in WRITERS:
        raise QelensError(
            f"Cannot write '{name}' from this input. The format is one of {', '.join(WRITERS)}, "
            f"or {ANNOTATED} for a copy in the input's own."
        )
    return name
