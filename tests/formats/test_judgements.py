import json

import openpyxl
import pytest
from sample_files import save

from qelens.errors import QelensError
from qelens.formats import open_document
from qelens.formats.base import ReadOptions
from qelens.formats.judgements import read_judgements

HEADER = "id,target_lang,source,target\n"


def post_edits(folder, before, after):
    documents = (
        open_document(save(folder, name, HEADER + rows))
        for name, rows in (("mt.csv", before), ("pe.csv", after))
    )
    return read_judgements(*documents, None, print)


@pytest.mark.parametrize(
    ("reviewed", "expected"),
    [
        ("k,de-DE,Yes,Ja\nk,FR,Yes,Oui", ["Oui", "Ja"]),
        ("k,,Yes,Oui\nk,,Yes,Ja", ["Oui", "Ja"]),
        ("k,fr,Yes,Oui\nk,es,Yes,Sí", ["Oui", None]),
        ("k,de,Yes,Ja", [None, "Ja"]),
        ("k,,Yes,Ja", [None, None]),
    ],
)
def test_a_recurring_segment_gets_its_own_post_edit_or_none(reviewed, expected, tmp_path):
    assert post_edits(tmp_path, "k,fr,Yes,Ui\nk,de,Yes,Jo\n", reviewed) == expected


@pytest.mark.parametrize(
    "reviewed",
    [{"FR": "Oui", "DE": "Ja"}, {"German": "Ja", "French": "Oui"}],
    ids=["moved", "renamed"],
)
def test_sheets_with_the_same_ids_keep_their_post_edits(reviewed, tmp_path):
    def document(name, sheets):
        workbook = openpyxl.Workbook()
        for title, text in sheets.items():
            sheet = workbook.create_sheet(title)
            sheet.append(["id", "source", "target"])
            sheet.append(["k", "Yes", text])
        workbook.save(tmp_path / name)
        return open_document(tmp_path / name)

    documents = document("mt.xlsx", {"DE": "Jo", "FR": "Ui"}), document("pe.xlsx", reviewed)
    assert read_judgements(*documents, None, print) == ["Ja", "Oui"]


def test_rows_that_do_not_pair_get_a_notice_and_pair_by_a_named_id(tmp_path):
    rows = [f"r{n},Text {n},Wort {n}\n" for n in range(5)]
    before = save(tmp_path, "a.csv", "Ref,source,target\n" + "".join(rows))
    after = save(tmp_path, "b.csv", "Ref,source,target\n" + "".join(rows[1:]))
    for id_column, missing in ((None, 5), ("Ref", 1)):
        options, told = ReadOptions(id_column=id_column), []
        documents = (open_document(path, options) for path in (before, after))
        assert read_judgements(*documents, None, told.append).count(None) == missing
        assert ["--id-column" in notice for notice in told] == [True] * (not id_column)


def test_post_edits_go_before_scores_with_a_notice(tmp_path):
    notices = []
    table = open_document(save(tmp_path, "a.csv", "source,mt,final,score\na,b,c,90\n"))
    assert read_judgements(table, None, None, notices.append) == ["c"]
    assert "--score-column" in notices[0]


@pytest.mark.parametrize(("first", "second"), [("score", "human_score"), ("post_edit", "final")])
def test_rival_judgements_must_be_chosen_between(first, second, tmp_path):
    path = save(tmp_path, "a.csv", f"source,target,{first},{second}\na,b,90,20\n")
    with pytest.raises(QelensError, match=f"'{first}', '{second}' could be the"):
        read_judgements(open_document(path), None, None, print)
    chosen = open_document(path, ReadOptions(score_column=second))
    assert read_judgements(chosen, None, None, print) == [(20, True)]


def test_our_own_scores_are_no_judgements(highlighter, tmp_path):
    path = save(tmp_path, "a.jsonl", json.dumps(highlighter.highlight("apa", "water")[0]))
    with pytest.raises(QelensError, match="own scores"):
        read_judgements(open_document(path), None, None, print)


@pytest.mark.parametrize("blank", ["", " ", None, float("nan")])
@pytest.mark.parametrize(
    ("key", "given", "read"), [("post_edit", "c", "c"), ("score", 20, (20, True))]
)
def test_a_blank_judgement_is_none(blank, key, given, read, tmp_path):
    rows = [{"source": "a", "target": "b", key: value} for value in (given, blank)]
    path = save(tmp_path, "a.json", json.dumps(rows))
    assert read_judgements(open_document(path), None, None, print) == [read, None]


def test_po_post_edits_are_found_after_an_entry_is_added(tmp_path):
    entries = 'msgctxt "a"\nmsgid "Open"\nmsgstr "{}"\n\nmsgctxt "b"\nmsgid "Open"\nmsgstr "{}"\n'
    before = save(tmp_path, "mt.po", entries.format("Offen", "Auf"))
    after = 'msgid "New"\nmsgstr "Neu"\n\n' + entries.format("Öffnen", "Offen")
    documents = map(open_document, (before, save(tmp_path, "pe.po", after)))
    assert read_judgements(*documents, None, print) == ["Öffnen", "Offen"]
