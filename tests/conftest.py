import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

ROOT = Path(__file__).parent.parent

# Tiny models gain nothing from threads, and exact comparisons need fp32.
os.environ.update(OMP_NUM_THREADS="1", QELENS_DEVICE="cpu", QELENS_PRECISION="fp32")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def settings():
    from qelens.stages.settings import load_settings

    return load_settings(ROOT / "params.yaml", "smoke")


@pytest.fixture(scope="session")
def data(settings, tmp_path_factory):
    """The smoke corpus's tables."""
    from qelens.stages.fetch import fetch

    folder = tmp_path_factory.mktemp("data") / "tables"
    fetch(settings.data, folder)
    return folder


@pytest.fixture(scope="session")
def train_tiny(settings, data, tmp_path_factory):
    """Gives the folder of a tiny model for an objective, trained once for all tests."""
    from qelens.stages.train import train

    root = tmp_path_factory.mktemp("models")

    def folder(objective):
        if not (root / objective).exists():
            train(data, ["ro-en"], objective, settings.training, root / objective, root)
        return root / objective

    return folder


@pytest.fixture(scope="session")
def model_folder(train_tiny):
    """A tiny one-pass model that flags the smoke corpus's intruder words."""
    return train_tiny("tags")


@pytest.fixture(scope="session")
def highlighter(model_folder):
    from qelens import Highlighter

    return Highlighter.load(model_folder)
