"""`qelens highlight`: scores and risky words for files, folders or one pair."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from qelens.atomic import atomic_output
from qelens.cli import scoring
from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.formats.base import ReadOptions, Scored
    from qelens.formats.inputs import Input

_JOURNAL = "results.sqlite"


def highlight(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Files, folders, or - for a pipe."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "--output", "-o", help="Its ending sets the format.")
    ] = None,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format", help="jsonl, json, html, text, csv, tsv, eval4nlp, or annotated for a copy."
        ),
    ] = None,
    source: Annotated[str | None, typer.Option(help="One source text, in place of a file.")] = None,
    translation: Annotated[str | None, typer.Option(help="Its translation.")] = None,
    model: scoring.Model = None,
    method: scoring.Method = None,
    pretokenized: scoring.Pretokenized = False,
    cache: scoring.Cache = None,
    translation_file: scoring.TranslationFile = None,
    input_format: scoring.InputFormat = None,
    encoding: scoring.Encoding = "utf-8",
    source_lang: scoring.SourceLang = None,
    target_lang: scoring.TargetLang = None,
    source_column: scoring.Column = None,
    translation_column: scoring.Column = None,
    id_column: scoring.Column = None,
    no_header: scoring.NoHeader = False,
    sheet: scoring.Sheet = None,
) -> None:
    """Score translations and show which words are wrong."""
    from qelens.reports.review_outputs import ANNOTATED, WRITERS
    from qelens.reports.terminal import summary

    out = None if out == Path("-") else out
    options = scoring.read_options(context.params)
    with _inputs(files or [], source, translation, translation_file, options) as inputs:
        to_folder = len(inputs) > 1 or any(path.is_dir() for path in files or [])
        if not format_ and not to_folder and _is_named_like_input(out, inputs[0], options):
            format_ = ANNOTATED
        format_ = _choose_format(format_, out, inputs, to_folder)
        targets = _targets(out, inputs, format_ == ANNOTATED, to_folder)
        with _workspace(out) as workspace:
            journal = cache or (workspace and workspace / _JOURNAL)
            show_progress = bool(out) or not sys.stdout.isatty()
            with scoring.start_run(model, method, pretokenized, journal, show_progress) as run:
                named = _scored_files(
                    inputs, run, prefix_ids=len(inputs) > 1 and format_.startswith("json")
                )
                if workspace is None:
                    WRITERS[format_](named, sys.stdout.buffer)
                    sys.stdout.buffer.flush()
                elif format_ == ANNOTATED:
                    for number, input_ in enumerate(inputs):
                        document = input_.open()
                        document.annotate(run.score(document.units()), workspace / str(number))
                else:
                    with (workspace / "0").open("wb") as file:
                        WRITERS[format_](named, file)
            for number, target in enumerate(targets if workspace else []):
                with atomic_output(target) as draft:
                    shutil.move(f"{workspace}/{number}", draft)
    if source is None:
        scoring.tell(summary(run.counts) + (f". Wrote {out}" if out else ""))


def _inputs(
    files: list[Path],
    source: str | None,
    translation: str | None,
    translation_file: Path | None,
    options: ReadOptions,
) -> AbstractContextManager[list[Input]]:
    from qelens.formats.inputs import STANDARD_STREAM, Input, find_inputs
    from qelens.formats.plain import OnePair

    if source is not None and translation is not None and not files:
        return nullcontext([Input((), Path(), lambda: OnePair(source, translation, options))])
    if source is not None or translation is not None or (not files and sys.stdin.isatty()):
        raise QelensError("Give either a file, or both --source and --translation.")
    return find_inputs(files or [STANDARD_STREAM], options, translation_file, scoring.tell)


def _is_named_like_input(out: Path | None, input_: Input, options: ReadOptions) -> bool:
    """As a copy of a table in a .txt file is. JSONL always gives the records."""
    from qelens.formats import ending

    is_alike = out and ending(out) and ending(out) == ending(input_.relative)
    has_copy = (options.input_format or "jsonl").lower() not in ("jsonl", "ndjson")
    return bool(is_alike and has_copy and input_.open().can_annotate)


def _choose_format(asked: str | None, out: Path | None, inputs: list[Input], many: bool) -> str:
    from qelens.formats import FORMATS, ending
    from qelens.reports.review_outputs import ANNOTATED, WRITERS, output_format

    if not asked and not out:
        return "text" if sys.stdout.isatty() else "jsonl"
    name = (asked or ending(out or Path())).lower()
    if not name and not many:
        raise QelensError(f"Cannot tell a format from '{out}'. Add an ending, or use --format.")
    is_own = (
        not many and name in FORMATS and FORMATS.get(ending(inputs[0].relative)) is FORMATS[name]
    )
    is_copy = is_own and (bool(out) or name not in WRITERS)
    format_ = output_format(name or ANNOTATED, is_copy, inputs[0].open)
    if format_ == ANNOTATED and not out:
        raise QelensError("An annotated copy needs a name: add -o.")
    return format_


def _targets(out: Path | None, inputs: list[Input], annotated: bool, many: bool) -> list[Path]:
    if out is None:
        return []
    targets = [out / input_.relative for input_ in inputs] if annotated and many else [out]
    if len(set(targets)) < len(targets):
        raise QelensError("Two inputs have the same name. Give the folder that holds them both.")
    read = {path.resolve() for input_ in inputs for path in input_.paths}
    for target in filter(Path.exists, targets):
        if not target.is_file():
            raise QelensError(f"{target} exists and is not an ordinary file. Choose another -o.")
        # samefile sees through a file system that ignores letter case.
        if target.resolve() in read or (
            not many and any(map(target.samefile, filter(Path.exists, read)))
        ):
            raise QelensError(
                f"{target} is an input, which is never overwritten. Choose another -o."
            )
    return targets


@contextmanager
def _workspace(out: Path | None) -> Iterator[Path | None]:
    """Holds drafts and the journal. Only a run that stops after scoring something leaves it."""
    from qelens.highlight.jobs import count_kept

    if out is None:
        yield None
        return
    folder = out.resolve().with_name(f".{out.resolve().name}.resume")
    folder.mkdir(parents=True, exist_ok=True)
    finished = False
    try:
        yield folder
        finished = True
    finally:
        if finished or not count_kept(folder / _JOURNAL):
            shutil.rmtree(folder)


def _scored_files(
    inputs: list[Input], run: scoring.Run, prefix_ids: bool
) -> Iterator[tuple[str, Scored]]:
    from qelens.formats.findings import printable

    def prefixed(name: str, scored: Scored) -> Scored:
        # A record has no field for its file.
        for unit, result in scored:
            result["id"] = f"{printable(name)}:{result['id']}"
            yield unit, result

    for input_ in inputs:
        document = input_.open()
        scored = run.score(document.units())
        yield document.name, prefixed(document.name, scored) if prefix_ids else scored
