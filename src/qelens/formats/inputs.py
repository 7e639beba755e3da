"""From what a user names (files, folders, standard input) to documents."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from qelens.errors import QelensError
from qelens.formats import FORMATS, UnknownFormatError, ending, open_document, readable_export
from qelens.formats.base import Document, ReadOptions, naming
from qelens.formats.columns import NoColumnsError
from qelens.formats.plain import ParallelText

STANDARD_STREAM = Path("-")


@dataclass(frozen=True)
class Input:
    """Opened only when its turn comes, so that a folder costs the memory of one file."""

    paths: tuple[Path, ...]
    relative: Path  # where its annotated copy goes in an output folder
    open: Callable[[], Document]


@contextmanager
def find_inputs(
    paths: Sequence[Path],
    options: ReadOptions,
    translation_file: Path | None = None,
    tell: Callable[[str], None] = lambda notice: None,
) -> Iterator[list[Input]]:
    """Every file is tried first, so that a broken one stops the job before any is scored."""
    with tempfile.TemporaryDirectory(prefix="qelens-") as scratch:
        readable = partial(_readable_twice, Path(scratch))
        inputs = []

        def add(files: tuple[Path, ...], relative: Path, opener: Callable[[], Document]) -> None:
            def named() -> Document:
                document = opener()
                document.name = "<stdin>" if files[-1] == STANDARD_STREAM else str(files[-1])
                return document

            document = named()
            # Its rows are those of other files, as they were before any repair.
            if document.is_report and files[0] not in paths:
                tell(f"{document.name}: passed over, as it holds results of qelens")
                return
            for notice in (*document.notices, *document.overruled_languages()):
                tell(f"{document.name}: {notice}")
            alone = len(paths) == 1 and not paths[0].is_dir()
            inputs.append(Input(files, relative, (lambda: document) if alone else named))

        if translation_file:
            if len(paths) != 1:
                raise QelensError("--translation-file goes with one file of sources.")
            files = paths[0], translation_file
            add(
                files,
                Path(translation_file.name),
                partial(ParallelText, readable(paths[0]), readable(translation_file), options),
            )
        for path in [] if translation_file else paths:
            if not path.is_dir():
                piped = path == STANDARD_STREAM and not options.input_format
                own = replace(options, input_format="jsonl") if piped else options
                try:
                    add((path,), Path(path.name), partial(open_document, readable(path), own))
                except UnknownFormatError as error:
                    advice = "For two text files, use --translation-file."
                    raise QelensError(f"{error} {advice}") from error
                continue
            for file in _files_in(path, tell):
                try:
                    with naming(f"In {file.parent}"):
                        add((file,), file.relative_to(path), partial(open_document, file, options))
                except NoColumnsError:  # such as a package.json
                    tell(f"{file}: passed over, as it has no source and translation columns")
        if not inputs:
            raise QelensError(f"Found no files of translations in {', '.join(map(str, paths))}.")
        yield inputs


def _files_in(folder: Path, tell: Callable[[str], None]) -> list[Path]:
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        # Hidden files, and the lock files that Excel keeps beside an open workbook.
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    for path in paths:
        if path.is_symlink() and path.is_dir():  # following it could go round in a circle
            tell(f"{path}: passed over, as it is a link to a folder; name it to read it")
    files = [path for path in paths if path.is_file()]
    # Someone could think that these were checked with their folder.
    unread = {ending(file): export for file in files if (export := readable_export(file))}
    for name, export in sorted(unread.items()):
        tell(f"{folder}: passed over files that end in .{name}; export them as {export}")
    return [file for file in files if ending(file) in FORMATS]


def _readable_twice(scratch: Path, path: Path) -> Path:
    """A pipe is saved to disk first, as readers go over a file more than once."""
    if path != STANDARD_STREAM and not path.exists():
        raise QelensError(f"There is no file or folder at {path}.")
    if path != STANDARD_STREAM and path.is_file():
        return path
    copy = Path(tempfile.mkdtemp(dir=scratch)) / ("stdin" if path == STANDARD_STREAM else path.name)
    with copy.open("wb") as file:
        if path == STANDARD_STREAM:
            shutil.copyfileobj(sys.stdin.buffer, file)
        else:
            with path.open("rb") as pipe:
                shutil.copyfileobj(pipe, file)
    return copy
