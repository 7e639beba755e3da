import json
import re
import shutil

import pandas as pd
import pytest
from conftest import copy_project, run_in

from qelens.model.manifest import Manifest


def stages_run(output):
    return {name.split("@")[0] for name in re.findall(r"Running stage '(.*)'", output)}


def test_the_smoke_run_writes_the_benchmark(dvc_run):
    table = pd.read_csv(dvc_run / "reports/smoke/benchmark.csv")
    paper = table[table["method"] == "integrated_gradients"]
    assert set(zip(paper["objective"], paper["protocol"], strict=True)) == {
        ("da", "da_below_70"),
        ("da", "all_errors"),
        ("hter", "all_errors"),
    }
    auc = table.groupby("method")["auc"].min()
    assert auc["random"] < 0.65 < auc["glassbox"]
    assert min(auc["integrated_gradients"], auc["supervised"]) > 0.9
    assert ((table["auc_low"] <= table["auc"]) & (table["auc"] <= table["auc_high"])).all()


def test_the_page_loads_nothing_from_outside(dvc_run):
    page = (dvc_run / "reports/smoke/index.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}


def test_metrics_and_plots_show(dvc_run):
    metrics = json.loads(run_in(dvc_run, "dvc", "metrics", "show", "--json"))
    assert (
        metrics[""]["data"]["reports/smoke/metrics.json"]["data"]["mlqe-pe/ro-en/da/pearson"] > 0.85
    )
    run_in(dvc_run, "dvc", "plots", "show")
    assert "integrated_gradients" in (dvc_run / "dvc_plots/index.html").read_text()


def test_a_second_run_changes_nothing(dvc_run):
    lock = (dvc_run / "dvc.lock").read_bytes()
    assert stages_run(run_in(dvc_run, "dvc", "repro")) <= {"register"}
    assert (dvc_run / "dvc.lock").read_bytes() == lock


def test_changing_an_attribution_setting_does_not_retrain(dvc_run, tmp_path):
    copy = shutil.copytree(dvc_run, tmp_path / "copy", symlinks=True)
    setting, target = (
        "attribution.integrated_gradients.steps=4",
        "select@ro-en-da-integrated_gradients",
    )
    output = run_in(copy, "dvc", "exp", "run", "-S", setting, target)
    assert stages_run(output) == {"attribute_dev", "select"}
    choice = json.loads(
        (copy / "runs/smoke/choices/ro-en/da/integrated_gradients.json").read_text()
    )
    assert choice["settings"]["steps"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fast", "strict", "ensemble"])
def test_a_named_model_runs_from_the_shipped_teacher_to_its_report(tmp_path, name):
    smoke = {"data": {"corpus": "smoke"}}
    release = {"pairs": ["ro-en"], "synthetic_rows": {"student": 20}, "student": {"epochs": 1}}
    copy_project(
        tmp_path,
        profiles={"release": smoke} | dict.fromkeys(("fast", name), smoke | {"release": release}),
        release={"behaviour_rows": 10},
    )
    run_in(tmp_path, "dvc", "repro", f"release/named/dvc.yaml:report@{name}", QELENS_PRECISION="")
    table = pd.read_csv(tmp_path / f"reports/{name}/benchmark.csv")
    assert table.query("method == 'student'")["auc"].min() > 0.8


@pytest.mark.slow
def test_the_release_pipeline_runs_four_rounds_to_its_report(settings, tmp_path):
    release = settings.release.model_dump() | {"pairs": ["ro-en"], "behaviour_rows": 10}
    release["student"]["word_matcher_rank"] = 0
    refining = {"synthetic_rows": {"student": 40}, "student": {"word_matcher_rank": 16}}
    profiles = {"release": {"data": {"corpus": "smoke"}}, "refine": {"release": refining}}
    profiles["negation"] = {"release": refining | {"negated_rows": 9, "worsened_rows": 9}}
    copy_project(tmp_path, release=release, profiles=profiles)
    run_in(tmp_path, "dvc", "repro", "release/dvc.yaml")
    assert Manifest.read(tmp_path / "runs/release/model").architecture.word_matcher_rank == 16
    table = pd.read_csv(tmp_path / "reports/release/benchmark.csv")
    assert table.query("method == 'student'")["auc"].min() > 0.9
