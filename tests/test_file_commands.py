import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sample_files import pairs, save, write
from typer.testing import CliRunner

from qelens.cli.main import app
from qelens.errors import QelensError
from qelens.evaluation.word_files import read_scores
from qelens.model.manifest import Manifest
from qelens.records import Result

EXAMPLE = Path(__file__).parent.parent / "examples/translations.jsonl"
ROWS = [("Yes", "Ja"), ("12 hours", "21 Stunden")]


@pytest.fixture
def qelens(model_folder):
    def run(command, *arguments, stdin=None):
        line = [command, "--model", model_folder, *arguments]
        return CliRunner().invoke(app, list(map(str, line)), stdin, catch_exceptions=False)

    return run


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_pipe_gets_the_records_of_the_library(qelens, highlighter):
    expected = highlighter.highlight("Pisica\u2028doarme.", "The dog sleeps.")
    row = json.dumps({"source": "Pisica\u2028doarme.", "translation": "The dog sleeps."})
    assert records(qelens("highlight", "-", stdin=row).stdout) == expected
    one = qelens("highlight", "--source", "Pisica\u2028doarme.", "--translation", "The dog sleeps.")
    assert records(one.stdout) == expected


@pytest.mark.parametrize("command", ["check", "compare"])
def test_a_summary_passes_on_warnings(qelens, command, tmp_path):
    path = save(tmp_path, "a.csv", "source,translation\nThanks,Ngā mihi\nYes,Āe\n")
    told = qelens(command, path, "--target-lang", "mi").stderr
    assert told.count("Warning on 2 of 2 segments. The encoder does not cover") == 1


def test_a_bad_row_keeps_its_place(qelens, tmp_path):
    path = save(tmp_path, "a.jsonl", "oops\n" + EXAMPLE.read_text("utf-8"))
    assert qelens("highlight", path, "-o", tmp_path / "out.jsonl").exit_code == 0
    results = records((tmp_path / "out.jsonl").read_text("utf-8"))
    assert [result["score"] is None for result in results] == [True] + [False] * 8
    assert all(list(result) == list(Result.__annotations__) for result in results)
    assert {file.name for file in tmp_path.iterdir()} == {"a.jsonl", "out.jsonl"}


def test_text_marks_spans_without_colour_and_passes_no_control_characters(qelens):
    pair = "--source", "12 [red]\x1b[2J\x9b\u202e", "--translation", "21\x07"
    text = qelens("highlight", *pair, "--format", "text").stdout
    assert "[[21]]" in text
    assert not set(text) & set("\x1b\x9b\x07\u202e")


def test_an_exported_table_has_no_formula(qelens, tmp_path):
    qelens("highlight", "--source", "=1+1", "--translation", "@x", "-o", tmp_path / "a.csv")
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["source"], row["translation"]) == ("'=1+1", "'@x")


def test_a_folder_is_annotated_into_a_folder(qelens, tmp_path):
    (folder := tmp_path / "in" / "de").mkdir(parents=True)
    write(folder, "po", ROWS), write(folder, "xlsx", ROWS)
    save(folder, "package.json", '{"name": "app"}')
    (tmp_path / "out").mkdir()
    kept = save(tmp_path / "out", "mine.txt", "kept")
    run = qelens("highlight", folder.parent, "-o", tmp_path / "out")
    assert "package.json: passed over" in run.stderr
    assert pairs(tmp_path / "out/de/sample.xlsx") == ROWS
    assert "# qelens" in (tmp_path / "out/de/sample.po").read_text()
    assert kept.exists()
    for source, out in ((folder, folder), (folder / "sample.po", folder / "../de/sample.po")):
        with pytest.raises(QelensError, match="never overwritten"):
            qelens("highlight", source, "-o", out)


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl"])
def test_a_report_inside_a_folder_is_not_read_as_translations(qelens, tmp_path, ending):
    write(tmp_path, "po", ROWS)
    report = tmp_path / f"report.{ending}"
    qelens("highlight", tmp_path, "-o", report)
    write(tmp_path, "po", [ROWS[0], ("12 hours", "12 Stunden")])
    repaired = qelens("check", tmp_path, "--fail-on", "rules")
    assert repaired.exit_code == 0
    assert f"report.{ending}: passed over" in repaired.stderr
    assert qelens("check", report, "--fail-on", "rules").exit_code == 1
    qelens("highlight", tmp_path, "-o", report)
    assert [pair[1] for pair in pairs(report)] == ["Ja", "12 Stunden"]


def test_a_failure_leaves_earlier_output_alone(qelens, tmp_path):
    path, out = save(tmp_path, "a.csv", 'src,mt\na,b\n"c,d\ne,f\n'), save(tmp_path, "b.csv", "old")
    with pytest.raises(QelensError, match="line 3"):
        qelens("highlight", path, "-o", out)
    assert out.read_text() == "old"
    assert {file.name for file in tmp_path.iterdir()} == {"a.csv", "b.csv"}


def test_check_tells_findings_from_failures(qelens, tmp_path):
    path = write(tmp_path, "csv", ROWS)
    found = qelens("check", path, "--fail-on", "rules")
    assert found.exit_code == 1
    assert found.stdout.startswith(f"{path}:3: major: '21' is a number")
    assert qelens("check", path, "--fail-on", "none").exit_code == 0
    assert "is below 99" in qelens("check", path, "--fail-on", "none", "--min-score", 99).stdout
    assert qelens("check", save(tmp_path, "b.csv", "src,mt\na,b\nc\n")).exit_code == 2
    waiting = write(tmp_path, "po", [("Open", "")])
    assert qelens("check", waiting).exit_code == 0
    assert qelens("check", waiting, "--fail-untranslated").exit_code == 1


@pytest.mark.parametrize("column", ["Post-edit", "Score"])
def test_calibrate_saves_a_model_that_check_accepts(column, qelens, tmp_path):
    lines = [f"Source;MT;{column}"]
    for n in random.Random(0).sample(range(1000, 9000), 300):
        bad = n % 3 == 0
        judgement = f"the house {n}" if column == "Post-edit" else ("20,5" if bad else "90")
        lines.append(f"casa {n};the house {n + bad};{judgement}")
    path, out = save(tmp_path, "a.csv", "\n".join(lines)), tmp_path / "ours"
    report = json.loads(qelens("calibrate", path, "-o", out, "--json").stdout)
    assert report["fitted"]["segments"] + report["held_back"]["segments"] == 300
    assert report["held_back"]["bad_skipped"] == 0
    assert report["agreement"]["pearson"] > 0.5
    assert Manifest.read(out).thresholds.model_dump() == report["thresholds"]
    skipped = report["fitted"]["skipped"] + report["held_back"]["skipped"]
    assert skipped > 100
    assert f"{300 - skipped} failed" in qelens("check", path, "--model", out).stderr
    with pytest.raises(QelensError, match="exists already"):
        qelens("calibrate", path, "-o", tmp_path)
    misplaced = "--good-score" if column == "Post-edit" else "--allowed-edits"
    with pytest.raises(QelensError, match=f"{misplaced} goes with"):
        qelens("calibrate", path, "-o", tmp_path / "other", misplaced, 0.5)


def test_a_language_option_that_the_file_overrules_gets_a_notice(qelens, tmp_path):
    path = save(tmp_path, "a.csv", "source,translation,target_lang\nYes,Oui,\nYes,Oui,fr-CA\n")
    notice = "a.csv: its own fr-CA goes before --target-lang de"
    assert notice in qelens("check", path, "--target-lang", "de").stderr
    assert "its own" in qelens("check", path, "--target-lang", "fr-FR").stderr
    assert "its own" not in qelens("check", path, "--target-lang", "French").stderr


def test_risks_come_in_the_layout_that_evaluate_reads(qelens, highlighter, tmp_path):
    rows = [("casa mare", "the big house ."), ("apa", ""), ("", ""), ("apa", "water")]
    sides, out = list(zip(*rows, strict=True)), tmp_path / "target.submission"
    sources, targets = (save(tmp_path, f"{n}.txt", "\n".join(side)) for n, side in enumerate(sides))
    qelens("highlight", sources, "--translation-file", targets, "--pretokenized", "-o", out)
    results = highlighter.highlight(*sides, pretokenized=True)
    assert read_scores(out) == [[word["risk"] for word in r["words"]] for r in results]


def test_a_method_with_no_calibration_gets_a_notice(qelens):
    pair = "--source", "apa", "--translation", "water"
    assert "not calibrated" in qelens("highlight", *pair, "--method", "similarity").stderr
    assert "not calibrated" not in qelens("highlight", *pair).stderr


def test_direction_marks_are_not_shown_as_damage(qelens):
    pair = "--source", "Hello", "--translation", "Hal\u2068lo\u2069"
    assert "\ufffd" not in qelens("highlight", *pair, "--format", "text").stdout


def test_a_closed_pipe_is_not_taken_for_findings():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "qelens", "--version"]
        assert subprocess.run(command, stdout=pipe, check=False).returncode == 2


@pytest.mark.slow
def test_a_killed_job_resumes(qelens, model_folder, tmp_path):
    path = write(tmp_path, "jsonl", [(f"casa {n}", f"house {n}") for n in range(5000)])
    out, draft = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.resume/0"
    command = [
        sys.executable,
        "-m",
        "qelens",
        "highlight",
        path,
        "-o",
        out,
        "--model",
        model_folder,
    ]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (draft.exists() and draft.stat().st_size):
            time.sleep(0.02)
        process.kill()
    assert not out.exists()
    assert "Reusing up to" in qelens("highlight", path, "-o", out).stderr
    assert [result["id"] for result in records(out.read_text())] == [
        str(n + 1) for n in range(5000)
    ]


def test_a_table_in_a_txt_file_gets_its_copy(qelens, tmp_path):
    path, out = save(tmp_path, "a.txt", "source\tmt\nYes\tJa\n"), tmp_path / "b.txt"
    qelens("highlight", path, "--input-format", "tsv", "-o", out)
    assert out.read_text().startswith("source\tmt\tqelens_score")


def test_a_broken_file_in_a_folder_is_named_with_its_own_folder(qelens, tmp_path):
    (tmp_path / "fr").mkdir()
    save(tmp_path / "fr", "a.xlf", "<xliff")
    with pytest.raises(QelensError, match=r"fr: a\.xlf is not well-formed"):
        qelens("check", tmp_path)
