"""Highlighting a corpus on many machines: split, score each shard, merge in order.

Segments are dealt out in turn, like cards, so shards cost the same and no count is needed first.
"""

import gzip
import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import IO, Any

from fsspec import url_to_fs

from qelens.atomic import atomic_output
from qelens.errors import QelensError, reading
from qelens.formats import FORMATS, ending, open_document
from qelens.formats.base import Document, ReadOptions, Unit
from qelens.highlight.jobs import Job
from qelens.records import Segment
from qelens.reports.review_outputs import ANNOTATED, OTHER_ENDINGS, WRITERS, output_format

log = logging.getLogger(__name__)

MAX_SHARDS = 256  # each is an open file here, and a pod


def fetch_corpus(url: str, out: Path) -> None:
    """Copy a file, by its path or a URL such as s3://bucket/name.tmx, into the folder `out`."""
    system, path = url_to_fs(url)
    if not system.isfile(path):
        raise QelensError(f"There is no file at {url}.")
    with atomic_output(out) as draft:
        draft.mkdir()
        system.get_file(path, str(draft / Path(path).name))


def check_output(corpus_url: str, output_url: str) -> None:
    """What would otherwise fail last of all, or destroy the corpus."""
    if not output_url:
        return
    (system, path), corpus = url_to_fs(output_url), url_to_fs(corpus_url)
    is_corpus = (system, path) == corpus
    if "local" in system.protocol:
        if not next(filter(Path.exists, Path(path).parents)).is_dir():
            raise QelensError(f"The output {output_url} is inside a file.")
        with suppress(FileNotFoundError):  # samefile sees through links and letter case
            is_corpus = system == corpus[0] and Path(path).samefile(corpus[1])
    if is_corpus:
        raise QelensError("The output is the corpus, which is never overwritten.")
    if output_url.endswith("/") or ("local" in system.protocol and system.isdir(path)):
        raise QelensError(f"The output {output_url} is a folder. Name a file.")


def choose_format(corpus: Path, options: dict[str, Any], output_url: str, asked: str) -> str:
    """The format that was asked for, or else the one that the output's ending names."""
    document, name = _document(corpus, options), ending(Path(output_url))
    is_known = name in (*FORMATS, *WRITERS, *OTHER_ENDINGS)
    is_own = not asked and FORMATS.get(name) is type(document)
    return output_format(asked or (name if is_known else "jsonl"), is_own, lambda: document)


def split(corpus: Path, options: dict[str, Any], count: int, out: Path) -> list[str]:
    """Write `count` shards into the folder `out`, and return their names."""
    if not 1 <= count <= MAX_SHARDS:
        raise QelensError(f"There can be from 1 to {MAX_SHARDS} shards.")
    names = [f"{number:03}.jsonl.gz" for number in range(count)]
    document = _document(corpus, options)
    for notice in document.notices:
        log.warning("%s: %s", document.name, notice)
    with atomic_output(out) as draft, ExitStack() as stack:
        draft.mkdir()
        files = [stack.enter_context(_create(draft / name)) for name in names]
        for unit, file in zip(document.units(), cycle(files), strict=False):
            print(json.dumps([vars(unit.segment), unit.line, unit.problem]), file=file)
    return names


def highlight_shard(shard: Path, model: Path, method: str, pretokenized: bool, out: Path) -> None:
    """Write the shard's records into the folder `out`, under the shard's name."""
    from qelens import Highlighter

    highlighter = Highlighter.load(model, method or None)
    score = partial(highlighter.highlight_segments, pretokenized=pretokenized)
    units = (
        Unit(Segment(**fields | {"protected": tuple(fields["protected"])}), line, problem)
        for fields, line, problem in _rows(shard)
    )
    with closing(Job(score, highlighter.signature())) as job, atomic_output(out) as draft:
        draft.mkdir()
        with _create(draft / shard.name) as file:
            file.writelines(json.dumps(result) + "\n" for _, result in job.run(units))


def merge(
    corpus: Path, options: dict[str, Any], results: list[Path], format_: str, out: Path
) -> None:
    """Write what `qelens highlight --format` would, from `highlight_shard`'s folders."""
    document = _document(corpus, options)
    files = sorted((file for folder in results for file in folder.iterdir()), key=lambda f: f.name)
    readers = cycle([_rows(file) for file in files])

    def scored() -> Iterator:
        for unit, reader in zip(document.units(), readers, strict=False):
            result = next(reader, None)
            if result is None or result["id"] != unit.segment.id:
                raise QelensError(f"The shards have no result for line {unit.line}.")
            yield unit, result

    with atomic_output(out) as draft:
        if format_ == ANNOTATED:
            document.annotate(scored(), draft)
        else:
            with draft.open("wb") as file:
                WRITERS[format_]([(document.name, scored())], file)


def publish(file: Path, url: str) -> None:
    system, path = url_to_fs(url)
    # In an object store, an upload appears whole without our help.
    with atomic_output(Path(path)) if "local" in system.protocol else nullcontext(path) as draft:
        system.put_file(str(file), str(draft))


def _document(corpus: Path, options: dict[str, Any]) -> Document:
    (path,) = corpus.iterdir()
    document = open_document(path, ReadOptions.from_settings(options))
    document.name = path.name
    return document


def _create(path: Path) -> IO[str]:
    return gzip.open(path, "wt", compresslevel=1, encoding="ascii")


def _rows(path: Path) -> Iterator[Any]:
    with reading(path), gzip.open(path) as file:
        yield from map(json.loads, file)
