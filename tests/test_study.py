"""The paper's study, through DVC on the smoke corpus."""

import json
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from conftest import copy_project, install_attributor, run_in
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from qelens import QelensError
from qelens.attribution.integrated_gradients import IntegratedGradients
from qelens.cli.main import app
from qelens.corpus.frequencies import read_counts
from qelens.corpus.tables import read_table
from qelens.corpus.toy import spoil
from qelens.evaluation.by_layer import top_word_frequencies
from qelens.evaluation.comparison import estimate
from qelens.evaluation.stored import read_all
from qelens.evaluation.word_files import evaluate_files, write_values
from qelens.model.model import Model
from qelens.reports.document import Section, write_report
from qelens.reports.heatmap import Heatmap
from qelens.stages.exchange import import_scores
from qelens.stages.paper_report import paper_report
from qelens.stages.settings import load_settings
from qelens.stages.toy import toy_task


def outside_tool(folder, rows):
    (folder / "oracle/mlqe-pe/ro-en").mkdir(parents=True)
    (folder / "oracle/supervision.txt").write_text("the answers & 100% luck\n")
    write_values(folder / "oracle/mlqe-pe/ro-en/target.submission", rows)


@pytest.fixture(scope="module")
def project(data, model_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    paper = {
        "profile": "smoke",
        "pairs": ["ro-en"],
        "methods": ["integrated_gradients"],
        "da_methods": ["lime", "position"],
        "student": str(model_folder),
    }
    lime = {"attribution": {"lime": {"test_rows": None, "protocol_rows": 12}}}
    copy_project(folder, paper=paper, attribution={"position": {}}, profiles={"smoke": lime})
    outside_tool(folder / "paper/outside", read_table(data, "ro-en", "test")["tags"])
    plugin = install_attributor(tmp_path_factory.mktemp("plugin"))
    run_in(folder, "dvc", "repro", "paper/dvc.yaml", PYTHONPATH=str(plugin))
    return folder


def table(project, name):
    return pd.read_csv(project / f"reports/paper/{name}.csv")


@pytest.mark.slow
def test_outside_attributors_and_scores_are_in_the_report(project):
    auc = table(project, "benchmark").groupby("method")["auc"].min()
    assert auc["oracle"] == 1
    assert 0.3 < auc["position"] < 0.7 < auc["student"]
    page = (project / "reports/paper/index.html").read_text(encoding="utf-8")
    assert "<td>position</td>" in page
    assert r"the answers \& 100\% luck" in (project / "reports/paper/tables.tex").read_text()


@pytest.mark.slow
def test_methods_are_compared_on_the_rows_that_they_share(project):
    assert table(project, "benchmark").query("method == 'lime'")["n"].min() == 12
    rows = table(project, "same_rows").query("objective == 'da' and protocol == 'da_below_70'")
    by_method = rows.set_index("method")
    assert set(rows["n"]) == {12}
    reference, random = by_method.loc["integrated_gradients"], by_method.loc["random"]
    assert reference["gain_low"] == reference["gain_high"] == 0
    assert random["gain"] == pytest.approx(random["auc"] - reference["auc"], abs=1e-3)
    assert random["gain_low"] < random["gain"] < random["gain_high"] < 0


@pytest.mark.slow
def test_the_planted_words_show_in_the_claims_and_in_faithfulness(project):
    claims = table(project, "claims").set_index(["measure", "pair"])
    assert claims["low"]["Late attribution: BAD − OK words", "ro-en"] > 0
    assert claims["low"]["AUC: integrated_gradients − random", "ro-en"] > 0
    faithful = table(project, "faithfulness").set_index("method")
    ours, random = faithful.loc["integrated_gradients"], faithful.loc["random"]
    assert ours["comprehensiveness"] > random["comprehensiveness"]
    assert ours["seconds"] > 0


@pytest.mark.slow
def test_exported_scores_measure_the_same(project):
    folder = project / "runs/paper/export/da-integrated_gradients/mlqe-pe/ro-en"
    found = evaluate_files(folder / "target.tags", folder / "target.submission")
    rows = table(project, "benchmark").set_index(["objective", "method", "protocol"])
    expected = rows.loc["da", "integrated_gradients", "all_errors"]
    assert (found["n"], round(found["auc"], 4)) == (expected["n"], expected["auc"])
    assert len((folder / "sentence.submission").read_text().split()) == found["n"]


@pytest.mark.slow
def test_the_report_is_rebuilt_without_a_model(project, tmp_path, monkeypatch):
    monkeypatch.delattr(Model, "load")
    paper_report(project / "runs/paper", load_settings(project / "params.yaml").paper, tmp_path)
    built = {path.name: path.read_bytes() for path in (project / "reports/paper").iterdir()}
    assert {"figure-2.png", "figure-3.png", "figure-5.png", "cost.png"} < set(built)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == built


def test_one_setting_lifts_the_sampling(settings):
    lifted = settings.model_copy(update={"sampling": False})
    assert lifted.for_method("lime").model_dump(exclude_none=True) == {"steps": 60}
    assert (settings.sample_size(5), lifted.sample_size(5)) == (5, None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:-1], "59 lines, and the test set has 60"),
        (lambda rows: [[0], *rows[1:]], "line 1: 1 scores"),
    ],
)
def test_outside_scores_that_do_not_fit_are_named(data, tmp_path, change, message):
    outside_tool(tmp_path / "tools", change(read_table(data, "ro-en", "test")["tags"].to_list()))
    with pytest.raises(QelensError, match=message):
        import_scores(data, tmp_path / "tools", tmp_path / "out")


@given(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=30), st.integers(0, 99))
def test_a_spoilt_sentence_differs_and_its_ok_words_keep_their_order(clean, seed):
    words, tags = spoil(clean, 0.1, "xyz", Random(seed))
    assert words != clean
    remaining = iter(clean)
    assert all(word in remaining for word, tag in zip(words, tags, strict=True) if not tag)


def test_the_toy_task_takes_any_parallel_corpus(settings, data, tmp_path):
    rows = read_table(data, "et-en", "train")
    files = tmp_path / "corpus.et", tmp_path / "corpus.en"
    for file, column in zip(files, ("source", "post_edit"), strict=True):
        file.write_text("\n".join(rows[column] + "."), encoding="utf-8")

    def run(**counts):
        toy = settings.paper.toy.model_copy(update={"corpus": files, "rows": counts})
        toy_task(data, settings.paper.model_copy(update={"toy": toy}), tmp_path / "toy", tmp_path)

    run(train=40, dev=10, test=10)
    test = read_table(tmp_path / "toy/data", "toy", "test")
    assert set(test["source"]) < set(rows["source"] + " .")
    assert test["da"].value_counts().to_list() == [5, 5]
    with pytest.raises(QelensError, match="480 usable sentences"):
        run(train=500, dev=10, test=10)


def test_frequencies_come_from_text_or_from_a_list(tmp_path):
    (tmp_path / "text.txt").write_text("The cat, the dog\n")
    (tmp_path / "list.tsv").write_text("the\t1\nThe\t1\n\ncat\t1\n,\t1\ndog\t1\n")
    counts = read_counts(tmp_path / "text.txt")
    assert (
        counts == read_counts(tmp_path / "list.tsv") == Counter(["the", "cat", ",", "the", "dog"])
    )
    scores = pd.Series([np.array([[1, 0], [0, 1]])])
    found = top_word_frequencies(scores, pd.Series(["The tuba"]), counts)
    np.testing.assert_allclose(found, [[np.log10(400_001), 0]])


@pytest.mark.parametrize(
    "text",
    [
        "the 20\n, 3\ncat 1\n",
        '\ufeffNews words\r\n\r\nword,count\r\n"The","20"\r\n",",3\r\n,\r\ncat,1,\r\n',
        "Word;Count\nthe;20\n,;3\ncat;1",
        "the\t20\n,\t3\ncat\t1\nTotal\t24\n",
    ],
)
def test_a_frequency_list_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "list.txt").write_text(text, encoding="utf-8")
    assert read_counts(tmp_path / "list.txt") == {"the": 20, ",": 3, "cat": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [("the\t2\ncat\tmany\n", "line 2"), ("2\tthe\n1\tcat\n", "line 1"), ("\n", "no words")],
)
def test_a_frequency_list_that_cannot_be_read_is_named(tmp_path, text, message):
    (tmp_path / "list.tsv").write_text(text)
    with pytest.raises(QelensError, match=message):
        read_counts(tmp_path / "list.tsv")


def test_a_paired_interval_leaves_out_rows_that_one_side_lacks():
    found = estimate(pd.Series([0.9, 0.5, 0.1]) - pd.Series([0.8, 0.4]))
    assert found == pytest.approx({"n": 2, "mean": 0.1, "low": 0.1, "high": 0.1})


def test_outside_scores_keep_all_their_digits(data, tmp_path):
    tags = read_table(data, "ro-en", "test")["tags"]
    rows = [[1 - 1e-12 * (1 - int(tag)) for tag in row] for row in tags]
    outside_tool(tmp_path / "tools", rows)
    import_scores(data, tmp_path / "tools", tmp_path / "stored")
    (stored,) = read_all([tmp_path / "stored"])
    assert [list(row) for row in stored.signals("target")] == rows


def test_explain_draws_each_subword_and_layer(train_tiny, tmp_path):
    def explain(out, translation):
        texts = ["--source", "apa mare", "--translation", translation]
        options = ["--model", str(train_tiny("da")), "-o", str(tmp_path / out)]
        CliRunner().invoke(app, ["explain", *texts, *options], catch_exceptions=False)
        return (tmp_path / out).read_text(encoding="utf-8")

    _, target = json.loads(explain("out.json", "water tuba"))["sides"]
    assert target["subwords"] == ["▁water", "▁tuba"]
    assert list(target["scores"]) == ["0", "1", "2"]
    assert target["scores"]["2"][1] == 1
    assert "<script" not in explain("out.html", "water <script>tuba</script>")
    with pytest.raises(QelensError, match="each need a word"):
        explain("out.html", " ")


@pytest.mark.parametrize(("steps", "is_settled"), [(1, False), (400, True)])
def test_explain_marks_an_integral_that_has_not_converged(
    train_tiny, monkeypatch, steps, is_settled
):
    monkeypatch.setattr(IntegratedGradients, "default_steps", steps)
    heatmap = Heatmap.of(
        Model.load(train_tiny("da")), "apa mare", "water tuba", "integrated_gradients"
    )
    assert (not heatmap.unsettled, "*</th>" not in heatmap.page()) == (is_settled, is_settled)


def test_latex_tables_fit_the_page_and_are_numbered_once(tmp_path):
    table = pd.DataFrame({"method": ["a_b"], "learned from": ["many words " * 10], "auc": [0.5]})
    write_report("Study", [Section("Table 2: the methods", "All rows.", table)], tmp_path)
    latex = (tmp_path / "tables.tex").read_text(encoding="utf-8")
    assert r"\caption{The methods. All rows.}" in latex
    assert r"\begin{tabular}{lp{6cm}l}" in latex
    assert "max totalheight" in latex
