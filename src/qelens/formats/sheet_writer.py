"""New columns and cells in one sheet of an Excel workbook."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import count

from lxml import etree

from qelens.errors import QelensError
from qelens.formats.findings import pieces
from qelens.formats.worksheet import MAX_COLUMNS, RANGE, Worksheet, column_index
from qelens.formats.xml_files import Element
from qelens.records import Span

# Major words are also bold and underlined, for those who cannot tell the colours apart.
_STYLES = {
    "major": (("b", {}), ("color", {"rgb": "FFC00000"}), ("u", {})),
    "minor": (("i", {}), ("color", {"rgb": "FFB45F06"})),
}
_MAX_CELL = 32_767  # Excel's limit, in characters
_PRESERVE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class SheetWriter:
    def __init__(self, sheet: Worksheet, tables: Sequence[Element]) -> None:
        """`tables` are the roots of the parts for ranges that are formatted as tables."""
        self._sheet, self._rows, self._tables = sheet, sheet.rows, tables
        self._root, self._ns = sheet.xml.root, sheet.xml.namespace

    def add_columns(self, header: int, widths: dict[str, int]) -> list[int]:
        """Empty columns with these names: those that have them now, or else new ones."""
        names = self._sheet.values(self._rows[header])
        last = max(
            column for row in self._rows for column, cell in self._sheet.cells(row) if len(cell)
        )
        header_number = int(self._rows[header].get("r"))
        merged = (m.columns.stop - 1 for m in self._sheet.merges if m.rows.stop > header_number)
        last = max([last, *(c for c in merged if c < MAX_COLUMNS - 1)])  # but for a whole row
        if last + len(widths) >= MAX_COLUMNS:
            raise QelensError(f"A sheet may have {MAX_COLUMNS:,} columns, with the findings.")
        free = iter(range(last + 1, MAX_COLUMNS))
        places = [names.index(name) if name in names else next(free) for name in widths]
        for row in self._rows[header:]:
            for cell in [cell for column, cell in self._sheet.cells(row) if column in places]:
                row.remove(cell)
            row.attrib.pop("spans", None)  # a hint at the row's width
        self.put(self._rows[header], places, [self.text_cell(name) for name in widths])
        for size in self._root.findall(f"{self._ns}dimension"):
            size.set("ref", f"A1:{_column_letters(max(last, *places))}{self._rows[-1].get('r')}")
        self._extend_filters(dict(sorted(zip(places, widths, strict=True))), header_number)
        self._widen(dict(zip(places, widths.values(), strict=True)))
        return places

    def _extend_filters(self, names: dict[int, str], header_number: int) -> None:
        """Sorting by a filter or a table moves only the cells in its range."""

        def extend(element: Element) -> bool:
            found = RANGE.fullmatch(element.get("ref", ""))
            if not found or column_index(found[3]) != min(names) - 1:
                return False
            element.set("ref", f"{found[1]}{found[2]}:{_column_letters(max(names))}{found[4]}")
            return True

        holders = [self._root]
        for table in self._tables:
            # Excel repairs a file in which a table's columns differ from its header's cells.
            columns = table.find(f"{self._ns}tableColumns")
            fits = len(names) == max(names) - min(names) + 1 and columns is not None
            if (
                fits
                and re.match(rf"[A-Z]+{header_number}:", table.get("ref", ""))
                and extend(table)
            ):
                ids = count(max(map(int, columns.xpath("*/@id")), default=0) + 1)
                for name in names.values():
                    etree.SubElement(
                        columns, f"{self._ns}tableColumn", id=str(next(ids)), name=name
                    )
                columns.set("count", str(len(columns)))
                holders.append(table)
        for holder in holders:
            for filter_ in holder.findall(f"{self._ns}autoFilter"):
                extend(filter_)

    def _widen(self, widths: dict[int, int]) -> None:
        if (settings := self._root.find(f"{self._ns}cols")) is None:
            settings = etree.Element(f"{self._ns}cols")
            self._rows[0].getparent().addprevious(settings)
        for column, width in widths.items():
            number = column + 1
            covering = settings.xpath("*[@min <= $n and $n <= @max]", n=number)
            if any(own.get("min") == own.get("max") and not _is_hidden(own) for own in covering):
                continue
            # Unused columns often share one setting, which may hide them.
            for own in covering:
                settings.append(after := copy(own))
                own.set("max", str(number - 1))
                after.set("min", str(number + 1))
            extent = {"min": str(number), "max": str(number), "customWidth": "1"}
            etree.SubElement(settings, f"{self._ns}col", extent, width=str(width))
        settings[:] = sorted(settings.xpath("*[@min <= @max]"), key=lambda own: int(own.get("min")))

    def put(self, row: Element, places: list[int], cells: list[Element]) -> None:
        present = list(self._sheet.cells(row))
        for column, cell in sorted(zip(places, cells, strict=True), key=lambda pair: pair[0]):
            cell.set("r", f"{_column_letters(column)}{row.get('r')}")
            following = next((other for index, other in present if index > column), None)
            if following is None:
                row.append(cell)
            else:
                following.addprevious(cell)

    def number_cell(self, number: float | None) -> Element:
        cell = self._root.makeelement(f"{self._ns}c")
        if number is not None:
            etree.SubElement(cell, f"{self._ns}v").text = str(number)
        return cell

    def text_cell(self, text: str, spans: list[Span] | None = None) -> Element:
        """An inline string, which is never taken for a formula."""
        cell = self._root.makeelement(f"{self._ns}c", t="inlineStr")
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


def _is_hidden(column: Element) -> bool:
    return column.get("hidden") in ("1", "true")


def _column_letters(index: int) -> str:
    return (_column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
