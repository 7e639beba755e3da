import os
import shutil
import subprocess
import sys
import time
import timeit
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

ROOT = Path(__file__).parent.parent
SHARED_DATA = Path(os.environ.get("QELENS_DATA_MIRROR", ROOT.parent / "shared" / "data"))
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="no local data mirror")

# Tiny models gain nothing from threads, and exact comparisons need fp32.
os.environ.update(OMP_NUM_THREADS="1", QELENS_PRECISION="fp32")
os.environ.setdefault("QELENS_DEVICE", "cpu")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays with one worker. The two that share `dvc_run` go together, and first."""
    sharing = ("test_dvc", "test_kubeflow")
    for item in items:
        group = "dvc_run" if item.path.stem in sharing else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: item.path.stem not in sharing)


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


@pytest.fixture(scope="session")
def dvc_run(tmp_path_factory):
    """A copy of the project in which DVC has run the smoke profile with two methods."""
    folder = tmp_path_factory.mktemp("dvc")
    copy_project(folder, profile="smoke", methods=["integrated_gradients", "attention_x_gradient"])
    run_in(folder, "dvc", "repro")
    return folder


def copy_project(folder, **settings):
    """Commit a copy of the project, with these changes to params.yaml."""
    from ruamel.yaml import YAML

    from qelens.stages.settings import overridden

    for name in ("src", "pipelines", "bentos", "paper", "release"):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
    for name in (
        "dvc.yaml",
        "own/dvc.yaml",
        ".dvcignore",
        ".gitignore",
        ".dvc/config",
        ".dvc/.gitignore",
        "bentofile.yaml",
        "pyproject.toml",
        "constraints.txt",
        "README.md",
        "LICENSE",
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    yaml = YAML(typ="safe")
    yaml.dump(overridden(yaml.load(ROOT / "params.yaml"), settings), folder / "params.yaml")
    run_in(folder, "git", "init")
    run_in(folder, "git", "config", "user.name", "Test")
    run_in(folder, "git", "config", "user.email", "test@example.org")
    run_in(folder, "git", "add", ".")
    run_in(folder, "git", "commit", "-m", "Start")


def install_attributor(folder):
    """A package, to put on the path, whose method `position` scores later words higher."""
    (folder / "last_words.py").write_text(
        "from qelens.attribution.base import LayerAttributor\n"
        "class Position(LayerAttributor):\n"
        "    def layer_scores(self, hidden, batch, layer):\n"
        "        return batch.words.float()\n"
    )
    package = folder / "last_words-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: last-words\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(
        "[qelens.attributors]\nposition = last_words:Position\n"
    )
    return folder


def riskiest_in_only_span(result):
    """A span may take in the word on either side of the wrong one."""
    (span,), word = result["spans"], max(result["words"], key=lambda word: word["risk"])
    assert span["start"] <= word["start"] < span["end"] and len(span["text"].split()) <= 3
    return word["text"]


def assert_linear(function, piece, repeats):
    """Ten times the text takes about ten times as long, and a hundred if the work is quadratic."""
    seconds = []
    for count in (repeats // 10, repeats):
        # timeit turns off the garbage collector, whose pauses take a second in a large process.
        run = partial(function, piece * count)
        seconds.append(timeit.timeit(run, timer=time.process_time, number=1))
    assert seconds[1] < 40 * seconds[0] + 0.2


def run_in(folder, *command, **variables):
    """Run a command with this environment's programs on the path, and give what it printed."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
