"""Output that appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_PREFIX = ".partial-"  # of the folder that a killed process leaves behind


@contextmanager
def atomic_output(destination: Path) -> Iterator[Path]:
    """Yield a path to make a file or folder at; it replaces `destination` on success."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=PARTIAL_PREFIX) as scratch:
        draft = Path(scratch) / destination.name
        yield draft
        if draft.is_dir() and destination.is_dir():
            shutil.rmtree(destination)
        draft.replace(destination)
