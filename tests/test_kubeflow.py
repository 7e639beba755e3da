"""The committed pipelines, through kfp's local runner."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
from conftest import ROOT, run_in
from ruamel.yaml import YAML
from servers import environment, free_port, running, serving
from typer.testing import CliRunner

from qelens import QelensError
from qelens.cli.main import app
from qelens.model.manifest import Manifest
from qelens.registry.record import fingerprint
from qelens.registry.versions import open_registry
from qelens.stages import checkout, shard

NAMES = ("training", "batch")


def run_pipeline(name, folder, settings, *assignments):
    """The outputs that `qelens pipeline run` prints."""
    command = ["qelens", "pipeline", "run", name, f"--root={folder / 'artifacts'}"]
    command += [f"--set={assignment}" for assignment in assignments]
    done = subprocess.run(
        command, cwd=ROOT, env=environment(settings), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-9000:] + done.stderr[-3000:]
    return dict(re.findall(r"^(\w+): (.*)$", done.stdout, re.MULTILINE))


def publish(project, folder):
    """Commit and push a project's data, and give the parameters of a run that has no other way."""
    run_in(project, "git", "add", ".")
    run_in(project, "git", "commit", "--allow-empty", "-m", "Lock")
    run_in(project, "dvc", "remote", "add", "--local", "shelf", str(folder / "remote"))
    run_in(project, "dvc", "push", "--remote", "shelf", "fetch")
    run_in(folder, "git", "clone", str(project), "clone")
    return f"repository={folder / 'clone'}", f"remote={folder / 'remote'}"


@pytest.fixture(scope="module")
def published(dvc_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return publish(shutil.copytree(dvc_run, folder / "project", symlinks=True), folder)


def test_the_committed_yaml_is_not_stale(tmp_path):
    run_in(ROOT, sys.executable, "-m", "pipelines", str(tmp_path))
    for name in NAMES:
        is_fresh = (tmp_path / f"{name}.yaml").read_text() == _compiled(name).read_text()
        assert is_fresh, "Run `python -m pipelines`, and commit the YAML files."


@pytest.mark.parametrize("name", NAMES)
def test_steps_have_what_only_a_cluster_would_miss(name):
    spec, _ = YAML(typ="safe").load_all(_compiled(name))
    assert all(p["description"] for p in spec["root"]["inputDefinitions"]["parameters"].values())
    dags = [part["dag"] for part in (spec["root"], *spec["components"].values()) if "dag" in part]
    for task_name, task in (item for dag in dags for item in dag["tasks"].items()):
        if label := spec["components"][task["componentRef"]["name"]].get("executorLabel"):
            container = spec["deploymentSpec"]["executors"][label]["container"]
            wanted = set(re.findall(r"pipelinechannel--\w+", str(container)))
            assert wanted and wanted <= set(task["inputs"]["parameters"]), task_name
            assert container["resources"]["resourceMemoryRequest"] and task["retryPolicy"]
            trains = task_name.startswith(("fine-tune", "train-teacher", "distil"))
            assert ("accelerator" in container["resources"]) == trains
            looks_outside = task_name.startswith(("register", "resolve", "fetch", "split", "merge"))
            assert not (looks_outside and task["cachingOptions"]), task_name


def test_dvc_registers_and_packages_the_best_choice_on_dev(dvc_run):
    files = (dvc_run / "runs/smoke/choices").rglob("*.json")
    best = max(json.loads(path.read_text())["dev_auc"] for path in files)
    with open_registry(str(dvc_run / "registry")) as registry:
        (version,) = registry.versions("qelens-smoke-ro-en")
        manifest = Manifest.read(registry.folder(version))
    assert version.aliases == ["champion"]
    assert version.record.commit.startswith(run_in(dvc_run, "git", "rev-parse", "HEAD").strip())
    assert manifest.dev_metrics["auc"] == pytest.approx(best, abs=1e-4)
    assert set(manifest.attributors) == {"integrated_gradients", "attention_x_gradient"}
    assert (dvc_run / "runs/smoke/bentos/qelens-smoke-ro-en.tar").is_file()


@pytest.mark.slow
def test_the_training_pipeline_gives_dvcs_metrics_and_model(dvc_run, published, tmp_path):
    registry = shutil.copytree(dvc_run / "registry", tmp_path / "registry")
    methods = "methods=[integrated_gradients, attention_x_gradient]"
    outputs = run_pipeline(
        "training", tmp_path, {"QELENS_REGISTRY": registry}, *published, "profile=smoke", methods
    )
    reports = dvc_run / "reports/smoke"
    assert json.loads(outputs["metrics"]) == json.loads((reports / "metrics.json").read_text())
    assert Path(outputs["summary"]).read_text() == (reports / "summary.md").read_text()
    assert "<table" in Path(outputs["page"]).read_text()
    # The same bytes as DVC's winner, and so no second version.
    assert Path(outputs["registration"]).read_text().startswith("qelens-smoke-ro-en:1 is")
    assert Path(outputs["bentos"], "qelens-smoke-ro-en.tar").is_file()


def test_the_batch_pipeline_gives_the_command_lines_output_and_retries_one_shard(dvc_run, tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    rows = [json.dumps({"source": f"{n} ore", "translation": f"{n % 4} hours"}) for n in range(9)]
    corpus.write_text("\n".join([*rows[:4], "not JSON", *rows[4:], rows[0]]))
    (tmp_path / "sitecustomize.py").write_text(FAIL_ONE_SHARD_ONCE)
    settings = {"QELENS_REGISTRY": dvc_run / "registry", "PYTHONPATH": tmp_path}
    given = f"corpus={corpus}", "model=champion", "shards=2", f"output={tmp_path}/out/merged.jsonl"
    run_pipeline("batch", tmp_path, settings, *given)
    assert sorted((tmp_path / "attempts").read_text().split()) == ["000", "001", "001"]

    command = ["highlight", str(corpus), "--model=champion", f"--out={tmp_path}/alone.jsonl"]
    CliRunner(env={"QELENS_REGISTRY": str(dvc_run / "registry")}).invoke(app, command)
    merged, alone = (
        (tmp_path / name).read_text().splitlines() for name in ("out/merged.jsonl", "alone.jsonl")
    )
    assert len(merged) == 11
    # Other neighbours in a batch change the last digit of a float.
    within_rounding = json.JSONDecoder(parse_float=lambda x: pytest.approx(float(x), 1e-3, 2e-4))
    assert list(map(json.loads, merged)) == list(map(within_rounding.decode, alone))


FAIL_ONE_SHARD_ONCE = """
import os, pathlib, re, sys
if found := re.search(r'"name": "(\\d+).jsonl.gz"', " ".join(sys.orig_argv)):
    log = pathlib.Path(__file__).with_name("attempts")
    with log.open("a") as file:
        print(found[1], file=file)
    if found[1] == "001" and log.read_text().count("001") == 1:
        os._exit(1)
"""


def test_merging_writes_other_formats_and_notices_a_lost_shard(model_folder, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/a.csv").write_text("source,translation\n1 ore,1 hours\n2 ore,3 hours\n")
    names = shard.split(tmp_path / "corpus", {}, 3, tmp_path / "shards")
    for name in names:
        shard.highlight_shard(tmp_path / "shards" / name, model_folder, "", False, tmp_path / name)
    results = [tmp_path / name for name in reversed(names)]
    shard.merge(tmp_path / "corpus", {}, results, "annotated", tmp_path / "out")
    lines = (tmp_path / "out").read_text().splitlines()
    assert [line[:14] for line in lines[1:]] == ["1 ore,1 hours,", "2 ore,3 hours,"]
    with pytest.raises(QelensError, match="no result for line 2"):
        shard.merge(tmp_path / "corpus", {}, results[:-1], "jsonl", tmp_path / "short")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("./data/a.csv", "never overwritten"),
        ("data/../data//a.csv", "never overwritten"),
        ("link/a.csv", "never overwritten"),
        ("data", "is a folder"),
        ("new/", "is a folder"),
        ("data/a.csv/b.csv", "inside a file"),
    ],
)
def test_a_harmful_or_impossible_output_is_refused_first(output, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    Path("data/a.csv").touch()
    Path("link").symlink_to("data")
    shard.check_output("data/a.csv", "new/a.csv")
    with pytest.raises(QelensError, match=message):
        shard.check_output("data/a.csv", output)


def test_the_outputs_ending_names_its_format_and_guesses_are_logged(tmp_path, caplog):
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "a.csv").write_text("en,ro\nhours,ore\n")
    formats = {"": "jsonl", "b.out": "jsonl", "b.CSV": "annotated", "b.tsv": "tsv", "b.htm": "html"}
    assert {name: shard.choose_format(corpus, {}, name, "") for name in formats} == formats
    assert shard.choose_format(corpus, {}, "b.csv", "json") == "json"
    with pytest.raises(QelensError, match="Cannot write 'tmx'"):
        shard.choose_format(corpus, {}, "b.tmx", "")
    with pytest.raises(QelensError, match="no header"):
        shard.choose_format(corpus, {"no_header": True}, "", "annotated")
    shard.split(corpus, {}, 1, tmp_path / "shards")
    assert "took en as the source" in caplog.text


def test_wrong_settings_are_named(published, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert checkout.run_settings("default", training='{"rows": 9}').training.rows == 9
    with pytest.raises(QelensError, match=r"methods are \['random'\]"):
        checkout.plan(checkout.run_settings("smoke", methods=["random"]), ["da"])
    with pytest.raises(QelensError, match="no-such-branch"):
        checkout.resolve_revision(published[0].partition("=")[2], "no-such-branch")


@pytest.mark.parametrize("pulled_before", [False, True])
def test_missing_data_is_named(published, tmp_path, monkeypatch, pulled_before):
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "index"))
    repository, remote = (assignment.partition("=")[2] for assignment in published)
    if pulled_before:
        checkout.pull_data(repository, "HEAD", remote, "smoke", tmp_path / "whole")
    partial = shutil.copytree(remote, tmp_path / "partial")
    next(path for path in partial.glob("files/md5/*/*") if path.suffix != ".dir").unlink()
    (tmp_path / "file").touch()
    for profile, place, message in (
        ("default", remote, "dvc push"),
        ("smoke", "", "dvc push"),
        ("smoke", tmp_path / "empty", "dvc push"),
        # With the list of tables at hand, DVC only asks whether each one exists.
        ("smoke", tmp_path / "file", "dvc push" if pulled_before else "Not a directory"),
        ("smoke", partial, "dvc push"),
    ):
        with pytest.raises(QelensError, match=message):
            checkout.pull_data(repository, "HEAD", str(place), profile, tmp_path / "data")
        assert not (tmp_path / "data").exists()


def test_submit_sends_the_pipeline_and_its_parameters(monkeypatch, tmp_path):
    posted = {}

    class Kubeflow(BaseHTTPRequestHandler):
        def do_GET(self):
            length = int(self.headers.get("Content-Length", 0))
            posted[self.path] = json.loads(self.rfile.read(length) or "{}")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"experiment_id": "e", "run_id": "r"}')

        do_POST = do_GET

    monkeypatch.chdir(ROOT)
    with HTTPServer(("127.0.0.1", 0), Kubeflow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [
            "pipeline",
            "submit",
            "training",
            f"--host=http://127.0.0.1:{server.server_port}",
        ]
        assert "gpu_image" in str(CliRunner().invoke(app, command).exception)
        given = ["repository=r", "image=i", "gpu_image=g", "revision=123", "training.rows=null"]
        done = CliRunner().invoke(app, command + [f"--set={pair}" for pair in given])
        server.shutdown()
    assert "Started run r" in done.stdout, done.exception
    parameters = posted["/apis/v2beta1/runs"]["runtime_config"]["parameters"]
    assert (parameters["revision"], parameters["training"]) == ("123", '{"rows": null}')


@pytest.mark.slow
def test_distillation_registers_and_packages_a_student(published, tmp_path):
    narrow = "profile=smoke", "objectives=[da]", "methods=[attention]", "distil=true"
    settings = {"QELENS_REGISTRY": tmp_path / "registry"}
    run_pipeline("training", tmp_path, settings, *published, *narrow)
    with open_registry(str(tmp_path / "registry")) as registry:
        record = registry.find("qelens-smoke-student@champion").record
    assert record.method == "word_head" and record.auc > 0.8 and record.data_commit
    assert list(tmp_path.rglob("qelens-smoke-student.tar"))


@pytest.mark.slow
def test_data_goes_through_s3(dvc_run, tmp_path, monkeypatch):
    import s3fs

    port = free_port()
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_REGION": "us-east-1"}
    keys |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_EC2_METADATA_DISABLED": "true"}
    for name, value in keys.items():
        monkeypatch.setenv(name, value)
    command = ["weed", "server", f"-dir={tmp_path}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]
    command += [f"-s3.port={port}", "-master.volumeSizeLimitMB=64", "-master.telemetry=false"]
    command += ["-s3.port.iceberg=0"]
    command += [f"-{part}.port={free_port()}" for part in ("master", "volume", "filer")]
    command += [f"-{part}.port.grpc={free_port()}" for part in ("master", "volume", "filer", "s3")]
    project = shutil.copytree(dvc_run, tmp_path / "project", symlinks=True)
    with running(command, keys["AWS_ENDPOINT_URL"], tmp_path):
        s3fs.S3FileSystem(skip_instance_cache=True).mkdir("qelens")
        run_in(project, "dvc", "remote", "add", "--default", "shelf", "s3://qelens/dvc")
        run_in(project, "git", "add", ".")
        run_in(project, "git", "commit", "--allow-empty", "-m", "Lock")
        run_in(project, "dvc", "push")
        run_in(tmp_path, "git", "clone", str(project), "clone")
        checkout.pull_data(str(tmp_path / "clone"), "HEAD", "", "smoke", tmp_path / "data")
        run_in(tmp_path / "clone", "dvc", "pull", "dvc.yaml")
        shard.publish(project / "params.yaml", "s3://qelens/a.txt")
        shard.fetch_corpus("s3://qelens/a.txt", tmp_path / "fetched")
    assert (tmp_path / "fetched/a.txt").read_text() == (project / "params.yaml").read_text()
    assert fingerprint(tmp_path / "data") == fingerprint(dvc_run / "runs/smoke/data")
    models = "runs/smoke/models"
    assert fingerprint(tmp_path / "clone" / models) == fingerprint(dvc_run / models)


@pytest.mark.slow
@pytest.mark.skipif("QELENS_DATA_MIRROR" not in os.environ, reason="needs QELENS_DATA_MIRROR")
def test_a_real_run_goes_from_the_pipeline_to_an_offline_answer(tmp_path, monkeypatch):
    monkeypatch.setenv("QELENS_DATA_MIRROR", _absolute(os.environ["QELENS_DATA_MIRROR"]))
    monkeypatch.delenv("QELENS_PRECISION")
    monkeypatch.delenv("OMP_NUM_THREADS")
    run_in(tmp_path, "git", "clone", str(ROOT), "project")
    run_in(tmp_path / "project", "git", "config", "user.name", "Test")
    run_in(tmp_path / "project", "git", "config", "user.email", "test@example.org")
    run_in(tmp_path / "project", "dvc", "repro", "--force", "fetch")
    sliced = ["training={rows: 400, dev_rows: 100, epochs: 1}", "objectives=[da]"]
    sliced += ["methods=[attention]", "attribution.attention={dev_rows: 60, test_rows: 60}"]
    settings = {"QELENS_REGISTRY": tmp_path / "registry"}
    run_pipeline("training", tmp_path, settings, *publish(tmp_path / "project", tmp_path), *sliced)
    with open_registry(str(tmp_path / "registry")) as registry:
        record = registry.find("qelens-ro-en@champion").record

    (archive,) = (tmp_path / "artifacts").rglob("qelens-ro-en.tar")
    home = {"BENTOML_HOME": tmp_path / "bentoml", "BENTOML_DO_NOT_TRACK": "true"}
    subprocess.run(["bentoml", "import", archive], env=environment(home), check=True)
    shutil.rmtree(tmp_path / "registry")
    shutil.rmtree(tmp_path / "artifacts")
    nowhere = tmp_path / "empty"
    offline = {"HF_HUB_OFFLINE": 1, "HF_HOME": nowhere, "HF_HUB_CACHE": nowhere}
    segment = {"source": "Pisica doarme.", "translation": "The dog sleeps."}
    with serving(tmp_path, tmp_path, "qelens-ro-en:latest", **offline) as (url, _):
        manifest = httpx.get(f"{url}/model").json()["manifest"]
        answer = httpx.post(f"{url}/highlight", json={"segments": [segment]}, timeout=60)
    (result,) = answer.json()["results"]
    print(f"dev AUC {record.auc:.3f}, Pearson {record.pearson:.3f}\n{result}")
    assert "xlm-roberta-base" in manifest["encoder"]["name"]
    assert manifest["dev_metrics"]["pearson"] == record.pearson
    assert 0 <= result["score"] <= 100 and "method:attention" in result["model"]
    assert [word["text"] for word in result["words"]][:3] == ["The", "dog", "sleeps"]


def _absolute(mirror):
    return mirror if "://" in mirror else str(Path(mirror).resolve())


def _compiled(name):
    return ROOT / "pipelines" / f"{name}.yaml"
