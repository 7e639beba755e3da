"""The CUDA path against the CPU's. Without a GPU, these are skipped."""

import numpy as np
import pytest
import torch

from qelens import Highlighter
from qelens.attribution import attributor_class, method_names
from qelens.corpus.tables import read_table
from qelens.evaluation.metrics import mean_auc, pearson
from qelens.model.hardware import PRECISIONS, Hardware
from qelens.model.model import Model
from qelens.stages.distil import first_round, second_round
from qelens.stages.train import encode, train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.fixture(scope="module")
def rows(data):
    return read_table(data, "ro-en", "test")[:24]


def attribute(folder, method, rows, device, precision):
    model = Model.load(folder, Hardware.detect(device, precision))
    scores = attributor_class(method)(model).attribute(encode(model, rows))
    return [words.target.mean(0) for words in scores]


@pytest.mark.parametrize("method", method_names())
def test_each_method_gives_the_cpus_words(train_tiny, rows, method):
    folder = train_tiny("tags" if method == "word_head" else "da")
    on_cpu, on_gpu = (attribute(folder, method, rows, device, "fp32") for device in ("cpu", "cuda"))
    assert pearson(np.concatenate(on_cpu), np.concatenate(on_gpu)) > 0.999
    for precision in ("bf16", "fp16"):
        mixed = attribute(folder, method, rows, "cuda", precision)
        assert mean_auc(rows["tags"], mixed) > mean_auc(rows["tags"], on_cpu) - 0.03, precision


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_model_trained_on_a_gpu_highlights_alike_on_a_cpu(
    settings, data, rows, precision, tmp_path, monkeypatch
):
    monkeypatch.setenv("QELENS_DEVICE", "cuda")
    monkeypatch.setenv("QELENS_PRECISION", precision)
    train(data, ["ro-en"], "tags", settings.release.teacher, tmp_path / "model", tmp_path)
    on_gpu, on_cpu = (
        highlighter.highlight(rows["source"], rows["translation"], pretokenized=True)
        for highlighter in (
            Highlighter.load(tmp_path / "model"),
            Highlighter.load(tmp_path / "model", device="cpu", precision="fp32"),
        )
    )
    assert mean_auc(rows["tags"], [[w["risk"] for w in r["words"]] for r in on_gpu]) > 0.95
    assert [r["score"] for r in on_gpu] == pytest.approx([r["score"] for r in on_cpu], abs=1)


def test_a_batch_that_does_not_fit_is_halved(model_folder, rows):
    model = Model.load(model_folder, Hardware.detect("cuda", "fp32"))
    pairs, sizes = encode(model, rows), []
    memory = torch.cuda.get_device_properties().total_memory

    def greedy(batch):
        if len(batch.pairs) > 7:
            torch.empty(2 * memory, dtype=torch.uint8, device="cuda")
        sizes.append(len(batch.pairs))
        return model.network.quality(model.network(batch), batch).cpu().unbind()

    torch.testing.assert_close(torch.stack(model.map_batches(greedy, pairs)), model.quality(pairs))
    assert sizes == [6, 6, 6, 6]


def test_a_student_distilled_on_a_gpu_runs_on_a_cpu(settings, data, rows, tmp_path, monkeypatch):
    monkeypatch.setenv("QELENS_DEVICE", "cuda")
    monkeypatch.delenv("QELENS_PRECISION")
    signals, teacher, student = (tmp_path / name for name in ("signals", "teacher", "student"))
    first_round(data, settings.release, signals, teacher)
    second_round(data, signals, teacher, settings.release, student)
    assert mean_auc(rows["tags"], attribute(student, "word_head", rows, "cpu", None)) > 0.9
