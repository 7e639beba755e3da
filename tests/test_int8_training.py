from dataclasses import replace

import pytest
import torch
from torch.nn.functional import cosine_similarity

from qelens.corpus.tables import read_table
from qelens.model import training
from qelens.model.batch import Batch
from qelens.model.hardware import Hardware
from qelens.model.int8_training import train_through_int8
from qelens.model.losses import loss
from qelens.model.manifest import WEIGHTS_FILE, Manifest
from qelens.stages.train import new_model, table_examples, train


@pytest.fixture
def recipe(settings, monkeypatch):
    """For adapters, on this CPU as if it had no bf16."""
    monkeypatch.delenv("QELENS_PRECISION")
    hardware = replace(Hardware.detect(), dtype=torch.float32)
    if not hardware.int8:
        pytest.skip("this CPU has no int8 path")
    monkeypatch.setattr(Hardware, "detect", lambda *_: hardware)
    return settings.training.model_copy(update={"adapter_rank": 4})


def test_gradients_follow_those_in_floating_point(recipe, data, tmp_path):
    model = new_model(["ro-en"], "tags", recipe, tmp_path)
    network, examples = model.network, table_examples(model, read_table(data, "ro-en", "dev"))
    batch = Batch.of([example.pair for example in examples], model.hardware.device)
    adapters = [w for name, w in network.trained_weights().items() if name.endswith("adapter.up")]
    exact = torch.autograd.grad(loss(network, batch, examples, 4), adapters)
    train_through_int8(network, [batch])
    rounded = torch.autograd.grad(loss(network, batch, examples, 4), adapters)
    for wanted, found in zip(exact, rounded, strict=True):
        assert not torch.equal(wanted, found)
        assert cosine_similarity(wanted.flatten(), found.flatten(), 0) > 0.99
        assert found.norm().item() == pytest.approx(wanted.norm().item(), rel=0.05)


def test_a_model_learns_and_resumes_to_the_same_weights(recipe, data, tmp_path, monkeypatch):
    train(data, ["ro-en"], "da", recipe, tmp_path / "whole", tmp_path)
    assert Manifest.read(tmp_path / "whole").dev_metrics["checkpoint_score"] > 0.7
    steps = iter(range(100))
    monkeypatch.setattr(training, "loss", lambda *given: (next(steps), loss(*given))[1])
    with pytest.raises(StopIteration):
        train(data, ["ro-en"], "da", recipe, tmp_path / "resumed", tmp_path)
    steps = iter(range(100))  # too few to start again
    train(data, ["ro-en"], "da", recipe, tmp_path / "resumed", tmp_path)
    whole, resumed = (tmp_path / name / WEIGHTS_FILE for name in ("whole", "resumed"))
    assert whole.read_bytes() == resumed.read_bytes()
