"""What `qelens stage` and a model folder say of bad settings, inputs and outputs."""

import shutil

import pytest
from conftest import ROOT
from typer.testing import CliRunner

from qelens import Highlighter, QelensError
from qelens.cli.main import app
from qelens.corpus.tables import read_table, table_path
from qelens.evaluation.selection import Choice
from qelens.evaluation.stored import Stored
from qelens.stages.settings import load_settings


def stage(*arguments):
    command = ["stage", f"--params={ROOT / 'params.yaml'}", "--profile=smoke", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def test_a_stage_replaces_only_an_empty_folder_or_a_model(model_folder, tmp_path):
    out = shutil.copytree(model_folder, tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    with pytest.raises(QelensError, match="would be lost"):
        stage("fetch", "--out", out)
    (out / "notes.txt").unlink()
    (tmp_path / "empty").mkdir()
    for folder in (out, tmp_path / "empty"):
        stage("fetch", "--out", folder)
        assert len(read_table(folder, "ro-en", "dev"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pairs: [ro-en]", "pairs: [ro-en", "Could not read"),
        ("profiles:", "profile_list:", "no `profiles`"),
        ("profile: default", "", "no profile None"),
        ("seed: 0", "seed: -1", "training.seed"),
        ("frozen_blocks: 3", "frozen_blocks: -1", "training.frozen_blocks"),
        ("steps: 200", "steps: 0", "attribution.lime.steps"),
    ],
)
def test_wrong_settings_are_named(old, new, message, tmp_path):
    path = tmp_path / "params.yaml"
    path.write_text((ROOT / "params.yaml").read_text().replace(old, new, 1))
    with pytest.raises(QelensError, match=message):
        load_settings(path)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_encoder_file_is_named(name, model_folder, tmp_path):
    file = shutil.copytree(model_folder, tmp_path / "model") / "encoder" / name
    file.write_bytes(file.read_bytes()[:20])
    with pytest.raises(QelensError, match=f"Could not read .*{name}"):
        Highlighter.load(tmp_path / "model").highlight("apa", "water")


def test_damaged_or_missing_inputs_are_named(data, tmp_path):
    for command, message in (
        (["benchmark", "--data", data, "--results", tmp_path], "no word scores"),
        (["package", "--winners", tmp_path], "no model"),
    ):
        with pytest.raises(QelensError, match=message):
            stage(*command, "--out", tmp_path / "out")
    file = table_path(tmp_path, "ro-en", "dev")
    file.parent.mkdir(exist_ok=True)
    file.write_text("cut short")
    for read in (Stored.read, Choice.read, lambda _: read_table(tmp_path, "ro-en", "dev")):
        with pytest.raises(QelensError, match=f"Could not read .*{file.name}"):
            read(file)
