"""JSON and JSON Lines: an object for each segment."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import simplejson

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import (
    Document,
    ReadOptions,
    Scored,
    Unit,
    check_nodes,
    read_lines,
    read_whole,
    wrong_encoding,
)
from qelens.formats.column_names import named_columns, parse_name
from qelens.formats.columns import NoColumnsError, find_columns, no_columns
from qelens.records import Result, Segment

_FIRST_ROWS = 100  # if none of these is a segment, the file is something else

_KEY = re.compile(r"""[{,]\s*+["']?([^"'{},:]{1,60}+)["']?\s*+:""")

_columns_of = lru_cache(maxsize=64)(find_columns)
_dumps = partial(simplejson.dumps, ensure_ascii=False, allow_nan=True)


class Number(simplejson.RawJSON):
    """As it was written: a float would lose digits in the annotated copy."""

    def __str__(self) -> str:
        return self.encoded_json


class _Objects(Document):
    _is_broken = False  # as opposed to sound JSON about something else

    def _unit(self, row: Any, line: int) -> Unit:
        if not isinstance(row, dict):
            return _bad_row(line, "The row is not a JSON object.")
        try:
            numeric = tuple(i for i, value in enumerate(row.values()) if not isinstance(value, str))
            columns = _columns_of(tuple(row), self.options, numeric)
            if columns is None:
                raise no_columns(list(row), self.options)
        except QelensError as error:
            self._is_broken |= not isinstance(error, NoColumnsError)
            return _bad_row(line, f"In this row, {error}", row)
        self.notices = self.notices or columns.notices
        return columns.unit(list(row.values()), line, row)

    def _check_first_rows(self) -> None:
        units = list(islice(self._read(), _FIRST_ROWS))
        if units and not any(unit.fields for unit in units):
            kind = QelensError if self._is_broken else NoColumnsError
            raise kind(f"{self.path.name}, row {units[0].line}: {units[0].problem}")
        self.is_report = bool(units) and all(
            tuple(unit.anchor or ()) == tuple(Result.__annotations__) for unit in units
        )


class JsonLines(_Objects):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        if "\0" in next(self._lines(), ""):
            raise wrong_encoding(path, options.encoding)
        self._check_first_rows()

    def _lines(self) -> Iterator[str]:
        return read_lines(self.path, self.options.encoding, newline="")

    def _read(self) -> Iterator[Unit]:
        for number, line in enumerate(self._lines(), start=1):
            if line := line.removeprefix("\ufeff").strip():
                try:
                    yield self._unit(json.loads(line, strict=False, parse_float=Number), number)
                except (ValueError, RecursionError) as error:
                    self._is_broken = True
                    hint = " For one JSON value, use --input-format json." * (line[-1] in "[{")
                    yield _bad_row(number, f"The line is not valid JSON: {_reason(error)}.{hint}")

    def annotate(self, scored: Scored, out: Path) -> None:
        lines = enumerate(self._lines(), start=1)
        with out.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            for unit, result in scored:
                for number, line in lines:
                    if number == unit.line and unit.anchor is not None:
                        _add_findings(unit.anchor, result)
                        line = _dumps(unit.anchor) + "\n"
                    file.write(line)
                    if number == unit.line:
                        break
            file.writelines(line for _, line in lines)


class Json(_Objects):
    """A list of segments, an object that holds one such list, or a segment with no other text."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        content = read_whole(path)
        check_nodes(path.name, content, b"[{,")
        try:
            text = content.decode(options.encoding).removeprefix("\ufeff")
            self._root = json.loads(text, parse_float=Number)
        except (UnicodeError, LookupError) as error:
            raise wrong_encoding(path, options.encoding) from error
        except (ValueError, RecursionError) as error:
            raise (QelensError if _may_hold_segments(text, options) else NoColumnsError)(
                f"{path.name} is not valid JSON: {_reason(error)}, on line "
                f"{getattr(error, 'lineno', 1)}. For an object a line, use --input-format jsonl."
            ) from error
        self._rows = self._root if isinstance(self._root, list) else [self._root]
        if isinstance(self._root, dict) and not self._is_one_segment():
            lists = {key: value for key, value in self._root.items() if self._holds_segments(value)}
            if len(lists) > 1:
                raise QelensError(f"{path.name} has segments under several keys: {list(lists)}.")
            if not lists and self._unit(self._root, 1).fields:
                raise NoColumnsError(
                    f"{path.name} is one object with other text beside a source and a translation, "
                    "as a file of one language is. If it is a segment, put it in a list."
                )
            self._rows = next(iter(lists.values()), self._rows)
        self._check_first_rows()

    def _is_one_segment(self) -> bool:
        """A locale's strings may have keys such as "source" and "target" among the rest."""
        known = self._unit(self._root, 1).fields.values()
        every = [value for key, value in self._root.items() if key != findings.TOOL]
        read, present = (sum(isinstance(v, str | dict) for v in side) for side in (known, every))
        return bool(known) and read == present

    def _holds_segments(self, value: Any) -> bool:
        return isinstance(value, list) and any(self._unit(r, 1).fields for r in value[:_FIRST_ROWS])

    def _read(self) -> Iterator[Unit]:
        return (self._unit(row, number) for number, row in enumerate(self._rows, start=1))

    def annotate(self, scored: Scored, out: Path) -> None:
        for unit, result in scored:
            if unit.anchor is not None:
                _add_findings(unit.anchor, result)
        text = _dumps(self._root, indent=2) + "\n"
        out.write_text(text, encoding="utf-8", errors="backslashreplace")


def _may_hold_segments(broken: str, options: ReadOptions) -> bool:
    """A tsconfig.json with comments does not, and need not stop its folder."""
    keys = list(set(_KEY.findall(broken)))
    if options.source_column:
        return bool(named_columns(options.source_column, keys))
    return any(role == "source" or language for role, language in map(parse_name, keys))


def _bad_row(line: int, problem: str, row: dict[str, Any] | None = None) -> Unit:
    """Keeps what can be told of the row, so that its record can be traced."""
    source, translation, id_ = ((row or {}).get(key) for key in ("source", "translation", "id"))
    texts = (text if isinstance(text, str) else "" for text in (source, translation))
    return Unit(
        Segment(next(texts), next(texts), None if id_ is None else str(id_)), line, problem, row
    )


def _reason(error: Exception) -> str:
    return (
        "it is nested too deeply"
        if isinstance(error, RecursionError)
        else getattr(error, "msg", str(error))
    )


def _add_findings(row: dict[str, Any], result: Result) -> None:
    repeated = ("id", "source", "translation", "words", "source_words")
    row[findings.TOOL] = {key: value for key, value in result.items() if key not in repeated}
