"""Excel workbooks. Only a sheet and its tables change, so charts, images and formulas survive."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import Document, ReadOptions, Scored, Unit, check_size, naming
from qelens.formats.cell_formats import CellFormats
from qelens.formats.columns import Columns, NoColumnsError
from qelens.formats.header import find_header
from qelens.formats.sheet_writer import SheetWriter
from qelens.formats.worksheet import Worksheet, string_text
from qelens.formats.xml_files import XmlFile

_COLUMNS = (*findings.COLUMNS, f"{findings.TOOL}_source", f"{findings.TOOL}_translation")
_WIDTHS = dict(zip(_COLUMNS, (13, 15, 40, 70, 70), strict=True))


class _Table(NamedTuple):
    name: str
    sheet: Worksheet
    header: int  # its position among the rows
    columns: Columns
    formatted: dict[str, XmlFile]  # the sheet's ranges that are formatted as tables, by member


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
        if any(table.sheet.has_merges for table in self._tables.values()):
            filled = sum(len(u.segment.source) + len(u.segment.translation) for u in self._read())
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
        parts = {
            kind: self._part(archive, members[link.get("Id")]).root
            for link in links
            if (kind := posixpath.basename(link.get("Type", ""))) in ("sharedStrings", "styles")
        }
        strings = [string_text(s, workbook.namespace) for s in parts.get("sharedStrings", [])]
        formats = CellFormats(workbook.root, parts.get("styles"))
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
            yield member, names[member], Worksheet(self._part(archive, member), strings, formats)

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
            except QelensError as error:
                raise QelensError(f"{error} Or read another sheet, with --sheet.") from error
            else:
                formatted = self._formatted_tables(archive, member)
                self._tables[member] = _Table(name, sheet, header, columns, formatted)
                self.notices += columns.notices
        if not self._tables:
            raise failures[0]

    def _formatted_tables(self, archive: zipfile.ZipFile, sheet: str) -> dict[str, XmlFile]:
        folder, name = posixpath.split(sheet)
        if (links := f"{folder}/_rels/{name}.rels") not in archive.NameToInfo:
            return {}
        members = (
            posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            for link in self._part(archive, links).root
            if link.get("Type", "").endswith("/table")
        )
        return {member: self._part(archive, member) for member in members}

    def _read(self) -> Iterator[Unit]:
        for name, unit in self._rows():
            id_ = unit.segment.id
            if len(self._tables) > 1 and (id_ is None or self._ids_recur):
                unit = replace(unit, segment=replace(unit.segment, id=f"{name}!{id_ or unit.line}"))
            yield unit

    @cached_property
    def _ids_recur(self) -> bool:
        """In several sheets, as where each language has its own."""
        sheets: dict[str, str] = {}
        ids = ((name, unit.segment.id) for name, unit in self._rows())
        return any(sheets.setdefault(id_, name) != name for name, id_ in ids if id_)

    def _rows(self) -> Iterator[tuple[str, Unit]]:
        for member, (name, sheet, header, columns, _) in self._tables.items():
            names = sheet.values(sheet.rows[header]) if header >= 0 else []
            sides = {columns.index["source"], columns.index["translation"]}
            shown = sheet.shown_rows(header + 1, columns.index.values())
            for row, (values, merged) in zip(sheet.rows[header + 1 :], shown, strict=True):
                has_own_text = any(values[i] for i in sides - merged if i < len(values))
                is_segment = has_own_text and columns.holds_segment(values, names)
                problem = sheet.problem(row, sides)
                if problem or (is_segment and not sheet.is_heading(row, sides)):
                    yield name, columns.unit(values, int(row.get("r")), (member, row), problem)

    def annotate(self, scored: Scored, out: Path) -> None:
        if not self.can_annotate:
            return super().annotate(scored, out)
        writers = {}
        changed: dict[str, XmlFile] = {}
        for member, table in self._tables.items():
            writers[member] = SheetWriter(table.sheet, [t.root for t in table.formatted.values()])
            changed |= {member: table.sheet.xml} | table.formatted
        places = {m: writers[m].add_columns(t.header, _WIDTHS) for m, t in self._tables.items()}
        for unit, result in scored:
            member, row = unit.anchor
            sheet = writers[member]
            cells = [
                sheet.number_cell(result["score"]),
                *map(sheet.text_cell, findings.cells(result)[1:]),
                sheet.text_cell(result["source"], result["source_spans"]),
                sheet.text_cell(result["translation"], result["spans"]),
            ]
            sheet.put(row, places[member], cells)
        with zipfile.ZipFile(self.path) as original, zipfile.ZipFile(out, "w") as copy:
            for member in original.namelist():
                part = changed.get(member)
                content = part.to_bytes() if part else _unpack(original, member)
                copy.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=3)


def _unpack(archive: zipfile.ZipFile, member: str) -> bytes:
    with archive.open(member) as file:  # never more than the size that was checked
        return file.read(archive.getinfo(member).file_size)
