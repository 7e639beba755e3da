"""Segments with no container: two parallel text files, or one pair from the command line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from qelens.errors import QelensError
from qelens.formats.base import Document, ReadOptions, Unit, read_lines
from qelens.records import Segment


class ParallelText(Document):
    """A file has one kind of line ending, so U+2028 or a stray one in a segment shifts nothing."""

    def __init__(self, sources: Path, translations: Path, options: ReadOptions) -> None:
        super().__init__(translations, options)
        self.can_annotate = False
        self._paths = sources, translations
        counts, filled = zip(*map(self._count, self._paths), strict=True)
        # Blank lines at the end of one file are no segments, unless the other has text there.
        if min(counts) < max(filled):
            raise QelensError(
                f"{sources} has {counts[0]:,} lines and {translations} has {counts[1]:,}. "
                "Parallel files need the same number."
            )

    def _lines(self, path: Path) -> Iterator[str]:
        read = partial(read_lines, path, self.options.encoding, errors="strict")
        ending = "\n" if any(line.endswith("\n") for line in read("")) else "\r"
        return (line.removeprefix("\ufeff").rstrip("\r\n") for line in read(ending))

    def _count(self, path: Path) -> tuple[int, int]:
        """The number of lines, and the last that is not blank."""
        count = filled = 0
        for count, line in enumerate(self._lines(path), start=1):
            filled = count if line.strip() else filled
        return count, filled

    def _read(self) -> Iterator[Unit]:
        pairs = zip(*map(self._lines, self._paths), strict=False)
        last = 0
        for line, (source, translation) in enumerate(pairs, start=1):
            if source.strip() or translation.strip():
                yield Unit(
                    Segment(source, translation, str(line)), line, blank_lines=line - last - 1
                )
                last = line


class OnePair(Document):
    def __init__(self, source: str, translation: str, options: ReadOptions) -> None:
        super().__init__(Path("--translation"), options)
        self.name, self.can_annotate = "", False
        self._segment = Segment(source, translation)

    def _read(self) -> Iterator[Unit]:
        yield Unit(self._segment, 1)
