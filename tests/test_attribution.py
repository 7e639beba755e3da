import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import captum.attr
import numpy as np
import pytest
import torch
from conftest import install_attributor
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel

from qelens.attribution import attributor_class, method_names
from qelens.corpus.tables import read_table
from qelens.errors import QelensError
from qelens.evaluation.metrics import mean_auc
from qelens.model.batch import Batch, even_groups
from qelens.model.encoder import Encoder
from qelens.model.hardware import Hardware
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.stages.train import encode, table_examples, train, train_on
from qelens.text.subwords import END, START, Pair, Subwords
from qelens.text.words import split_words

EXPLAINING_METHODS = [method for method in method_names() if method != "word_head"]


@pytest.fixture(scope="module")
def model(train_tiny):
    return Model.load(train_tiny("da"))


@pytest.fixture(scope="module")
def rows(data):
    return read_table(data, "ro-en", "test")[:24]


@pytest.fixture(scope="module")
def batch(model, rows):
    return Batch.of(encode(model, rows[:6]), model.hardware.device)


@pytest.mark.parametrize("model_type", ["xlm-roberta", "bert"])
def test_the_encoder_agrees_with_transformers_at_every_layer(model, batch, model_type, tmp_path):
    folder = shutil.copytree(model.encoder_folder, tmp_path / "encoder")
    config = json.loads((folder / "config.json").read_bytes()) | {"model_type": model_type}
    (folder / "config.json").write_text(json.dumps(config))
    stock = AutoModel.from_pretrained(folder).eval()
    expected = stock(batch.ids, batch.mask, output_hidden_states=True).hidden_states
    encoder = Encoder(folder)
    for layer, hidden in enumerate(expected):
        ours = encoder(encoder.embed(batch.ids), batch.mask, stop=layer)
        torch.testing.assert_close(ours[batch.mask], hidden[batch.mask], atol=1e-5, rtol=0)


@pytest.mark.parametrize("objective", ["da", "hter"])
@pytest.mark.parametrize("method", EXPLAINING_METHODS)
def test_each_attributor_finds_the_planted_words(train_tiny, rows, method, objective):
    model = Model.load(train_tiny(objective))
    scores = attributor_class(method)(model).attribute(encode(model, rows))
    assert mean_auc(rows["tags"], [words.target.mean(0) for words in scores]) > 0.8
    assert [words.source.shape[1] for words in scores] == [len(t) for t in rows["source_tags"]]


@pytest.fixture(scope="module")
def matching_model(settings, data, tmp_path_factory):
    folder, recipe = tmp_path_factory.mktemp("matching"), settings.release.student
    examples = partial(table_examples, table=read_table(data, "ro-en", "train"))
    train_on(examples, data, ["ro-en"], "tags", recipe, folder / "model", folder)
    return Model.load(folder / "model")


def test_plain_training_refuses_a_word_matcher_that_it_would_not_fit(settings, data, tmp_path):
    with pytest.raises(QelensError, match="word_matcher_rank is for `release train`"):
        train(data, ["ro-en"], "da", settings.release.student, tmp_path / "model", tmp_path)


def test_separate_blocks_encode_a_side_as_if_it_were_alone(matching_model):
    network = matching_model.network
    pairs = matching_model.vocabulary.encode_pretokenized(["apa mare nou", "apa"], ["big cat"] * 2)
    batch = Batch.of(pairs, matching_model.hardware.device)
    ids = torch.tensor([[START, *pairs[0].target.ids, END]])
    alone = network.encoder(network.encoder.embed(ids), ids >= 0, stop=network.separate_blocks)
    targets = network.layer(batch, network.separate_blocks)[batch.in_target]
    torch.testing.assert_close(targets, alone[0].repeat(2, 1))


def test_the_word_matcher_sees_each_word_and_variable_whole(matching_model):
    vocabulary = matching_model.vocabulary
    source, target = (vocabulary.encode(split_words(t)) for t in ("apa {a}{b} mare", "big"))
    target = Subwords(target.ids * 3, [0, 0, 1], 2)
    pairs = [Pair(source, target), Pair(source, target).keeping([False, True, True, False])]
    members = Batch.of(pairs, matching_model.hardware.device).word_members()
    assert [[word.nonzero()[:, 0].tolist() for word in row if word.any()] for row in members] == [
        [[1], [2], [3], [4], [7, 8], [9]],
        [[1], [2], [3], [6, 7]],
    ]


@pytest.mark.parametrize("method", method_names())
def test_a_sentence_scores_the_same_alone_and_in_a_batch(matching_model, rows, method):
    model = matching_model
    attributor, pairs = attributor_class(method)(model), encode(model, rows[:6])
    for pair, (scores, words) in zip(pairs, attributor.score(pairs), strict=True):
        ((scores_alone, words_alone),) = attributor.score([pair])
        np.testing.assert_allclose(scores_alone, scores, atol=1e-3)
        np.testing.assert_allclose(np.hstack(words_alone), np.hstack(words), atol=1e-3)


@pytest.mark.parametrize("method", [m for m in method_names() if attributor_class(m).thread_safe])
def test_batches_in_threads_give_the_same_scores(matching_model, rows, method, monkeypatch):
    monkeypatch.setattr(Hardware, "batch_subwords", 64)
    attributor = attributor_class(method)(matching_model, AttributorSettings(steps=3))
    pairs = encode(matching_model, rows)
    expected = attributor.attribute(pairs)
    torch.set_num_threads(2)
    try:
        found = attributor.attribute(pairs)
        with ThreadPoolExecutor() as pool:
            assert torch.get_num_threads() == pool.submit(torch.get_num_threads).result() == 2
    finally:
        torch.set_num_threads(1)
    found, expected = (np.hstack([row.target for row in s]) for s in (found, expected))
    np.testing.assert_allclose(found, expected, atol=1e-4)  # the batches differ with the threads


def test_linear_layers_skip_the_padding(matching_model):
    network, sizes = matching_model.network, []
    pairs = matching_model.vocabulary.encode_pretokenized(["apa mare nou " * 9, "apa"], ["big"] * 2)
    with network.encoder.blocks[0].expand.register_forward_pre_hook(
        lambda _, inputs: sizes.append(len(inputs[0]))
    ):
        network(Batch.of(pairs, matching_model.hardware.device))
    assert sizes == [len(pairs[0]) + len(pairs[1])]


@given(st.lists(st.integers(5, 256), min_size=1, max_size=80), st.integers(1, 8))
def test_even_groups_hold_each_pair_once_within_the_limits(lengths, threads):
    groups = list(even_groups(lengths, 512, threads))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for group in groups:
        sizes = [lengths[index] for index in group]
        assert len(sizes) * max(sizes) <= 1024
        assert sum(sizes) <= min(512, sum(lengths) / threads) + max(lengths)


def test_even_groups_give_two_threads_as_much_each():
    assert list(even_groups([20, 90, 30, 40, 50, 50], 512, threads=2)) == [[1, 4], [5, 3, 2, 0]]


def integrated_gradients(model, layer, steps):
    settings = AttributorSettings(views=[str(layer)], steps=steps)
    return attributor_class("integrated_gradients")(model, settings)


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_integrated_gradients_sums_to_the_change_in_the_score(model, batch, layer):
    attributor, hidden = integrated_gradients(model, layer, 200), model.network.layer(batch, layer)
    at_input, at_zero = (attributor.explained_from(h, batch, layer) for h in (hidden, hidden * 0))
    total = attributor.subword_scores(batch)[0].sum(1)
    torch.testing.assert_close(total, at_zero - at_input, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("method", ["integrated_gradients_mean", "integrated_gradients_blank"])
def test_other_baselines_sum_to_the_change_from_themselves(model, batch, method):
    attributor = attributor_class(method)(model, AttributorSettings(views=["1"], steps=200))
    hidden = model.network.layer(batch, 1)
    ends = (hidden, attributor.baseline(hidden, batch, 1))
    at_input, at_baseline = (attributor.explained_from(end, batch, 1) for end in ends)
    total = attributor.subword_scores(batch)[0].sum(1)
    torch.testing.assert_close(total, at_baseline - at_input, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("layer", [1, 2])
def test_integrated_gradients_agrees_with_captum_on_the_whole_model(model, batch, layer):
    class Tap(torch.nn.Module):
        """Scales the layer, as Captum reaches a zero baseline only through the input."""

        def forward(self, hidden, scale):
            return hidden * scale[:, None, None]

    network, tap = model.network, Tap()

    def whole_model(scale, rows):
        part = batch.take(rows)
        hook = network.encoder.blocks[layer - 1].register_forward_hook(
            lambda _, __, hidden: tap(hidden, scale)
        )
        quality = network.quality(network(part), part)[:, 0]
        hook.remove()
        return quality

    count = len(batch.pairs)
    expected = captum.attr.LayerIntegratedGradients(whole_model, tap).attribute(
        torch.ones(count), torch.zeros(count), additional_forward_args=(torch.arange(count),)
    )
    ours = integrated_gradients(model, layer, 50).subword_scores(batch)[0]
    torch.testing.assert_close(ours, -expected.sum(-1).to(ours), atol=1e-4, rtol=0)


def test_a_word_takes_the_highest_score_of_its_subwords(model):
    (pair,) = model.vocabulary.encode_pretokenized(["apa"], ["xy cat"])
    scores = torch.tensor([[9.0, -1, 9, 9, -3, -2, 5, 9]])  # <s> apa </s> </s> x y cat </s>
    assert Batch.of([pair], scores.device).word_maxima(scores).tolist() == [[-1, -2, 5]]


def test_unknown_methods_and_layers_are_named(model):
    with pytest.raises(QelensError, match=r"Unknown method 'shap'.*integrated_gradients"):
        attributor_class("shap")
    with pytest.raises(QelensError, match="no layer 7"):
        integrated_gradients(model, 7, 8)
    with pytest.raises(QelensError, match="no word head"):
        attributor_class("word_head")(model)


def test_an_outside_attributor_joins_through_an_entry_point(highlighter, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_attributor(tmp_path))
    (result,) = highlighter.highlight("apa mare", "water big new", method="position")
    first, second, third = (word["risk"] for word in result["words"])
    assert first < second < third
    assert "position" in method_names()


def test_an_outside_attributor_that_is_broken_is_named(highlighter, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_attributor(tmp_path))
    monkeypatch.setattr("last_words.Position.layer_scores", lambda _, h, *rest: h[..., 0] / 0)
    with pytest.raises(QelensError, match="not a finite number"):
        highlighter.highlight("apa", "water", method="position")
    monkeypatch.delattr("last_words.Position")
    with pytest.raises(QelensError, match="Could not load the method 'position'"):
        attributor_class("position")


@pytest.mark.parametrize("words", [1, 3, 40, 60])
def test_local_lime_recovers_the_size_of_each_words_effect(model, words, monkeypatch):
    (pair,) = model.vocabulary.encode_pretokenized(["apa " * words], ["cat big"])
    cat, big = pair.target.ids

    def quality(pairs):
        return torch.tensor([[4.0 * (cat in p.ids) - 2.0 * (big in p.ids)] * 2 for p in pairs])

    monkeypatch.setattr(model, "quality", quality)
    (scores,) = attributor_class("lime_local")(model).attribute([pair])
    assert scores.target[0, 0] > scores.target[0, 1] > np.median(scores.source) >= 0
