"""The registry, on SQLite and, among the slow tests, on a real MLflow server."""

import json
import multiprocessing
import os
import shutil
import signal

import pytest
from servers import free_port, running
from typer.testing import CliRunner

from qelens import Highlighter, QelensError
from qelens.cli.main import app
from qelens.highlight.locate import locate_model
from qelens.model.folder import copy_model
from qelens.model.manifest import WEIGHTS_FILE, Manifest
from qelens.registry import stores
from qelens.registry.record import Record, beats, fingerprint
from qelens.registry.versions import open_registry
from qelens.stages.register import winner

MARGIN = 0.01
fork = multiprocessing.get_context("fork")


@pytest.fixture(scope="session")
def empty_registry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registry")
    with open_registry(str(folder), create=True):
        return folder


@pytest.fixture(scope="module")
def mlflow_server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("mlflow"), free_port()
    command = ["mlflow", "server", "--host", "127.0.0.1", "--port", port, "--workers", 1]
    command += ["--backend-store-uri", f"sqlite:///{folder}/mlflow.db"]
    command += ["--artifacts-destination", folder / "artifacts"]
    settings = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with running(command, f"http://127.0.0.1:{port}/health", folder, settings):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(params=["folder", pytest.param("server", marks=pytest.mark.slow)])
def location(request, tmp_path, monkeypatch):
    """An empty registry, named by the environment."""
    if request.param == "folder":
        empty = request.getfixturevalue("empty_registry")
        place = str(shutil.copytree(empty, tmp_path / "a checkout" / "registry"))
    else:
        place = request.getfixturevalue("mlflow_server")
        with open_registry(place) as registry:
            for name in registry.names():
                stores.ServerStore(place).client.delete_registered_model(name)
    monkeypatch.setenv("QELENS_REGISTRY", place)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(stores, "LEASE_SECONDS", 3)
    return place


@pytest.fixture
def register(model_folder, tmp_path):
    """Registers a copy of the tiny model as if it had these dev results."""

    def register(auc, pearson=0.8, name="model", dev="same", rows=100):
        folder = tmp_path / f"{os.getpid()} {auc} {pearson} {dev} {rows}"
        metrics = {"dev_metrics": {"auc": auc, "pearson": pearson}}
        copy_model(model_folder, folder, Manifest.read(model_folder).model_copy(update=metrics))
        record = Record(
            fingerprint=fingerprint(folder),
            objective="da",
            method="word_head",
            pearson=pearson,
            row_aucs={"ro-en": dict.fromkeys(range(rows), auc)},
            data_digests={"ro-en.dev": dev, "ro-en.train": str(auc)},
            settings={"registry": {"pearson_margin": MARGIN}, "training": {"epochs": rows}},
        )
        with open_registry(create=True) as registry:
            return registry.register(name, folder, record, MARGIN)

    return register


def champion_auc(name="model"):
    return Manifest.read(locate_model(f"{name}@champion")).dev_metrics["auc"]


def models(*arguments):
    return CliRunner().invoke(app, ["models", *arguments], catch_exceptions=False).stdout


def listed():
    return json.loads(models("list", "--json"))


@pytest.mark.parametrize("location", ["folder"], indirect=True)
@pytest.mark.parametrize("is_lost", [False, True])
def test_damaged_files_are_never_used_and_registering_restores_them(location, register, is_lost):
    register(0.7)
    register(0.8)
    folder = locate_model("model:1")
    (folder / ".DS_Store").touch()
    assert locate_model("model:1") == folder
    if is_lost:
        shutil.rmtree(folder)
    else:
        (folder / WEIGHTS_FILE).write_bytes((folder / WEIGHTS_FILE).read_bytes()[:-4] + b"oops")
    for command in (["rollback", "model"], ["promote", "model:1", "--force"]):
        with pytest.raises(QelensError, match="not those that were registered"):
            models(*command)
    with pytest.raises(QelensError, match="not those that were registered"):
        Highlighter.load("model:1")
    assert champion_auc() == 0.8
    assert register(0.7).number == 1
    models("rollback", "model")
    assert champion_auc() == 0.7


@pytest.mark.parametrize("location", ["folder"], indirect=True)
def test_a_lock_that_is_freed_while_it_is_refused_is_taken(location, monkeypatch):
    store = stores.ServerStore(f"sqlite:///{location}/{stores.DATABASE}")

    def look_up_the_holder(name):  # as MLflow does
        monkeypatch.delattr(store.client, "create_registered_model")
        store.client.get_registered_model(name)

    store.client.create_registered_model = look_up_the_holder
    with store.locked():
        assert store.client.get_registered_model(stores.LOCK_NAME)


def test_an_emptied_database_is_not_taken_for_a_new_one(tmp_path):
    (tmp_path / stores.DATABASE).touch()
    with pytest.raises(QelensError, match="is empty"):
        models("--registry", str(tmp_path), "list")


def test_a_better_model_is_promoted_and_loads_by_any_of_its_names(location, register):
    register(0.7)
    assert register(0.8, pearson=0.795).verdict == "promoted"
    names = ["model", "model@champion", "model:2", "models:/model/2", "champion", "2"]
    assert len({locate_model(name) for name in names}) == 1
    assert champion_auc() == 0.8
    assert Highlighter.load("model:1").manifest.dev_metrics["auc"] == 0.7


@pytest.mark.parametrize(
    ("challenger", "reason"),
    [
        ({"auc": 0.6}, "does not beat"),
        ({"auc": 0.7, "pearson": 0.9}, "does not beat"),
        ({"auc": 0.9, "rows": 12}, "does not beat"),
        ({"auc": 0.9, "pearson": 0.78}, "Pearson"),
        ({"auc": 0.9, "dev": "other"}, "other dev data"),
    ],
)
def test_a_model_that_has_not_earned_it_is_registered_but_not_promoted(
    location, register, challenger, reason
):
    register(0.7)
    assert reason in register(**challenger).verdict
    assert reason in models("compare", "model:2", "model")
    with pytest.raises(QelensError, match=reason):
        models("promote", "model:2")
    assert champion_auc() == 0.7
    models("promote", "model:2", "--force")
    assert champion_auc() == challenger["auc"]


def test_rollbacks_walk_back_and_registering_again_does_not_undo_them(location, register):
    for auc in (0.6, 0.7, 0.5, 0.8):
        register(auc)
    with pytest.raises(QelensError, match="promote model:1 --force"):
        models("rollback", "model:1")
    assert "model:2" in models("rollback", "model")
    assert register(0.8).number == 4
    assert champion_auc() == 0.7
    models("rollback")
    assert champion_auc() == 0.6
    with pytest.raises(QelensError, match="no earlier champion"):
        models("rollback")
    models("promote", "4")
    assert "model:1" in models("rollback")
    assert len(listed()) == 4


def test_names_have_their_own_champions(location, register):
    register(0.7)
    register(0.99, name="model-smoke")
    assert (champion_auc(), champion_auc("model-smoke")) == (0.7, 0.99)
    for reference, message in {
        "champion": "Name the model too.*model, model-smoke",
        "model:7": "no version or alias 7",
        "nothing": "no model folder at nothing.*no model named nothing",
        "it's": "no model named",
    }.items():
        with pytest.raises(QelensError, match=message):
            locate_model(reference)


def test_runs_that_register_at_once_make_one_version_each_and_the_best_wins(location, register):
    aucs = [0.9, 0.7, 0.9, 0.8]
    barrier = fork.Barrier(len(aucs))
    runs = [fork.Process(target=lambda a=auc: (barrier.wait(), register(a))) for auc in aucs]
    for run in runs:
        run.start()
    assert [run.join() or run.exitcode for run in runs] == [0] * len(aucs)
    assert sorted(version["auc"] for version in listed()) == [0.7, 0.8, 0.9]
    assert champion_auc() == 0.9


@pytest.mark.parametrize(
    "call",
    [
        "create_model_version",
        "set_registered_model_tag",
        "set_registered_model_alias",
        "set_model_version_tag",
    ],
)
def test_a_killed_registration_is_finished_by_the_next(location, register, call):
    from mlflow import MlflowClient

    def die_during_registration():
        setattr(MlflowClient, call, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
        register(0.8)

    register(0.7)
    run = fork.Process(target=die_during_registration)
    run.start()
    run.join()
    assert run.exitcode == -signal.SIGKILL
    assert champion_auc() == (0.8 if call == "set_model_version_tag" else 0.7)
    assert (register(0.8).number, champion_auc()) == (2, 0.8)
    assert "model:1" in models("rollback")


@pytest.mark.parametrize("name", ["there", "a copy%20?é"])
def test_the_checkout_can_move(empty_registry, register, name, tmp_path, monkeypatch):
    shutil.copytree(empty_registry, tmp_path / "here" / "registry")
    monkeypatch.delenv("QELENS_REGISTRY", raising=False)
    monkeypatch.chdir(tmp_path / "here")
    register(0.7)
    monkeypatch.chdir((tmp_path / "here").rename(tmp_path / name))
    assert champion_auc() == 0.7
    assert register(0.8).number == 2
    assert [path.name for path in (tmp_path / name).iterdir()] == ["registry"]
    assert [path.name for path in tmp_path.glob("[a-z]*")] == [name]


def test_a_missing_registry_is_named_and_not_made(tmp_path, monkeypatch):
    monkeypatch.setenv("QELENS_REGISTRY", str(tmp_path / "none"))
    with pytest.raises(QelensError, match="no registry in"):
        models("list")
    assert not list(tmp_path.iterdir())


def rows(*aucs, pair="ro-en"):
    return {pair: dict(enumerate(aucs))}


def test_a_small_sample_wins_only_by_more_than_luck():
    # The first rows are easy for every method, so a sample of them flatters its method.
    thorough = rows(*[0.9] * 40, *[0.7] * 400)
    assert not beats(rows(*[1.0] * 12), thorough)
    assert not beats(rows(*[0.89] * 40), thorough)
    assert not beats(rows(*[1.0, 0.81] * 20), thorough)
    assert beats(rows(*[1.0, 0.93] * 20), thorough)
    measured = {("da", "lime"): rows(*[1.0] * 12), ("da", "attention"): thorough}
    assert winner(measured, ["ro-en"]) == ("da", "attention")


def test_the_winner_has_the_best_mean_over_all_pairs():
    measured = {
        ("da", "attention"): rows(*[0.8] * 90) | rows(*[0.5] * 10, pair="et-en"),
        ("hter", "attention"): rows(*[0.7] * 90) | rows(*[0.7] * 10, pair="et-en"),
        ("da", "lime"): rows(*[1.0] * 200),
    }
    assert winner(measured, ["ro-en", "et-en"]) == ("hter", "attention")


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "mlflow.db").write_text("Not a database. " * 100)
    refusal = pytest.raises(QelensError, match=r"mlflow\.db: file is not a database")
    with refusal, open_registry(str(tmp_path)) as registry:
        registry.names()
