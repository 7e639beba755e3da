import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import Table
from sample_files import annotate, pairs, save, units, write

from qelens.errors import QelensError
from qelens.formats.base import MAX_BYTES


def test_a_workbook_keeps_its_parts_and_gets_coloured_words(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("Texts")
    for row in (["Title"], [], ["English", "German", "Sum"], ["=12 hours", "21 Stunden", "=1+1"]):
        sheet.append(row)
    sheet["A4"].data_type = "s"
    sheet["F4"].number_format = "0.0"  # a formatted, empty cell where ours go
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 4))
    sheet.add_chart(chart)
    workbook.save(path := tmp_path / "a.xlsx")

    out = annotate(path)
    with zipfile.ZipFile(path) as before, zipfile.ZipFile(out) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    row = openpyxl.load_workbook(out, rich_text=True)["Texts"][4]
    assert [cell.data_type for cell in row] == ["s", "s", "f", "n", "s", "s", "s", "s"]
    number, rest = row[-1].value
    assert (number.text, number.font.color.rgb, str(rest)) == ("21", "FFC00000", " Stunden")
    assert [unit.line for unit in units(out)] == [4]


def workbook_of(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def test_a_merged_cell_counts_in_each_of_its_rows_unless_it_is_a_heading(tmp_path):
    rows = [("source", "target"), ("a", "x"), (None, "y"), ("b", "z"), (None, None), ("Part",)]
    workbook = workbook_of(A=rows)
    for cells in ("A2:A3", "A4:A5", "B4:B5", "A6:AMJ6"):
        workbook["A"].merge_cells(cells)
    workbook.save(path := tmp_path / "a.xlsx")
    assert pairs(annotate(path)) == [("a", "x"), ("a", "y"), ("b", "z")]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1 / 3, "0%", "33%"),
        (0.125, "0%_)", "13%"),
        (0.5, r"0.00\ %", "50.00%"),
        (5, '0"%"', "5"),
        (1.1 * 3, "General", "3.3"),
        (0.00001, "General", "0.00001"),
        (5, "#,##0.00 CHF", "5"),
        (1.5, "[h]:mm", "1.5"),
        (datetime.date(2024, 5, 1), "[$-409]d mmmm yyyy", "2024-05-01"),
        (datetime.time(12, 0), "h:mm", "12:00"),
    ],
)
def test_dates_and_percentages_are_not_read_as_stored(value, code, shown, tmp_path):
    workbook = workbook_of(A=[("source", "target"), ("a", value)])
    workbook["A"]["B2"].number_format = code
    workbook.save(path := tmp_path / "a.xlsx")
    assert pairs(path) == [("a", shown)]


def test_findings_are_in_view_and_sort_with_their_rows(tmp_path):
    workbook = workbook_of(A=[("source", "target"), ("a", "b"), ("A heading",)])
    workbook["A"].merge_cells("A3:D3")
    workbook["A"].column_dimensions.group("C", "XFD", hidden=True)
    workbook["A"].auto_filter.ref = "A1:D3"
    workbook.save(path := tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(annotate(annotate(path)))["A"]
    assert (sheet["E1"].value, sheet.auto_filter.ref) == ("qelens_score", "A1:I3")
    hidden = [(own.min, own.max) for own in sheet.column_dimensions.values() if own.hidden]
    assert hidden == [(3, 4), (10, 16384)]


def test_a_range_formatted_as_a_table_takes_in_the_findings(tmp_path):
    workbook = workbook_of(A=[("source", "target"), ("a", "b")])
    workbook["A"].add_table(Table(displayName="Strings", ref="A1:B2"))
    workbook.save(path := tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(annotate(annotate(path)))["A"]
    table = sheet.tables["Strings"]
    assert table.ref == table.autoFilter.ref == "A1:G2"
    assert table.column_names == [cell.value for cell in sheet[1]]
    assert [column.id for column in table.tableColumns] == [*range(1, 8)]


@pytest.mark.parametrize(("second", "ids"), [("k", ["DE!k", "FR!k"]), ("j", ["k", "j"])])
def test_ids_that_recur_get_their_sheets_name(second, ids, tmp_path):
    header = ("id", "source", "target")
    workbook = workbook_of(DE=[header, ("k", "a", "b")], FR=[header, (second, "a", "c")])
    workbook.save(path := tmp_path / "a.xlsx")
    assert [unit.segment.id for unit in units(path)] == ids


def test_workbooks_past_the_limit_or_damaged_are_refused(tmp_path):
    path = write(tmp_path, "xlsx", [("NA", "null"), ("007", "Ja, gut")])
    with pytest.raises(QelensError, match="damaged"):
        units(save(tmp_path, "cut.xlsx", path.read_bytes()[:500]))
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/big.xml", bytes(MAX_BYTES))
    with pytest.raises(QelensError, match="unpacked"):
        units(path)


def with_shared_strings(folder, strings, rows):
    """As Excel saves text, which openpyxl does not."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    link = '<Relationship Id="s" Type="x/sharedStrings" Target="sharedStrings.xml"/></Rel'
    cells = ("".join(f'<c t="s"><v>{index}</v></c>' for index in row) for row in rows)
    sheet = f"<worksheet {main}><sheetData><row>{'</row><row>'.join(cells)}</row></sheetData>"
    with zipfile.ZipFile(write(folder, "xlsx", [])) as empty:
        parts = {name: empty.read(name).decode() for name in empty.namelist()}
    parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace("</Rel", link)
    parts["xl/sharedStrings.xml"] = f"<sst {main}><si>{'</si><si>'.join(strings)}</si></sst>"
    parts["xl/worksheets/sheet1.xml"] = f"{sheet}</worksheet>"
    with zipfile.ZipFile(path := folder / "shared.xlsx", "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def test_shared_strings(tmp_path):
    rich = "<r><t>猫</t></r><r><rPr><b/></rPr><t>だ</t></r><rPh><t>ねこ</t></rPh>"
    strings = ["<t>ja</t>", "<t>en</t>", rich, "<t>a_x000D_cat</t>", f"<t>{'a' * 32_000}</t>"]
    path = with_shared_strings(tmp_path, strings, [(0, 1), (2, 3)])
    assert pairs(path) == pairs(annotate(path)) == [("猫だ", "a\rcat")]
    with pytest.raises(QelensError, match="cells filled in"):
        units(with_shared_strings(tmp_path, strings, [(0, 1), *[(4, 4)] * 3000]))
    with pytest.raises(QelensError, match="damaged"):
        units(with_shared_strings(tmp_path, strings, [(0, 1), (2, 9)]))


def test_a_formula_that_was_never_calculated_is_an_error(tmp_path):
    book = openpyxl.Workbook()
    for row in (["source", "target", "n"], ["=A4", "=B4"], ["No", "=B4"], ["Yes", "Ja", "=1"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    problems = [unit.problem or "" for unit in units(tmp_path / "a.xlsx")]
    assert ["formula" in problem for problem in problems] == [True, True, False]


def test_a_workbooks_header_may_take_two_rows(tmp_path):
    rows = [("Source", None, "Target"), ("Language", "Text"), ("en", "Yes", "Ja")]
    workbook_of(A=rows).save(path := tmp_path / "a.xlsx")
    assert pairs(path) == pairs(annotate(path)) == [("Yes", "Ja")]


def test_a_spreadsheets_error_is_no_text(tmp_path):
    rows = [("source", "target", "post-edit"), ("Yes", "#N/A", "Ja"), ("No", "Nein", "#N/A")]
    workbook_of(A=rows).save(path := tmp_path / "a.xlsx")
    failed, unedited = units(path)
    assert "#N/A" in failed.problem
    assert (unedited.problem, unedited.fields["post_edit"]) == (None, "")
