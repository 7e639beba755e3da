"""Every format gives back what was put in, and annotating changes nothing else."""

import csv
import json
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from sample_files import WRITERS, annotate, pairs, score_as_clean, write

from qelens.formats.xml_files import remove

PIECES = [*"\n\"',;|<>&=\\# é猫😀\u2028", "NA", "null", "007", "12", "%s", "<b>", "]]>", "word"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)
# A bar would make plural forms in XLIFF. The last row always has a finding.
ROWS = st.lists(st.tuples(TEXT.filter(lambda text: "|" not in text), TEXT), max_size=4).map(
    lambda rows: [*rows, ("=12 hours", "=21 Stunden")]
)


def without_findings(path):
    ending = path.suffix[1:]
    if ending == "po":
        return re.sub(rb"(?m)^# qelens.*\n", b"", path.read_bytes())
    if ending == "xlsx":
        rows = openpyxl.load_workbook(path).active.iter_rows(max_col=2)
        return [[(cell.value, cell.data_type) for cell in row] for row in rows]
    if ending in ("csv", "tsv"):
        with path.open(newline="", encoding="utf-8") as file:
            return [row[:2] for row in csv.reader(file, delimiter=",\t"[ending == "tsv"])]
    if ending in ("json", "jsonl"):
        text = path.read_text("utf-8")
        rows = json.loads(text) if ending == "json" else map(json.loads, text.strip().split("\n"))
        return [{key: row[key] for key in row if key != "qelens"} for row in rows]
    root = etree.parse(path).getroot()
    remove(root.iter("{*}notes", "prop") if ending != "xlf" else root.iter("{*}note"))
    return etree.tostring(root)


def content(path):
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)
    return path.read_bytes()


@pytest.mark.parametrize("ending", WRITERS)
@settings(max_examples=15)
@given(rows=ROWS)
def test_round_trip(ending, rows, tmp_path_factory):
    original = write(tmp_path_factory.mktemp("files"), ending, rows)
    before = original.read_bytes()
    once = annotate(original)
    assert pairs(original) == pairs(once) == rows
    assert original.read_bytes() == before
    assert "major" in str(content(once))
    assert without_findings(once) == without_findings(original)
    assert content(annotate(once)) == content(once)
    assert "major" not in str(content(annotate(once, score_as_clean)))


@pytest.mark.parametrize("ending", ["xlf", "xliff", "po"])
@pytest.mark.parametrize(("mark", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_a_file_whose_faults_are_gone_is_restored_to_the_byte(ending, mark, newline, tmp_path):
    path = write(tmp_path, ending, [("12 hours", "21 Stunden"), ("Yes", "Ja")])
    path.write_bytes(mark + path.read_bytes().replace(b"\n", newline))
    assert annotate(annotate(path), score_as_clean).read_bytes() == path.read_bytes()
