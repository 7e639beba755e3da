import pytest
from conftest import copy_project, run_in

from qelens import Highlighter, QelensError
from qelens.corpus.tables import read_table
from qelens.stages.own_data import train_own


@pytest.fixture(scope="module")
def rows(data):
    table = read_table(data, "ro-en", "train")
    return table[["source", "translation"]].assign(Score=(1 + table["da"] / 25).round(1))


def test_a_table_with_no_word_tags_gives_a_model_that_highlights(rows, tmp_path):
    copy_project(tmp_path, profile="smoke", own={"worst_score": 1, "best_score": 5})
    rows.to_csv(tmp_path / "own/table.csv", sep=";", decimal=",", index=False)
    run_in(tmp_path, "dvc", "repro", "own/dvc.yaml")
    highlighter = Highlighter.load(tmp_path / "runs/own/model")
    assert "layers and thresholds are the defaults" in highlighter.manifest.supervision
    translations = ["cat sees big water road", "cat sees tuba water road"]
    right, wrong = highlighter.highlight(["pisica vede mare apa drum"] * 2, translations)
    assert right["score"] > wrong["score"] + 10
    assert max(wrong["words"], key=lambda word: word["risk"])["text"] == "tuba"


@pytest.mark.parametrize(
    ("count", "changes", "message"),
    [
        (480, {}, "own.worst_score"),
        (480, {"best_score": 3}, "own.worst_score"),
        (480, {"best_score": 0}, "own.worst_score"),
        (20, {"best_score": 5}, "has 20 rows"),
        (480, {"reading": {"colour": "red"}}, "own.reading"),
    ],
)
def test_a_table_that_cannot_be_learned_is_refused(
    settings, rows, tmp_path, count, changes, message
):
    rows[:count].to_csv(tmp_path / "table.csv", index=False)
    own = settings.own.model_copy(update={"table": tmp_path / "table.csv", **changes})
    with pytest.raises(QelensError, match=message):
        train_own(own, settings.training, tmp_path / "model", tmp_path)
