"""The XML of one sheet in an Excel workbook: its cells' text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from qelens.formats.cell_formats import CellFormats
from qelens.formats.xml_files import Element, XmlFile

MAX_COLUMNS = 1024
RANGE = re.compile(r"([A-Z]+)(\d+):([A-Z]+)(\d+)")
_NO_VALUE = "A formula has no value yet. Open the workbook in a spreadsheet program and save it."
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")


def string_text(string: Element, namespace: str) -> str:
    # Pronunciation guides also hold <t> elements.
    runs = (t for t in string.iter(f"{namespace}t") if t.getparent().tag != f"{namespace}rPh")
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), "".join(t.text or "" for t in runs))


class _Merge(NamedTuple):
    columns: range
    rows: range  # by their numbers


class Worksheet:
    def __init__(self, xml: XmlFile, strings: Sequence[str], formats: CellFormats) -> None:
        self.xml, self._ns, self._strings, self._formats = xml, xml.namespace, strings, formats
        self.rows: list[Element] = xml.root.findall(f"{self._ns}sheetData/{self._ns}row")
        number = 0
        for row in self.rows:  # a row need not state its number
            number = int(row.get("r") or number + 1)
            row.set("r", str(number))
        shared = xml.root.xpath("*/*/*[@t='s']/*[local-name()='v']/text()", smart_strings=False)
        # A string is stored once and may fill any number of cells.
        self.shared_characters = sum(len(strings[int(index)]) for index in shared)
        merged = xml.root.iterfind(f"{self._ns}mergeCells/{self._ns}mergeCell")
        self.merges = [
            _Merge(
                range(column_index(found[1]), column_index(found[3]) + 1),
                range(int(found[2]), int(found[4]) + 1),
            )
            for merge in merged
            if (found := RANGE.fullmatch(merge.get("ref", "")))
        ]

    @property
    def has_merges(self) -> bool:
        """Of several rows, each of which then shows the text."""
        return any(len(merge.rows) > 1 for merge in self.merges)

    def shown_rows(
        self, start: int, columns: Collection[int]
    ) -> Iterator[tuple[list[str], set[int]]]:
        """Each row's values, and which of these columns show a merged cell from a row above."""
        ends = {(m.columns.start, m.rows.start): m.rows.stop for m in self.merges}
        above: dict[int, tuple[str, int]] = {}
        for row in self.rows[start:]:
            number, values = int(row.get("r")), self.values(row)
            merged = {column for column, (_, end) in above.items() if number < end}
            for column in columns:
                if column in merged:
                    values += [""] * (column + 1 - len(values))
                    values[column] = above[column][0]
                elif column < len(values) and (column, number) in ends:
                    above[column] = values[column], ends[column, number]
            yield values, merged

    def values(self, row: Element) -> list[str]:
        values: list[str] = []
        for column, cell in self.cells(row):
            if len(cell) and column < MAX_COLUMNS:
                values += [""] * (column - len(values))
                values.append(self._value(cell))
        return values

    def cells(self, row: Element) -> Iterator[tuple[int, Element]]:
        column = -1
        for cell in row.iterchildren(f"{self._ns}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index(letters) if letters else column + 1
            yield column, cell

    def problem(self, row: Element, columns: Collection[int]) -> str | None:
        """Why a cell there has no value. A formula that a script wrote was never calculated."""
        for cell in (cell for column, cell in self.cells(row) if column in columns):
            if cell.get("t") == "e":
                return "A cell holds a spreadsheet's error, such as #N/A, and no text."
            is_formula = cell.find(f"{self._ns}f") is not None
            if is_formula and cell.get("t") != "str" and not self._value(cell):
                return _NO_VALUE
        return None

    def is_heading(self, row: Element, columns: Collection[int]) -> bool:
        """Whether one merged cell spans all of these columns."""
        spans = self._merged_columns.get(int(row.get("r")), ())
        return any(all(column in span for column in columns) for span in spans)

    @cached_property
    def _merged_columns(self) -> dict[int, list[range]]:
        by_first_row = defaultdict(list)
        for merge in self.merges:
            by_first_row[merge.rows.start].append(merge.columns)
        return by_first_row

    def _value(self, cell: Element) -> str:
        """A formula gives the value that it last had, and an error such as #N/A gives none."""
        kind = cell.get("t")
        if kind == "inlineStr":
            return string_text(cell, self._ns)
        value = "" if kind == "e" else cell.findtext(f"{self._ns}v") or ""
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if kind in (None, "n") and value:
            return self._formats.shown(value, cell.get("s", "0"))
        return self._strings[int(value)] if kind == "s" and value else value


@lru_cache(maxsize=MAX_COLUMNS)
def column_index(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[:-4:-1])) - 1
