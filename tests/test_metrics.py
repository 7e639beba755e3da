import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score
from typer.testing import CliRunner

from qelens.attribution.signal import standardised
from qelens.cli.main import app
from qelens.errors import QelensError
from qelens.evaluation.metrics import bootstrap_interval, corpus_metrics, is_mixed, sentence_metrics
from qelens.evaluation.word_files import evaluate_files


def sentences(max_size):
    words = st.tuples(st.booleans(), st.integers(0, 4))  # few values, so that ties are common
    rows = st.lists(words, min_size=2, max_size=max_size).map(lambda row: np.array(row).T)
    return rows.filter(lambda row: is_mixed(row[0]))


@given(sentences(30))
def test_auc_and_ap_agree_with_scikit_learn(sentence):
    expected = [roc_auc_score(*sentence), average_precision_score(*sentence)]
    assert sentence_metrics(*sentence)[:2] == pytest.approx(expected)


@given(sentences(6))
def test_top_metrics_are_the_mean_over_every_way_to_break_ties(sentence):
    tags, scores = sentence
    rankings = np.array(
        [
            tags[sorted(order, key=lambda word: -scores[word])]
            for order in permutations(range(len(tags)))
        ]
    )
    expected = [rankings[:, 0].mean(), rankings[:, : tags.sum()].mean()]
    assert sentence_metrics(tags, scores)[2:] == pytest.approx(expected)


def test_views_are_measured_separately():
    by_view = sentence_metrics([1, 0, 0], [[3, 2, 1], [1, 2, 3]])
    assert by_view == pytest.approx(np.array([[1, 1, 1, 1], [0, 1 / 3, 0, 0]]))


def test_sentences_that_are_all_ok_or_all_bad_are_left_out():
    assert corpus_metrics([[0, 0], [1, 1], [0, 1], []], [[1, 2], [1, 2], [1, 2], []]).shape == (
        1,
        4,
    )


def test_the_bootstrap_interval_is_near_two_standard_errors():
    values = np.random.default_rng(1).normal(size=400)
    expected = values.mean() + np.array([-1.96, 1.96]) * values.std() / 20
    assert bootstrap_interval(values) == pytest.approx(expected, abs=0.015)


def write_files(folder, gold, scores):
    (folder / "gold").write_text(gold, encoding="utf-8")
    (folder / "scores").write_text(scores, encoding="utf-8")
    return folder / "gold", folder / "scores"


@pytest.mark.parametrize(
    "tags", ["0 1 0\n0 0\n1 0\n", "\ufeffok BAD OK\r\nOK\tOK\r\nbad OK\r\n\r\n"]
)
def test_evaluate_prints_json(tmp_path, tags):
    gold, scores = write_files(tmp_path, tags, "0.1 0.9 0.2\n1 2\n-1 1e-3\n")
    result = CliRunner().invoke(app, ["evaluate", f"--gold={gold}", f"--scores={scores}", "--json"])
    expected = {"n": 2, "auc": 0.5, "ap": 0.75, "acc_at_1": 0.5, "recall_at_k": 0.5}
    assert json.loads(result.stdout) == expected


@pytest.mark.parametrize(
    ("gold", "scores", "message"),
    [
        ("0 1\n0 1\n", "1 2\n", "has 2 lines, and .* has 1"),
        ("0 1\n0 1 0\n", "1 2\n1 2\n", "Line 2 has 3 tags"),
        ("0 0 0 1 0\n" * 3, "1 2\n1 2\n1 2 3\n", "Line 3 has 2 tags"),
        ("OK BAD\nOK\n", "0 1\n\n", "Line 2 has 1 tags in .* and 0 scores"),
        ("0 1\n", "1 nan\n", "line 1: 'nan' is not a finite number"),
        ("0 2\n", "1 2\n", "line 1: '2' is not 0, 1, OK or BAD"),
        ("0 0\n", "1 2\n", "No sentence"),
    ],
)
def test_evaluate_names_what_is_wrong(tmp_path, gold, scores, message):
    with pytest.raises(QelensError, match=message):
        evaluate_files(*write_files(tmp_path, gold, scores))


@pytest.mark.parametrize(
    ("right", "wrong"), [("0.1 ", "0.9"), ("OK ", "BAD"), ("9 0.1 ", "9 0.9 9")]
)
def test_gaps_are_not_measured_as_words(tmp_path, right, wrong):
    gold = "".join("BAD OK " * words + "OK BAD OK\n" for words in range(1, 12))
    scores = "".join(right * words + wrong + "\n" for words in range(1, 12))
    notices = []
    assert evaluate_files(*write_files(tmp_path, gold, scores), notices.append)["auc"] == 1
    assert "gaps" in notices[0]


@given(st.floats(-50, 50), st.integers(1, 40))
def test_equal_scores_standardise_to_zero(score, words):
    assert not standardised(np.full((2, words), score)).any()
