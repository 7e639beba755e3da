"""What every format provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from qelens.errors import QelensError
from qelens.records import Result, Segment
from qelens.text.language_tags import matching_tags, normal_tag

UNTRANSLATED = "Not translated yet."
# For formats that are read whole. Elements, attributes and JSON values are what cost memory.
MAX_BYTES = 128 * 2**20
MAX_NODES = 8_000_000
MAX_DEPTH = 100
MAX_LINE = 4 * 2**20  # characters, for formats that are read a line at a time

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command-line option of the same name."""

    input_format: str | None = None
    encoding: str = "utf-8"
    source_lang: str | None = None
    target_lang: str | None = None
    source_column: str | None = None
    translation_column: str | None = None
    id_column: str | None = None
    post_edit_column: str | None = None
    score_column: str | None = None
    no_header: bool = False
    sheet: str | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> ReadOptions:
        """From YAML or JSON, where a column or sheet such as 3 is a number."""
        names = [known.name for known in fields(cls)]
        if unknown := sorted(settings.keys() - names):
            raise QelensError(f"{unknown[0]!r} is not an option. Use {', '.join(names)}.")
        given: dict[str, Any] = {k: str(v) for k, v in settings.items() if v is not None}
        given["no_header"] = given.get("no_header", "").lower() in ("true", "1")
        return cls(**given)


@dataclass(frozen=True)
class Unit:
    """A segment and its place in a file."""

    segment: Segment
    line: int  # or row of a sheet, or item of a JSON list
    problem: str | None = None  # why it cannot be scored
    anchor: Any = None  # whatever the format needs to put findings back
    fields: dict[str, Any] = field(default_factory=dict)  # a table's cells, by their role
    unclear: dict[str, str] = field(default_factory=dict)  # why a role's column is in doubt
    blank_lines: int = 0  # in parallel text, those just before it


Scored = Iterable[tuple[Unit, Result]]


class Document(ABC):
    """Opening one checks that the file is of this format, and raises QelensError if not."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.options = path, options
        self.name = str(path)  # as shown to the user
        self.can_annotate = True
        self.is_report = False  # our own results, as opposed to an annotated copy
        self.notices: list[str] = []  # what was assumed or passed over

    @abstractmethod
    def _read(self) -> Iterator[Unit]: ...

    def annotate(self, scored: Scored, out: Path) -> None:
        """Write a copy in which these results replace any earlier findings of ours."""
        raise QelensError(f"{self.name} has no header or other place for findings.")

    def units(self) -> Iterator[Unit]:
        """In file order. One with no id gets its position, from 1."""
        for position, unit in enumerate(self._read(), start=1):
            segment = unit.segment
            texts = segment.source, segment.translation, segment.id or str(position)
            problem = unit.problem
            if any(map(_SURROGATE.search, texts)):
                problem = f"The text is not valid {self.options.encoding}. See --encoding."
            source, translation, id_ = (_SURROGATE.sub("\ufffd", text) for text in texts)
            segment = Segment(
                source,
                translation,
                id_,
                segment.source_lang or self.options.source_lang,
                segment.target_lang or self.options.target_lang,
                segment.plural,
                segment.protected,
            )
            yield replace(unit, segment=segment, problem=problem)

    def overruled_languages(self) -> Iterator[str]:
        """A notice for each language option that some unit contradicts."""
        given = self.options.source_lang, self.options.target_lang
        found = {unit.segment.languages for unit in self.units()} if any(given) else set()
        for at, (side, wanted) in enumerate(zip(("source", "target"), given, strict=True)):
            tags = sorted({tag for pair in found if (tag := pair[at])})
            others = (
                tag for tag in tags if wanted and not matching_tags(wanted, [normal_tag(tag)])
            )
            if own := next(others, None):
                yield f"its own {own[:40]} goes before --{side}-lang {wanted}"


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise QelensError(
            f"{name} holds {size / 2**20:,.0f} MB, and the limit for this format is "
            f"{MAX_BYTES // 2**20} MB. Split it; JSONL, CSV and TSV files have no limit."
        )


def check_nodes(name: str, content: bytes, marks: bytes, so_far: int = 0) -> int:
    """Refuse a file before parsing it, from a count of the characters that begin a node."""
    if (nodes := so_far + sum(map(content.count, marks))) > MAX_NODES:
        raise QelensError(f"{name} has more than {MAX_NODES:,} elements and values. Split it.")
    return nodes


def read_whole(path: Path) -> bytes:
    check_size(path.name, path.stat().st_size)
    return path.read_bytes()


def read_lines(
    path: Path, encoding: str, newline: str = "\n", errors: str = "surrogateescape"
) -> Iterator[str]:
    """Lines with their endings, and the first with its byte-order mark if it has one."""
    try:
        with path.open(encoding=encoding, newline=newline, errors=errors) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), start=1):
                if len(line) == MAX_LINE:
                    raise QelensError(
                        f"{path.name}, line {number}: a line may have {MAX_LINE:,} characters."
                    )
                yield line
    except (UnicodeError, LookupError) as error:
        raise wrong_encoding(path, encoding) from error


def wrong_encoding(path: Path, encoding: str) -> QelensError:
    return QelensError(
        f"{path.name} cannot be read as {encoding}. Save it as UTF-8, or name its encoding, as in "
        "--encoding cp1252 or --encoding utf-16."
    )


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put a file's name before the errors of code that does not know it."""
    try:
        yield
    except QelensError as error:
        raise type(error)(f"{place}: {error}") from error
