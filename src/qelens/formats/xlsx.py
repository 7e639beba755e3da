"""Excel workbooks. Only the XML of a sheet changes, so charts, images and formulas survive."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import Document, ReadOptions, Scored, Unit, check_size, naming
from qelens.formats.columns import Columns, NoColumnsError, find_header
from qelens.formats.worksheet import Worksheet, string_text
from qelens.formats.xml_files import XmlFile

_COLUMNS = (*findings.COLUMNS, f"{findings.TOOL}_source", f"{findings.TOOL}_translation")
_WIDTHS = dict(zip(_COLUMNS, (13, 15, 40, 70, 70), strict=True))


class _Table(NamedTuple):
    name: str
    sheet: Worksheet
    header: int  # its position among the rows
    columns: Columns


class Xlsx(Document):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self.can_annotate = not options.no_header
        self._tables: dict[str, _Table] = {}  # by their member of the archive
        self._nodes = 0
        try:
            with zipfile.ZipFile(path) as archive:
                check_size(f"{path.name}, unpacked,", sum(m.file_size for m in archive.infolist()))
                self._find_tables(archive)
        except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, RuntimeError) as error:
            raise QelensError(
                f"{path.name} is not an xlsx workbook, or is damaged or has a password: {error}"
            ) from error
        filled = sum(table.sheet.shared_characters for table in self._tables.values())
        check_size(f"{path.name}, with its cells filled in,", filled)

    def _part(self, archive: zipfile.ZipFile, member: str) -> XmlFile:
        part = XmlFile(self.path.name, _unpack(archive, member), self._nodes)
        self._nodes = part.nodes
        return part

    def _sheets(self, archive: zipfile.ZipFile) -> Iterator[tuple[str, str, Worksheet]]:
        workbook = self._part(archive, "xl/workbook.xml")
        links = list(self._part(archive, "xl/_rels/workbook.xml.rels").root)
        members = {
            link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links
        }
        strings = [
            string_text(string, workbook.namespace)
            for link in links
            if link.get("Type", "").endswith("/sharedStrings")
            for string in self._part(archive, members[link.get("Id")]).root
        ]
        names = {
            members[sheet.xpath("string(@*[local-name()='id'])")]: sheet.get("name", "")
            for sheet in workbook.root.iter(f"{workbook.namespace}sheet")
        }
        wanted = self.options.sheet
        chosen = [m for m in names if not wanted or names[m].casefold() == wanted.casefold()]
        if not chosen:
            raise QelensError(
                f"{self.path.name} has no sheet '{wanted}', only {[*names.values()]}."
            )
        for member in chosen:
            yield member, names[member], Worksheet(self._part(archive, member), strings)

    def _find_tables(self, archive: zipfile.ZipFile) -> None:
        failures = []
        for member, name, sheet in self._sheets(archive):
            try:
                with naming(f"{self.path.name}, sheet '{name}'"):
                    header, columns = find_header(map(sheet.values, sheet.rows), self.options)
            except NoColumnsError as error:
                failures.append(error)
                if sheet.rows:
                    self.notices.append(f"passed over sheet '{name}': no source and translation")
            else:
                self._tables[member] = _Table(name, sheet, header, columns)
                self.notices += columns.notices
        if not self._tables:
            raise failures[0]

    def _read(self) -> Iterator[Unit]:
        for member, (name, sheet, header, columns) in self._tables.items():
            names = sheet.values(sheet.rows[header]) if header >= 0 else []
            for row in sheet.rows[header + 1 :]:
                if columns.holds_segment(values := sheet.values(row), names):
                    line = int(row.get("r"))
                    place = f"{name}!{line}" if len(self._tables) > 1 else None
                    yield columns.unit(values, line, (member, row), default_id=place)

    def annotate(self, scored: Scored, out: Path) -> None:
        if not self.can_annotate:
            return super().annotate(scored, out)
        places = {m: t.sheet.add_columns(t.header, _WIDTHS) for m, t in self._tables.items()}
        for unit, result in scored:
            member, row = unit.anchor
            sheet = self._tables[member].sheet
            cells = [
                sheet.number_cell(result["score"]),
                *map(sheet.text_cell, findings.cells(result)[1:]),
                sheet.text_cell(result["source"], result["source_spans"]),
                sheet.text_cell(result["translation"], result["spans"]),
            ]
            sheet.put(row, places[member], cells)
        with zipfile.ZipFile(self.path) as original, zipfile.ZipFile(out, "w") as copy:
            for member in original.namelist():
                table = self._tables.get(member)
                content = table.sheet.xml.to_bytes() if table else _unpack(original, member)
                copy.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=3)


def _unpack(archive: zipfile.ZipFile, member: str) -> bytes:
    with archive.open(member) as file:  # never more than the size that was checked
        return file.read(archive.getinfo(member).file_size)
