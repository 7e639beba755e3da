"""Long jobs: units are scored a chunk at a time, each distinct segment once."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from pydantic_core import from_json, to_json

from qelens.errors import QelensError
from qelens.formats.base import Unit
from qelens.records import Result, Segment, unscored

Score = Callable[[Sequence[Segment]], list[Result]]

CHUNK = 1024  # segments; enough for the highlighter to sort them into even batches
_CHUNK_CHARACTERS = 1_000_000


def count_kept(journal: Path) -> int:
    """How many results an earlier job left."""
    if journal.is_file():
        with suppress(sqlite3.Error), closing(sqlite3.connect(journal)) as store:
            return store.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


class Job:
    """Results are kept on disk, so memory stays flat. With a `journal` they outlive a kill.

    `model` is the signature for rows that are not scored. Stored results are used only under the
    same `model` and `settings`.
    """

    def __init__(
        self,
        score: Score,
        model: str = "",
        settings: str = "",
        journal: Path | None = None,
        chunk: int = CHUNK,
    ) -> None:
        self._score, self._model, self._settings, self._chunk = score, model, settings, chunk
        try:
            # SQLite makes a private, temporary database for an empty name.
            self._store = sqlite3.connect(journal or "")
            self._store.execute("CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, result BLOB)")
        except sqlite3.Error as error:
            raise QelensError(f"Cannot keep results in {journal}: {error}") from error

    def close(self) -> None:
        self._store.close()

    def run(self, units: Iterable[Unit]) -> Iterator[tuple[Unit, Result]]:
        """Every unit with its result, in order."""
        chunk: list[Unit] = []
        characters = 0
        for unit in units:
            chunk.append(unit)
            characters += len(unit.segment.source) + len(unit.segment.translation)
            if len(chunk) >= self._chunk or characters >= _CHUNK_CHARACTERS:
                yield from self._finish(chunk)
                chunk, characters = [], 0
        yield from self._finish(chunk)

    def _finish(self, chunk: list[Unit]) -> Iterator[tuple[Unit, Result]]:
        keys = [None if unit.problem else self._key(unit.segment) for unit in chunk]
        try:
            results = self._results(
                {k: unit.segment for k, unit in zip(keys, chunk, strict=True) if k}
            )
        except sqlite3.Error as error:
            raise QelensError(f"Cannot keep the job's results on disk: {error}") from error
        for key, unit in zip(keys, chunk, strict=True):
            result = (
                results[key].copy() if key else unscored(unit.segment, unit.problem, self._model)
            )
            result["id"] = unit.segment.id or ""
            yield unit, result

    def _results(self, segments: dict[bytes, Segment]) -> dict[bytes, Result]:
        query = f"SELECT key, result FROM results WHERE key IN ({','.join('?' * len(segments))})"
        known = {key: from_json(stored) for key, stored in self._store.execute(query, [*segments])}
        if missing := [key for key in segments if key not in known]:
            new = dict(zip(missing, self._score([segments[key] for key in missing]), strict=True))
            with self._store:
                rows = ((key, to_json(result)) for key, result in new.items())
                self._store.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)
            known |= new
        return known

    def _key(self, segment: Segment) -> bytes:
        content = [value for name, value in vars(segment).items() if name != "id"]
        return hashlib.sha256(ascii((self._model, self._settings, content)).encode()).digest()[:16]
