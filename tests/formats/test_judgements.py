from sample_files import save

from qelens.formats import open_document
from qelens.formats.judgements import read_judgements

HEADER = "id,target_lang,source,target\n"


def post_edits(folder, before, after):
    documents = (
        open_document(save(folder, name, HEADER + rows))
        for name, rows in (("mt.csv", before), ("pe.csv", after))
    )
    return read_judgements(*documents, None, print)


def test_a_recurring_segment_gets_its_own_post_edit(tmp_path):
    before = "k,de,Yes,Jo\nk,fr,Yes,Ui\nj,de,No,Ne\n"
    after = "j,de,No,Nein\nk,fr,Yes,Oui\nk,de,Yes,Ja\n"
    assert post_edits(tmp_path, before, after) == ["Ja", "Oui", "Nein"]


def test_a_post_edit_that_could_be_either_segments_is_neither(tmp_path):
    assert post_edits(tmp_path, "k,,Yes,Jo\nk,,Yes,Ui\n", "k,,Yes,Oui\n") == [None, None]


def test_post_edits_go_before_scores_with_a_notice(tmp_path):
    notices = []
    table = open_document(save(tmp_path, "a.csv", "source,mt,final,score\na,b,c,90\n"))
    assert read_judgements(table, None, None, notices.append) == ["c"]
    assert "--score-column" in notices[0]
