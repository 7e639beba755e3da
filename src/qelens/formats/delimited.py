"""CSV and TSV. Rows are copied as they were written, with our cells after them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import MAX_LINE, Document, ReadOptions, Scored, Unit, naming, read_lines
from qelens.formats.columns import NoColumnsError
from qelens.formats.header import HEADER_ROWS, find_header, side_columns

_BOM = "\ufeff"
_SEPARATORS = ",;\t|"
_FEWEST_TYPED_CELLS = 3  # "1,000 rows" would make two


class _Row(NamedTuple):
    line: int
    text: str  # as in the file, with its line ending
    cells: list[str] | None  # None if its quotes make no sense


class Csv(Document):
    usual_separator = ","

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self.can_annotate = not options.no_header
        # A cell over the limit for a segment is one bad row, and not the end of the file.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        head = list(islice(filter(str.strip, self._lines()), HEADER_ROWS))
        self._quoted, self._padded = True, False
        separators = sorted(_SEPARATORS, key=lambda mark: mark != self.usual_separator)
        separators = [mark for mark in separators if any(mark in line for line in head)] or [","]
        if not options.no_header:
            # A later sentence, such as "In English, French, German", could pass for the header.
            separators.sort(key=self._first_line_of_names)
        failures = []
        for self._separator in separators:
            try:
                self._find_header()
                break
            except NoColumnsError as error:
                failures.append(error)
        else:
            raise failures[0]
        self._padded = any(cell.startswith(" ") for cell in self._header.cells or [])
        if self._separator == "\t" and self._has_bare_quotes():
            self._quoted = False
        self.notices += self._columns.notices
        self.is_report = tuple(self._header.cells or ()) == findings.REPORT_COLUMNS

    def _first_line_of_names(self, separator: str) -> float:
        """Where a table with this separator seems to begin."""
        self._separator = separator
        filled = (row for row in self._rows() if row.cells is None or any(row.cells))
        for row, below in pairwise(islice(filled, HEADER_ROWS + 1)):
            if side_columns(row.cells or [])[1:] and (below.cells is None or below.cells[1:]):
                return row.line
        return math.inf

    def _find_header(self) -> None:
        rows: list[_Row] = []

        def remember(row: _Row) -> list[str]:
            rows.append(row)
            return row.cells or []

        with naming(self.path.name):
            position, self._columns = find_header(map(remember, self._rows()), self.options)
        self._header = rows[position] if position >= 0 else _Row(0, "", None)
        # The lower row of a header may be the shorter.
        named = max(self._columns.index.values()) + 1
        self._width = max(len(self._header.cells), named) if self._header.cells else 0

    def _lines(self) -> Iterator[str]:
        return read_lines(self.path, self.options.encoding, newline="", errors="strict")

    def _rows(self) -> Iterator[_Row]:
        pending: list[str] = []

        def feed() -> Iterator[str]:
            for line in self._lines():
                pending.append(line)
                # Files that were joined have a mark each.
                yield line if pending[1:] else line.removeprefix(_BOM)

        reader = csv.reader(
            feed(),
            delimiter=self._separator,
            quoting=csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE,
            skipinitialspace=self._padded,
            strict=True,
        )
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            yield _Row(reader.line_num - len(pending) + 1, "".join(pending), cells)
            pending.clear()

    def _has_bare_quotes(self) -> bool:
        """Spreadsheets quote a TSV's cells; most programs join them with tabs and nothing else."""
        tabs = self._header.text.count("\t")
        for row in self._rows():
            lines = [line for line in row.text.split("\n") if line.strip()]
            whole_rows = all(line.count("\t") == (tabs or lines[0].count("\t")) for line in lines)
            if row.cells is None or (whole_rows and any("\t" in cell for cell in row.cells)):
                return True
        return False

    def _read(self) -> Iterator[Unit]:
        width = self._width
        needed = max(self._columns.index[role] for role in ("source", "translation")) + 1
        for line, text, cells in self._rows():
            if line <= self._header.line:
                continue
            if cells is None:
                if "\n" in text.rstrip("\r\n"):  # which rows it swallowed is anyone's guess
                    raise QelensError(
                        f"{self.path.name}, line {line}: a quotation mark opens a cell and is "
                        'never closed. Put the cell in quotes, and write its own as "".'
                    )
                yield Unit(
                    self._columns.unit([], line).segment, line, "The row's quotes are wrong."
                )
            elif self._columns.holds_segment(cells, self._header.cells or []) or (
                len(cells) < needed and _has_other_separator(cells)
            ):
                problem = None
                if len(cells) < needed or (width and "".join(cells[width:]).strip()):
                    problem = f"Expected {width or needed} cells, and the row has {len(cells)}."
                yield self._columns.unit(cells, line, problem=problem)

    def annotate(self, scored: Scored, out: Path) -> None:
        header = self._header.cells
        if header is None:
            return super().annotate(scored, out)
        earlier = [i for i, name in enumerate(header) if name in findings.COLUMNS]
        additions = chain(
            [(self._header.line, findings.COLUMNS)],
            ((unit.line, findings.cells(result)) for unit, result in scored),
        )
        rows = self._rows()
        with out.open("w", encoding=self.options.encoding, errors="replace", newline="") as file:
            for line, added in additions:
                for row in rows:
                    if row.line == line:
                        file.write(self._extended(row, added, earlier, self._width))
                        break
                    file.write(row.text)
            file.writelines(row.text for row in rows)

    def _extended(self, row: _Row, added: Sequence[str], earlier: list[int], width: int) -> str:
        if row.cells is None:
            return row.text
        body = row.text.rstrip("\r\n")
        ending = row.text[len(body) :]
        body += self._separator * (width - len(row.cells))
        cells = row.cells + [""] * (width - len(row.cells))
        if len(cells) > width and not "".join(cells[width:]).strip(" "):
            # Separators at the row's end would push our cells past their header.
            body, cells = body.rsplit(self._separator, len(cells) - width)[0], cells[:width]
        if earlier:
            # A row with too many cells has ours at its end, not under their header.
            shift = len(cells) - width if earlier[-1] == width - 1 else 0
            ours = [i + shift for i in earlier]
            tail = self._separator + self._joined(cells[i] for i in ours)
            if ours[-1] == len(cells) - 1 and body.endswith(tail):
                body = body.removesuffix(tail)
            else:
                mark = _BOM if body.startswith(_BOM) else ""
                body = mark + self._joined(c for i, c in enumerate(cells) if i not in ours)
        return body + self._separator + self._joined(added) + ending

    def _joined(self, cells: Iterable[str]) -> str:
        if not self._quoted:
            return self._separator.join(cells)
        line = io.StringIO()
        csv.writer(line, delimiter=self._separator).writerow(cells)
        return line.getvalue().removesuffix("\r\n")


class Tsv(Csv):
    usual_separator = "\t"


def _has_other_separator(cells: Sequence[str]) -> bool:
    """Then a short row is a segment that was typed wrongly, and not a heading."""
    inside = sum(len(re.findall(rf"[{_SEPARATORS}](?=\S)", cell)) for cell in cells)
    return inside > 0 and inside + len(cells) >= _FEWEST_TYPED_CELLS
