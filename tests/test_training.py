import json
import shutil

import pytest
import torch

from qelens import Highlighter
from qelens.corpus.tables import read_table
from qelens.errors import QelensError
from qelens.evaluation.metrics import pearson
from qelens.model import training
from qelens.model.int8 import Int8Linear
from qelens.model.manifest import WEIGHTS_FILE, EncoderName, Manifest
from qelens.model.model import Model
from qelens.stages.calibrate import calibrate
from qelens.stages.distil import first_round, second_round
from qelens.stages.label import store_signals
from qelens.stages.train import encode, new_model, train


@pytest.mark.parametrize("objective", ["da", "hter"])
def test_a_sentence_model_learns_its_score_and_derives_the_other(train_tiny, data, objective):
    model, test = Model.load(train_tiny(objective)), read_table(data, "ro-en", "test")
    da, hter = model.scores(encode(model, test)).T
    assert pearson(da, test["da"]) > 0.85
    assert pearson(hter, test["hter"]) > 0.85
    assert abs(da - test["da"]).mean() < 10


def test_partial_copies_teach_a_model_that_a_missing_word_is_unknown(settings, data, tmp_path):
    test, errors = read_table(data, "ro-en", "test"), []
    for copies in (0, 1):
        recipe = settings.training.model_copy(update={"partial_copies": copies})
        train(data, ["ro-en"], "da", recipe, tmp_path / str(copies), tmp_path)
        model = Model.load(tmp_path / str(copies))
        halves = [
            pair.keeping([word % 2 == 0 for word in range(pair.word_count)])
            for pair in encode(model, test)
        ]
        errors.append((model.scores(halves)[:, 0] - test["da"]).pow(2).mean())
    assert errors[1] < 0.9 * errors[0]


def test_start_share_takes_the_weights_back_towards_the_start(settings, data, tmp_path):
    weights = []
    for share in (0, 0.25):
        recipe = settings.training.model_copy(update={"start_share": share, "epochs": 1})
        train(data, ["ro-en"], "tags", recipe, tmp_path / str(share), tmp_path)
        weights.append(Model.load(tmp_path / str(share)).weights["word_head.weight"].float())
    start = new_model(["ro-en"], "tags", recipe, tmp_path).network.word_head.weight.data
    assert (weights[0] - start).abs().max() > 0.01
    torch.testing.assert_close(weights[1], 0.75 * weights[0] + 0.25 * start, atol=5e-4, rtol=0)


def test_adapters_learn_and_survive_being_saved_and_merged(settings, data, tmp_path):
    recipe = settings.training.model_copy(update={"adapter_rank": 4, "frozen_blocks": 1})
    train(data, ["ro-en"], "da", recipe, tmp_path / "model", tmp_path)
    model, dev = Model.load(tmp_path / "model"), read_table(data, "ro-en", "dev")
    after_loading = pearson(model.scores(encode(model, dev))[:, 0], dev["da"])
    assert after_loading > 0.7
    assert after_loading == pytest.approx(model.manifest.dev_metrics["checkpoint_score"], abs=2e-3)


def test_an_interrupted_run_leaves_no_model_and_resumes_to_the_same_weights(
    settings, data, train_tiny, tmp_path, monkeypatch
):
    uninterrupted = (train_tiny("da") / WEIGHTS_FILE).read_bytes()
    steps, real_loss = [], training.loss

    def loss_that_stops_once(*arguments):
        steps.append(None)
        if len(steps) == 45:
            raise KeyboardInterrupt
        return real_loss(*arguments)

    monkeypatch.setattr(training, "loss", loss_that_stops_once)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    arguments = (data, ["ro-en"], "da", settings.training, tmp_path / "model", tmp_path / "saved")
    with pytest.raises(KeyboardInterrupt):
        train(*arguments)
    assert not (tmp_path / "model").exists()
    train(*arguments)
    assert len(steps) == 6 * 30 + 1  # only the interrupted step ran twice
    assert (tmp_path / "model" / WEIGHTS_FILE).read_bytes() == uninterrupted


def test_the_best_epoch_is_kept(settings, data, train_tiny, tmp_path):
    model = Model.load(train_tiny("da"))
    model.network.sentence_output.requires_grad_(True)
    examples = [
        training.Example(pair, da=0) for pair in encode(model, read_table(data, "ro-en", "dev"))
    ]
    bias, seen = model.network.sentence_output.bias, []

    def dev_score():
        seen.append(bias.detach().clone())
        return -abs(len(seen) - 2)

    training.fit(model, examples, settings.training, dev_score, tmp_path / "checkpoint")
    assert torch.equal(bias, seen[1])
    assert not torch.equal(bias, seen[-1])


def test_a_model_folder_opens_after_being_moved(model_folder, tmp_path):
    shutil.copytree(model_folder, tmp_path / "moved")
    assert Model.load(tmp_path / "moved").encoder_folder == tmp_path / "moved" / "encoder"


@pytest.mark.parametrize(
    ("version", "added"),
    [
        (1, {}),
        (2, {"separate_blocks": 0}),
        (3, {"separate_blocks": 0, "usual_cosine": 0.85}),
        (4, {"separate_blocks": 0, "usual_cosine": 0.85, "word_matcher_rank": 0}),
        (5, {"separate_blocks": 0, "usual_cosine": 0.85, "word_matcher_rank": 0}),
    ],
)
def test_an_older_format_gives_the_same_results(
    model_folder, highlighter, version, added, tmp_path
):
    old = shutil.copytree(model_folder, tmp_path / "old")
    manifest = json.loads((old / "manifest.json").read_bytes())
    architecture = {"blocks": None, "frozen_blocks": 0, "adapter_rank": 0, "word_head": True}
    manifest |= {"format_version": version, "architecture": architecture | added}
    del manifest["members"]
    if version < 5:
        del manifest["thresholds"]["major_slope"]
    (old / "manifest.json").write_text(json.dumps(manifest))
    pair = "apa mare", "water tuba"
    assert Highlighter.load(old).highlight(*pair) == highlighter.highlight(*pair)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("manifest.json", "{", "is damaged"),
        ("manifest.json", json.dumps({"format_version": 99}), "newer qelens"),
        (WEIGHTS_FILE, "cut short", "Could not read"),
    ],
)
def test_a_damaged_model_folder_is_named(model_folder, tmp_path, file, content, message):
    shutil.copytree(model_folder, tmp_path / "model")
    (tmp_path / "model" / file).write_text(content)
    with pytest.raises(QelensError, match=message):
        Model.load(tmp_path / "model")


def test_more_blocks_cannot_be_frozen_than_there_are(settings, data, tmp_path):
    recipe = settings.training.model_copy(update={"frozen_blocks": 99})
    with pytest.raises(QelensError, match="frozen_blocks is more than"):
        train(data, ["ro-en"], "da", recipe, tmp_path / "model", tmp_path)


def test_only_the_supervised_baseline_reads_train_tags(settings, data, train_tiny, tmp_path):
    untagged = shutil.copytree(data, tmp_path / "untagged")
    for path in untagged.glob("*/*.train.parquet"):
        table = read_table(untagged, *path.name.split(".")[:2])
        table.assign(tags=None, source_tags=None, gap_tags=None).to_parquet(path)
    release = settings.release
    signals, teacher = tmp_path / "signals", tmp_path / "teacher"
    first_round(untagged, release, signals, teacher)
    second_round(untagged, signals, teacher, release, tmp_path / "student")
    assert Manifest.read(tmp_path / "student").dev_metrics["ro-en.auc"] > 0.9


def test_a_student_with_another_encoder_learns_from_the_labels_alone(
    settings, data, model_folder, tmp_path
):
    encoder = shutil.copytree(model_folder / "encoder", tmp_path / "encoder")
    shape = {"encoder": EncoderName(name=str(encoder)), "blocks": 2, "usual_cosine": 0.5}
    student = settings.release.student.model_copy(update=shape)
    changes = {"pairs": ["ro-en"], "student": student, "attention_signal": False}
    release = settings.release.model_copy(update=changes)
    store_signals(data, "ro-en", release, tmp_path / "ro-en.parquet")
    second_round(data, tmp_path, model_folder, release, tmp_path / "student")
    model = Model.load(tmp_path / "student")
    assert (model.network.depth, model.network.matcher.usual_cosine) == (2, 0.5)
    assert model.manifest.dev_metrics["ro-en.auc"] > 0.9


def test_whoever_can_read_the_manifest_can_read_the_weights(settings, data, model_folder, tmp_path):
    calibrate(data, model_folder, settings.release, tmp_path / "model")
    for folder in (model_folder, tmp_path / "model"):
        assert (folder / WEIGHTS_FILE).stat().st_mode == (folder / "manifest.json").stat().st_mode


def test_int8_agrees_with_floating_point(settings, data, model_folder, tmp_path, monkeypatch):
    calibrate(data, model_folder, settings.release, tmp_path / "model")
    exact = Model.load(tmp_path / "model")
    monkeypatch.delenv("QELENS_PRECISION")
    fast = Model.load(tmp_path / "model")
    if not fast.hardware.int8:
        pytest.skip("this CPU has no int8 path")
    pairs = encode(exact, read_table(data, "ro-en", "test"))
    assert isinstance(fast.forward_network.encoder.blocks[0].qkv, Int8Linear)
    assert abs(fast.scores(pairs) - exact.scores(pairs))[:, 0].max() < 1


def test_a_later_round_keeps_the_projection_that_its_teacher_read(settings, data, tmp_path):
    student = settings.release.student.model_copy(update={"epochs": 1})
    changes = {"pairs": ["ro-en"], "teacher": student, "attention_signal": False}
    release = settings.release.model_copy(update=changes)
    first_round(data, release, tmp_path, tmp_path / "teacher")
    later = release.model_copy(update={"student": student.model_copy(update={"seed": 5})})
    second_round(data, tmp_path, tmp_path / "teacher", later, tmp_path / "student")
    first, second = (Model.load(tmp_path / name).weights for name in ("teacher", "student"))
    assert not torch.equal(first["word_head.weight"], second["word_head.weight"])
    name = "word_matcher.projection.weight"
    assert torch.equal(first[name], second[name])
