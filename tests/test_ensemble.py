import json
import shutil

import pytest

from qelens import Highlighter, QelensError
from qelens.model.folder import copy_model
from qelens.model.model import Model
from qelens.stages.calibrate import join
from qelens.stages.train import train

PAIR = "apa mare casa", "water tuba house"


@pytest.fixture(scope="module")
def folder(settings, data, model_folder, tmp_path_factory):
    """An ensemble beside its members, `first` and `second`."""
    root = tmp_path_factory.mktemp("ensemble")
    shutil.copytree(model_folder, root / "first")
    recipe = settings.training.model_copy(update={"seed": 3, "epochs": 2})
    train(data, ["et-en"], "tags", recipe, root / "second", root)
    join(data, [root / "first", root / "second"], settings.release, root / "both")
    return root / "both"


def test_an_ensemble_gives_the_mean_of_its_members(folder):
    both, first, second = (
        Highlighter.load(folder.with_name(name)).highlight(*PAIR)[0]
        for name in ("both", "first", "second")
    )
    assert abs(first["score"] - second["score"]) > 0.1
    assert both["score"] == pytest.approx((first["score"] + second["score"]) / 2, abs=0.02)
    assert max(both["words"], key=lambda word: word["risk"])["text"] == "tuba"
    assert both["model"].split("|")[0] not in first["model"] + second["model"]
    model = Model.load(folder)
    pairs = model.vocabulary.encode_pretokenized(*zip(PAIR, strict=True))
    assert model.scores(pairs)[0, 0] == pytest.approx(both["score"], abs=0.01)
    assert model.manifest.pairs == ["ro-en", "et-en"]


def test_a_copy_holds_its_members(folder, tmp_path):
    original = shutil.copytree(folder.parent, tmp_path / "original")
    copy_model(original / "both", tmp_path / "copy")
    shutil.rmtree(original)
    copy_model(tmp_path / "copy", tmp_path / "elsewhere/again", with_encoder=True)
    shutil.rmtree(tmp_path / "copy")
    results = Highlighter.load(tmp_path / "elsewhere/again").highlight(*PAIR)
    assert results == Highlighter.load(folder).highlight(*PAIR)


def test_no_method_explains_one_member_in_place_of_all(folder):
    with pytest.raises(QelensError, match="only word_head"):
        Highlighter.load(folder, "integrated_gradients")


def test_members_must_share_their_subwords(folder, settings, data, tmp_path):
    other = shutil.copytree(folder.with_name("second"), tmp_path / "other")
    tokenizer = other / "encoder/tokenizer.json"
    content = json.dumps(json.loads(tokenizer.read_bytes()))
    tokenizer.write_text(content.replace("tuba", "tubs"))
    with pytest.raises(QelensError, match="same subwords"):
        join(data, [folder.with_name("first"), other], settings.release, tmp_path / "out")
