"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class QelensError(Exception):
    """A problem with input or settings. The message names the cause and, if known, the fix."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file when a parser fails. Some raise a bare Exception."""
    try:
        yield
    except Exception as error:
        raise QelensError(f"Could not read {path}: {error}") from error
