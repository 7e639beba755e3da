"""Excel workbooks. Only the XML of a sheet changes, so charts, images and formulas survive."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import Document, ReadOptions, Scored, Unit, check_size, naming
from qelens.formats.columns import Columns, NoColumnsError, find_header
from qelens.formats.xml_files import Element, XmlFile
from qelens.records import Result, Span

_COLUMNS = (*findings.COLUMNS, f"{findings.TOOL}_source", f"{findings.TOOL}_translation")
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


@dataclass(frozen=True)
class _Sheet:
    name: str
    member: str
    xml: XmlFile
    rows: list[Element]
    header: int  # its position among the rows
    columns: Columns


class Xlsx(Document):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self.can_annotate = not options.no_header
        self._sheets: list[_Sheet] = []
        try:
            with zipfile.ZipFile(path) as archive:
                check_size(f"{path.name}, unpacked,", sum(m.file_size for m in archive.infolist()))
                self._load(archive)
        except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, RuntimeError) as error:
            raise QelensError(
                f"{path.name} is not an xlsx workbook, or is damaged or has a password: {error}"
            ) from error

    def _load(self, archive: zipfile.ZipFile) -> None:
        def part(member: str) -> XmlFile:
            with archive.open(member) as file:  # no more than the size that was checked
                return XmlFile(self.path.name, file.read(archive.getinfo(member).file_size))

        workbook = part("xl/workbook.xml")
        self._ns = workbook.namespace
        links = {
            link.get("Id"): (
                link.get("Type", ""),
                posixpath.join("/xl", link.get("Target", ""))[1:],
            )
            for link in part("xl/_rels/workbook.xml.rels").root
        }
        self._strings = [
            self._text(string)
            for kind, member in links.values()
            if kind.endswith("/sharedStrings")
            for string in part(member).root
        ]
        members = {
            sheet.get("name"): links[sheet.xpath("string(@*[local-name()='id'])")][1]
            for sheet in workbook.root.iter(f"{self._ns}sheet")
        }
        wanted = (self.options.sheet or "").casefold()
        failures = []
        for name, member in members.items():
            if (wanted and name.casefold() != wanted) or any(
                s.member == member for s in self._sheets
            ):
                continue
            xml = part(member)
            rows = xml.root.findall(f"{self._ns}sheetData/{self._ns}row")
            try:
                with naming(f"{self.path.name}, sheet '{name}'"):
                    header, columns = find_header(map(self._values, rows), self.options)
            except NoColumnsError as error:
                failures.append(error)
                self.notices += [f"passed over sheet '{name}': no source and translation"] * bool(
                    rows
                )
            else:
                self._sheets.append(_Sheet(name, member, xml, rows, header, columns))
                self.notices += filter(None, [columns.notice])
        if not self._sheets:
            unknown = f"{self.path.name} has no sheet '{wanted}', only {', '.join(members)}."
            raise failures[0] if failures else QelensError(unknown)

    def _text(self, string: Element) -> str:
        # Pronunciation guides also hold <t> elements.
        runs = (t for t in string.iter(f"{self._ns}t") if t.getparent().tag != f"{self._ns}rPh")
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), "".join(t.text or "" for t in runs))

    def _cells(self, row: Element) -> Iterator[tuple[int, Element]]:
        column = -1
        for cell in row.iterchildren(f"{self._ns}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = _column_index(letters) if letters else column + 1
            yield column, cell

    def _values(self, row: Element) -> list[str]:
        values: list[str] = []
        for column, cell in self._cells(row):
            if len(cell) and column < _MAX_COLUMNS:
                values += [""] * (column - len(values))
                values.append(self._value(cell))
        return values

    def _value(self, cell: Element) -> str:
        """A formula gives the value that it last had."""
        if cell.get("t") == "inlineStr":
            return self._text(cell)
        value = cell.findtext(f"{self._ns}v") or ""
        if cell.get("t") == "b":
            return "TRUE" if value == "1" else "FALSE"
        if cell.get("t") != "s":
            return value
        if not value.isdecimal() or int(value) >= len(self._strings):
            raise QelensError(
                f"{self.path.name} is damaged: cell {cell.get('r')} has lost its text."
            )
        return self._strings[int(value)]

    def _read(self) -> Iterator[Unit]:
        for sheet in self._sheets:
            header = self._values(sheet.rows[sheet.header]) if sheet.header >= 0 else None
            for position, row in enumerate(sheet.rows[sheet.header + 1 :], start=sheet.header + 2):
                values = self._values(row)
                if values != header and not sheet.columns.is_blank(values):
                    number = row.get("r", "")
                    line = int(number) if number.isdecimal() else position
                    place = f"{sheet.name}!{line}" if len(self._sheets) > 1 else None
                    yield sheet.columns.unit(values, line, (sheet.member, row), default_id=place)

    def annotate(self, scored: Scored, out: Path) -> None:
        if not self.can_annotate:
            return super().annotate(scored, out)
        places = {sheet.member: self._make_room(sheet) for sheet in self._sheets}
        for unit, result in scored:
            member, row = unit.anchor
            self._put(row, places[member], self._result_cells(result))
        changed = {sheet.member: sheet.xml for sheet in self._sheets}
        with zipfile.ZipFile(self.path) as original, zipfile.ZipFile(out, "w") as copy:
            for name in original.namelist():
                content = changed[name].to_bytes() if name in changed else original.read(name)
                copy.writestr(name, content, zipfile.ZIP_DEFLATED, compresslevel=3)

    def _make_room(self, sheet: _Sheet) -> list[int]:
        """Our columns: where an earlier run put them, now cleared, or else after the last."""
        header = sheet.rows[sheet.header]
        names = self._values(header)
        used = (column for row in sheet.rows for column, cell in self._cells(row) if len(cell))
        free = iter(range(max(used) + 1, _MAX_COLUMNS * 32))
        places = [names.index(name) if name in names else next(free) for name in _COLUMNS]
        for row in sheet.rows[sheet.header :]:
            for column, cell in list(self._cells(row)):
                if column in places:
                    row.remove(cell)
            row.attrib.pop("spans", None)  # a hint at the row's width
        self._put(header, places, [self._text_cell(name) for name in _COLUMNS])
        for size in sheet.xml.root.findall(f"{self._ns}dimension"):
            last_row = size.get("ref", "").rpartition(":")[2].lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
            size.set("ref", f"A1:{_column_letters(max(len(names) - 1, *places))}{last_row}")
        return places

    def _put(self, row: Element, places: list[int], cells: list[Element]) -> None:
        present = list(self._cells(row))
        for column, cell in sorted(zip(places, cells, strict=True), key=lambda pair: pair[0]):
            if row.get("r"):
                cell.set("r", f"{_column_letters(column)}{row.get('r')}")
            following = next((other for index, other in present if index > column), None)
            if following is None:
                row.append(cell)
            else:
                following.addprevious(cell)

    def _result_cells(self, result: Result) -> list[Element]:
        _, status, described = findings.cells(result)
        score = etree.Element(f"{self._ns}c")
        if result["score"] is not None:
            etree.SubElement(score, f"{self._ns}v").text = str(result["score"])
        return [
            score,
            self._text_cell(status),
            self._text_cell(described),
            self._text_cell(result["source"], result["source_spans"]),
            self._text_cell(result["translation"], result["spans"]),
        ]

    def _text_cell(self, text: str, spans: list[Span] | None = None) -> Element:
        """An inline string, which is never taken for a formula."""
        cell = etree.Element(f"{self._ns}c", t="inlineStr")
        string = etree.SubElement(cell, f"{self._ns}is")
        for piece, span in findings.pieces(text[:_MAX_CELL], spans or []):
            run = etree.SubElement(string, f"{self._ns}r") if spans else string
            if span:
                style = etree.SubElement(run, f"{self._ns}rPr")
                for name, attributes in _STYLES[span["severity"]]:
                    etree.SubElement(style, f"{self._ns}{name}", attributes)
            escaped = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", piece)
            etree.SubElement(run, f"{self._ns}t", _PRESERVE).text = escaped
        return cell


def _column_index(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[:-4:-1])) - 1


def _column_letters(index: int) -> str:
    return (_column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
