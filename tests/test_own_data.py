import json

import pandas as pd
import pytest
from conftest import copy_project, run_in

from qelens import Highlighter, QelensError
from qelens.corpus.tables import read_table
from qelens.stages.own_data import train_own
from qelens.stages.settings import Settings, overridden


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
        (480, {"worst_score": 100, "best_score": 0}, "own.worst_score"),
        (480, {"reading": {"source_column": "a"}}, "own.reading.source_column is"),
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


def test_a_guessed_direction_is_logged(settings, tmp_path, caplog):
    (table := tmp_path / "table.csv").write_text("en,ro,score\nwater,apa,90\n")
    own = settings.own.model_copy(update={"table": table})
    with pytest.raises(QelensError, match="has 1 rows"):
        train_own(own, settings.training, tmp_path / "model", tmp_path)
    assert "as it comes before ro; see own.reading.source_lang" in caplog.text


def test_rows_past_the_window_are_left_out_of_both_splits(settings, rows, tmp_path, caplog):
    long = rows[:60].assign(source=[f"{n} {'apa ' * 200}" for n in range(60)])
    pd.concat([rows[:150], long]).to_csv(tmp_path / "table.csv", index=False)
    changes = {"table": tmp_path / "table.csv", "best_score": 5, "reading": {"score_column": 3}}
    recipe = settings.training.model_copy(update={"epochs": 1})
    train_own(settings.own.model_copy(update=changes), recipe, tmp_path / "model", tmp_path)
    assert "Left out 60 rows" in caplog.text


def test_hter_mirrors_the_score_of_a_model_that_learned_nothing(settings, rows, tmp_path):
    rows.assign(Score=rows["Score"].to_numpy()[::-1]).to_csv(tmp_path / "table.csv", index=False)
    own = settings.own.model_copy(update={"table": tmp_path / "table.csv", "best_score": 5})
    train_own(own, settings.training.model_copy(update={"epochs": 1}), tmp_path / "model", tmp_path)
    results = Highlighter.load(tmp_path / "model").highlight(rows.source[:9], rows.translation[:9])
    assert [r["hter"] for r in results] == pytest.approx(
        [1 - r["score"] / 100 for r in results], abs=0.002
    )


def test_our_own_scores_are_not_learned(settings, highlighter, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps(highlighter.highlight("apa", "water")[0]))
    own = settings.own.model_copy(update={"table": tmp_path / "a.jsonl"})
    with pytest.raises(QelensError, match="own scores"):
        train_own(own, settings.training, tmp_path / "model", tmp_path)


@pytest.mark.parametrize(
    "change", [{"attribution": {"limes": {}}}, {"release": {"student_rows": {"ru_en": 5}}}]
)
def test_a_misspelt_method_or_pair_is_refused(settings, change):
    with pytest.raises(ValueError, match="is not among"):
        Settings.model_validate(overridden(settings.model_dump(), change))
