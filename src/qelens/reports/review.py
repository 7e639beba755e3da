"""The review page: one HTML file that needs nothing else."""

from collections.abc import Iterable
from contextlib import closing
from importlib.resources import files as package_files
from pathlib import Path
from typing import IO
from unicodedata import bidirectional

from pydantic_core import to_json

from qelens.atomic import atomic_output
from qelens.errors import QelensError
from qelens.formats import findings, open_document
from qelens.formats.base import ReadOptions, Scored
from qelens.highlight.jobs import Job, Score
from qelens.records import Span, Word
from qelens.text.language_tags import language_code

_DATA = b"/*DATA*/"
_LEFTWARD = ("ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi")


def review_file(
    path: str | Path,
    score: Score,
    out: str | Path,
    *,
    annotated: bool = False,
    options: ReadOptions | None = None,
) -> list[str]:
    """Score a file of any format, and write its review page or else its annotated copy.

    `score` takes segments and gives their results in order, as `Highlighter.highlight_segments`
    does. A file that cannot be read raises QelensError, and leaves nothing at `out`.
    Returns notices of what reading assumed or passed over.
    """
    path, out = Path(path), Path(out)
    if not path.is_file():
        raise QelensError(f"There is no file at {path}.")
    if out.exists() and out.samefile(path):
        raise QelensError(f"{out.name} is the input, which is never overwritten.")
    document = open_document(path, options)
    document.name = path.name
    with closing(Job(score)) as job, atomic_output(out) as draft:
        scored = job.run(document.units())
        if annotated:
            document.annotate(scored, draft)
        else:
            with draft.open("wb") as page:
                write_page([(document.name, scored)], page)
    return [*document.notices, *document.overruled_languages()]


def write_page(files: Iterable[tuple[str, Scored]], page: IO[bytes]) -> None:
    """Rows are written as they come. The page sorts them, and draws only those in view."""
    template = package_files("qelens.reports").joinpath("templates/review.html").read_bytes()
    before, after = template.split(_DATA)
    page.write(before + b'{"rows":[')
    names: list[str] = []
    model = separator = ""
    for name, scored in files:
        for unit, result in scored:
            row = (
                len(names),
                unit.line,
                result["id"],
                result["score"],
                findings.status(result),
                _pieces(result["source"], result["source_spans"]),
                _pieces(result["translation"], result["spans"]),
                _direction(result["source_words"], unit.segment.source_lang),
                _direction(result["words"], unit.segment.target_lang),
                findings.remarks(result),
            )
            page.write(separator.encode() + _script_json(row))
            model, separator = result["model"] or model, ",\n"
        names.append(findings.printable(name))
    rest = {"files": names, "model": model, "meanings": findings.MEANINGS}
    page.write(b"]," + _script_json(rest)[1:] + after)


def _pieces(text: str, spans: list[Span]) -> list[str | tuple[str, str, str]]:
    # Cut here, as JavaScript counts UTF-16 units and offsets count code points.
    return [
        (piece, span["severity"], span["kind"]) if span else piece
        for piece, span in findings.pieces(text, spans)
    ]


def _direction(words: list[Word], language: str | None) -> str:
    """A browser would go by the first letter, which may be a tag's or a Latin name's."""
    kinds = (bidirectional(word["text"][0]) for word in words)
    leftward = [kind != "L" for kind in kinds if kind in ("L", "R", "AL")]
    is_leftward = any(leftward) and (
        leftward[0] or 2 * sum(leftward) >= len(leftward) or language_code(language) in _LEFTWARD
    )
    return "rtl" if is_leftward else "auto"


def _script_json(value: object) -> bytes:
    return to_json(value).replace(b"<", rb"\u003c")  # so that no text can end the script element
