import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_files import save, write
from scipy.stats import ttest_rel
from typer.testing import CliRunner

from qelens.cli.main import app
from qelens.errors import QelensError
from qelens.highlight.systems import standings

SOURCES = [f"apa mare {number}" for number in range(100, 140)]
GOOD = [f"water big {number}" for number in range(100, 140)]
BAD = [f"water tuba {number}" for number in range(200, 240)]


@pytest.fixture
def qelens(model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        arguments = [*line.split(), "--model", str(model_folder)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def outcomes(scores):
    return {(str(number), "en"): [(score, 0, 0)] for number, score in enumerate(scores)}


@given(seed=st.integers(0, 1000))
def test_gaps_agree_with_scipys_paired_test(seed):
    scores = np.random.default_rng(seed).uniform(0, 100, (2, 30))
    best, other = standings({"0": outcomes(scores[0]), "1": outcomes(scores[1])})
    expected = ttest_rel(scores[int(other.system)], scores[int(best.system)])
    assert other.gap == pytest.approx(other.score - best.score) and other.gap < 0
    assert other.p_value == pytest.approx(expected.pvalue)
    assert other.gap_interval == pytest.approx(tuple(expected.confidence_interval()))


def test_equal_systems_do_not_differ_and_repeats_are_no_evidence():
    assert standings({"a": outcomes(range(30)), "b": outcomes(range(30))})[1].p_value == 1
    _, worse = standings(
        {"a": {("x", "en"): [(90, 0, 0)] * 99}, "b": {("x", ""): [(10, 1, 1)] * 99}}
    )
    assert (worse.sources, worse.gap, worse.p_value) == (1, -80, None)


def test_files_lines_and_columns_give_one_ranking(qelens, highlighter, tmp_path):
    for name, lines in {"s": SOURCES, "bad": BAD, "good": GOOD}.items():
        save(tmp_path, name, "\n".join(lines))
    rows = map(",".join, zip(SOURCES, BAD, GOOD, strict=True))
    save(tmp_path, "all.csv", "\n".join(["source,bad,good", *rows]))
    bad = write(tmp_path, "tmx", [*zip(SOURCES, BAD, strict=True)][::-1]).name
    good = write(tmp_path, "po", [*zip(SOURCES, GOOD, strict=True), ("casa", "house")]).name
    expected = np.mean([result["score"] for result in highlighter.highlight(SOURCES, GOOD)])
    for arguments, winner in {
        "s --translation-file bad --translation-file good": "good",
        "all.csv --translation-column bad --translation-column good": "all.csv:good",
        f"{bad} {good}": good,
    }.items():
        first, second = json.loads((run := qelens(f"compare {arguments} --json")).stdout)
        assert (first["system"], first["sources"], first["gap"]) == (winner, 40, None)
        assert first["score"] == pytest.approx(expected, abs=0.02)
        assert (second["major"], second["p_value"] < 0.001) == (1, True)
    assert "left out 1 sources" in run.stderr
    assert qelens(f"compare {bad} {good}").stdout.splitlines()[2].endswith("<0.001")


def test_a_language_that_one_system_lacks_is_left_out(qelens, tmp_path):
    save(tmp_path, "a.csv", "source,target,target_lang\napa,water,en-GB\napa,,zh\n")
    save(tmp_path, "b.csv", "source,target,target_lang\napa,water,EN\n")
    run = qelens("compare a.csv b.csv --json")
    assert json.loads(run.stdout)[1]["gap"] == 0
    assert "a.csv: left out 1" in run.stderr


def test_varieties_stay_apart_and_a_language_can_be_chosen(qelens, tmp_path):
    header = "source,target,target_lang\n"
    save(tmp_path, "a.csv", f"{header}apa,water,zh-Hans\napa,,zh-Hant\napa,,de\n")
    save(tmp_path, "b.csv", f"{header}apa,water,zh_Hans\napa,water,de\n")
    assert json.loads(qelens("compare a.csv b.csv --json").stdout)[0]["sources"] == 2
    run = qelens("compare a.csv b.csv --json --target-lang zh")
    assert json.loads(run.stdout)[1]["gap"] == 0
    assert "b.csv: left out 1 segments that are not in zh" in run.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.po", 'msgid "apa"\nmsgstr "water"\n\nmsgid "casa"\nmsgstr ""\n'),
        ("a.json", '[{"source": "apa", "mt": "water"}, {"source": "casa", "mt": null}]'),
    ],
)
def test_a_system_does_not_gain_by_leaving_a_segment_out(qelens, name, text, tmp_path):
    whole = write(tmp_path, "csv", [("apa", "water"), ("casa", "tuba")]).name
    partial = save(tmp_path, name, text).name
    first, second = json.loads(qelens(f"compare {partial} {whole} --json").stdout)
    assert (first["system"], second["sources"]) == (whole, 2)


def test_systems_with_no_source_in_common_are_refused(qelens, tmp_path):
    names = (write(tmp_path, ending, [(ending, "water")]).name for ending in ("csv", "po"))
    with pytest.raises(QelensError, match="no source that every system"):
        qelens(f"compare {' '.join(names)}")


@pytest.mark.parametrize("option", ["--translation-file", "--translation-column", "--sheet"])
def test_other_commands_do_not_drop_one_of_two_inputs(qelens, option):
    with pytest.raises(QelensError, match=f"Give {option} once"):
        qelens(f"check s {option} a {option}=b")
