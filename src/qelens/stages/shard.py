"""Highlighting a corpus on many machines: split, score each shard, merge in order.

Segments are dealt out in turn, like cards, so shards cost the same and no count is needed first.
"""

import gzip
import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, nullcontext
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import IO, Any

from fsspec import url_to_fs

from qelens.atomic import atomic_output
from qelens.errors import QelensError
from qelens.formats import open_document
from qelens.formats.base import Document, ReadOptions, Unit
from qelens.highlight.jobs import Job
from qelens.records import Segment
from qelens.reports.review_outputs import WRITERS

ANNOTATED = "annotated"
MAX_SHARDS = 256  # each is an open file here, and a pod


def fetch_corpus(url: str, out: Path) -> None:
    """Copy a file, by its path or a URL such as s3://bucket/name.tmx, into the folder `out`."""
    system, path = url_to_fs(url)
    if not system.isfile(path):
        raise QelensError(f"There is no file at {url}.")
    with atomic_output(out) as draft:
        draft.mkdir()
        system.get_file(path, str(draft / Path(path).name))


def check_output(corpus_url: str, output_url: str, format_: str) -> None:
    """What would otherwise fail last of all."""
    if format_ not in (*WRITERS, ANNOTATED):
        raise QelensError(f"The format is one of {', '.join(WRITERS)} or {ANNOTATED}.")
    if output_url and url_to_fs(output_url) == url_to_fs(corpus_url):
        raise QelensError("The output is the corpus, which is never overwritten.")


def split(corpus: Path, options: dict[str, Any], count: int, out: Path) -> list[str]:
    """Write `count` shards into the folder `out`, and return their names."""
    if not 1 <= count <= MAX_SHARDS:
        raise QelensError(f"There can be from 1 to {MAX_SHARDS} shards.")
    names = [f"{number:03}.jsonl.gz" for number in range(count)]
    with atomic_output(out) as draft, ExitStack() as stack:
        draft.mkdir()
        files = [stack.enter_context(_create(draft / name)) for name in names]
        for unit, file in zip(_document(corpus, options).units(), cycle(files), strict=False):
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
    with gzip.open(path) as file:
        yield from map(json.loads, file)
