"""The XML of one sheet in an Excel workbook: its cells' text, and new cells beside them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from lxml import etree

from qelens.errors import QelensError
from qelens.formats.findings import pieces
from qelens.formats.xml_files import Element, XmlFile
from qelens.records import Span

# Major words are also bold and underlined, for those who cannot tell the colours apart.
_STYLES = {
    "major": (("b", {}), ("color", {"rgb": "FFC00000"}), ("u", {})),
    "minor": (("i", {}), ("color", {"rgb": "FFB45F06"})),
}
_MAX_COLUMNS = 1024
_MAX_CELL = 32_767  # Excel's limit, in characters
_PRESERVE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def string_text(string: Element, namespace: str) -> str:
    # Pronunciation guides also hold <t> elements.
    runs = (t for t in string.iter(f"{namespace}t") if t.getparent().tag != f"{namespace}rPh")
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), "".join(t.text or "" for t in runs))


class Worksheet:
    def __init__(self, xml: XmlFile, strings: Sequence[str]) -> None:
        self.xml, self._ns, self._strings = xml, xml.namespace, strings
        self.rows: list[Element] = xml.root.findall(f"{self._ns}sheetData/{self._ns}row")
        number = 0
        for row in self.rows:  # a row need not state its number
            number = int(row.get("r") or number + 1)
            row.set("r", str(number))
        shared = xml.root.xpath("*/*/*[@t='s']/*[local-name()='v']/text()", smart_strings=False)
        # A string is stored once and may fill any number of cells.
        self.shared_characters = sum(len(strings[int(index)]) for index in shared)

    def values(self, row: Element) -> list[str]:
        values: list[str] = []
        for column, cell in self._cells(row):
            if len(cell) and column < _MAX_COLUMNS:
                values += [""] * (column - len(values))
                values.append(self._value(cell))
        return values

    def _cells(self, row: Element) -> Iterator[tuple[int, Element]]:
        column = -1
        for cell in row.iterchildren(f"{self._ns}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = _column_index(letters) if letters else column + 1
            yield column, cell

    def _value(self, cell: Element) -> str:
        """A formula gives the value that it last had."""
        kind = cell.get("t")
        if kind == "inlineStr":
            return string_text(cell, self._ns)
        value = cell.findtext(f"{self._ns}v") or ""
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        return self._strings[int(value)] if kind == "s" and value else value

    def add_columns(self, header: int, widths: dict[str, int]) -> list[int]:
        """Empty columns with these names: those that have them now, or else new ones."""
        names = self.values(self.rows[header])
        last = max(column for row in self.rows for column, cell in self._cells(row) if len(cell))
        if last + len(widths) >= _MAX_COLUMNS:
            raise QelensError(f"A sheet may have {_MAX_COLUMNS:,} columns, with the findings.")
        free = iter(range(last + 1, _MAX_COLUMNS))
        places = [names.index(name) if name in names else next(free) for name in widths]
        for row in self.rows[header:]:
            for cell in [cell for column, cell in self._cells(row) if column in places]:
                row.remove(cell)
            row.attrib.pop("spans", None)  # a hint at the row's width
        self.put(self.rows[header], places, [self.text_cell(name) for name in widths])
        for size in self.xml.root.findall(f"{self._ns}dimension"):
            size.set("ref", f"A1:{_column_letters(max(last, *places))}{self.rows[-1].get('r')}")
        self._widen(dict(zip(places, widths.values(), strict=True)))
        return places

    def _widen(self, widths: dict[int, int]) -> None:
        if (settings := self.xml.root.find(f"{self._ns}cols")) is None:
            settings = etree.Element(f"{self._ns}cols")
            self.rows[0].getparent().addprevious(settings)
        already_set = max((int(own.get("max", 0)) for own in settings), default=0)
        for column, width in sorted(widths.items()):
            if column >= already_set:
                extent = {"min": str(column + 1), "max": str(column + 1), "customWidth": "1"}
                etree.SubElement(settings, f"{self._ns}col", extent, width=str(width))

    def put(self, row: Element, places: list[int], cells: list[Element]) -> None:
        present = list(self._cells(row))
        for column, cell in sorted(zip(places, cells, strict=True), key=lambda pair: pair[0]):
            cell.set("r", f"{_column_letters(column)}{row.get('r')}")
            following = next((other for index, other in present if index > column), None)
            if following is None:
                row.append(cell)
            else:
                following.addprevious(cell)

    def number_cell(self, number: float | None) -> Element:
        cell = self.xml.root.makeelement(f"{self._ns}c")
        if number is not None:
            etree.SubElement(cell, f"{self._ns}v").text = str(number)
        return cell

    def text_cell(self, text: str, spans: list[Span] | None = None) -> Element:
        """An inline string, which is never taken for a formula."""
        cell = self.xml.root.makeelement(f"{self._ns}c", t="inlineStr")
        string = etree.SubElement(cell, f"{self._ns}is")
        for piece, span in pieces(text[:_MAX_CELL], spans or []):
            run = etree.SubElement(string, f"{self._ns}r") if spans else string
            if span:
                style = etree.SubElement(run, f"{self._ns}rPr")
                for name, attributes in _STYLES[span["severity"]]:
                    etree.SubElement(style, f"{self._ns}{name}", attributes)
            escaped = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", piece)
            etree.SubElement(run, f"{self._ns}t", _PRESERVE).text = escaped
        return cell


@lru_cache(maxsize=_MAX_COLUMNS)
def _column_index(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[:-4:-1])) - 1


def _column_letters(index: int) -> str:
    return (_column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
