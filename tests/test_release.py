from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qelens.corpus.tables import read_table
from qelens.release.cases import CLEAN_DA, Aligned
from qelens.release.damage import DAMAGES, similar_word
from qelens.release.lexicon import Lexicon
from qelens.release.mixture import with_mean
from qelens.release.negations import negation_cases, with_negation, worsened
from qelens.release.projection import fit_projection, matching_loss
from qelens.release.real_rows import some_joined, some_with_variables
from qelens.release.signals import text_signals
from qelens.release.synthetic import align_post_edits, training_cases
from qelens.release.thresholds import choose_thresholds
from qelens.release.word_links import WordLinks
from qelens.stages.label import label, load_aligner, store_signals
from qelens.stages.measure import behaviour, measure
from qelens.stages.release_report import release_report
from qelens.stages.train import new_model
from qelens.stages.validate import validate
from qelens.text.words import VARIABLE


def word_for_word(source, target):
    return Aligned(("ro", "en"), source.split(), target.split(), np.eye(len(source.split())))


CLEAN = word_for_word(
    "Ieri Maria a cumpărat 12 mere roșii .", "Yesterday Maria has bought 12 apples today ."
)
OTHER = word_for_word(
    "Trenul spre Paris pleacă foarte târziu .", "Trains towards Paris leave very late ."
)
SIMILAR = {"apples": ["pears"], "mere": ["pere"], "Trains": ["Buses"], "Trenul": ["Vaporul"]}


@pytest.mark.parametrize("kind", DAMAGES)
@given(seed=st.integers(0, 1000))
def test_damage_labels_exactly_the_words_that_it_brings(kind, seed):
    case = DAMAGES[kind](CLEAN, OTHER, Random(seed))
    if case is None:
        assert kind in ("addition", "repetition", "wrong_phrase")  # the words drawn did not suit
        return
    assert (case.source, case.target) != (CLEAN.source, CLEAN.target)
    assert case.da < CLEAN_DA
    assert 0 < case.hter <= 1
    kept_source, kept_target = (
        [word for at, word in enumerate(words) if at not in bad]
        for words, bad in ((case.source, case.bad_source), (case.target, case.bad_target))
    )
    assert [CLEAN.source.index(w) for w in kept_source] == [
        CLEAN.target.index(w) for w in kept_target
    ]


def test_training_cases_cover_every_kind_and_repeat_with_the_seed():
    cases = list(training_cases([CLEAN, OTHER] * 100, SIMILAR, Random(0)))
    kinds = {*DAMAGES, "similar_word", "clean", "short_right", "short_wrong"}
    assert {case.kind for case in cases} == kinds
    assert cases == list(training_cases([CLEAN, OTHER] * 100, SIMILAR, Random(0)))


def test_a_negation_is_kept_or_lost_on_either_side_and_its_counterpart_is_the_error():
    links = np.eye(5)[[2, 1, 0, 4]]
    negated = Aligned(
        ("ro", "en"), ["Nu", "este", "el", "."], ["He", "is", "not", "here", "."], links
    )
    found = set()
    for case in negation_cases([negated] * 100, Random(0)):
        turned = case.mirrored() if case.source[0] == "He" else case
        bad = [word for at, word in enumerate(turned.source) if at in turned.bad_source]
        found.add((" ".join(turned.source), " ".join(turned.target), case.da == CLEAN_DA, *bad))
    assert found == {
        ("Nu este el .", "He is not here .", True),
        ("Nu este el .", "He isn't here .", True),
        ("Nu este el .", "He is here .", False, "Nu"),
        ("Este el .", "He is not here .", False),
        ("Este el .", "He isn't here .", False),
    }


def test_a_negation_caps_a_poor_translation_below_its_own_score():
    rows = pd.DataFrame({"source": "Vin .", "translation": ["It is .", "Came ."], "da": 20})
    (case,) = worsened("ro-en", rows, Random(0))
    assert (case.source, case.target) == (["Vin", "."], ["It", "is", "not", "."])
    assert 0 < case.da < 20


def test_rows_are_chosen_for_a_negation_on_either_side():
    rows = [("Nu vin .", "I stay ."), ("Stau .", "I don 't go ."), ("Nr . 5", "Bus No . 5")]
    table = with_negation("ro-en", pd.DataFrame(rows, columns=["source", "post_edit"]))
    assert table["post_edit"].tolist() == ["I stay .", "I don't go ."]


def test_a_similar_word_is_an_error_on_both_sides_unless_the_sentence_has_it():
    case = similar_word(CLEAN, {"apples": ["pears"]}, Random(0))
    assert (case.target[5], case.bad_target, case.bad_source) == ("pears", {5}, {5})
    assert similar_word(CLEAN, {"apples": ["today"]}, Random(0)) is None
    assert similar_word(CLEAN, {}, Random(0)) is None


@pytest.mark.parametrize(
    "has_trait",
    [
        lambda case: VARIABLE in case.source and VARIABLE in case.target,
        lambda case: case.source.count(".") > 1,
        lambda case: len(case.source) > 12 and case.source.count(".") == 1,
        lambda case: len(case.source) < 6 and case.source[0].istitle(),
    ],
    ids=["variable", "joined", "unmarked", "label"],
)
def test_no_trait_of_a_case_gives_away_that_it_is_clean(has_trait):
    cases = list(training_cases([CLEAN, OTHER] * 400, SIMILAR, Random(0)))
    is_clean = [case.da == CLEAN_DA for case in cases if has_trait(case)]
    assert 0.2 < np.mean(is_clean) < 0.6


def test_real_translations_get_a_variable_on_both_sides_and_keep_their_length():
    rows = pd.DataFrame({"source": "Maria are 12 mere", "translation": ["Mary has 12 pears"] * 50})
    varied = some_with_variables(rows, Random(0))
    assert set(zip(varied["source"], varied["translation"], strict=True)) == {
        ("Maria are 12 mere", "Mary has 12 pears"),
        ("Maria are X mere", "Mary has X pears"),
    }


@given(seed=st.integers(0, 1000))
def test_joined_rows_keep_each_words_label_and_average_their_scores(seed):
    rows = pd.DataFrame(
        {"source": f"{n} {n + 100} .", "translation": f"{n + 200} .", "da": n, "hter": n / 100}
        | {"labels": np.array([n, n + 100, -1, n + 200, -1])}
        for n in range(100)
    )
    seen = []
    for row in some_joined(rows, Random(seed)).itertuples():
        words = f"{row.source} {row.translation}".replace(".", "-1").split()
        assert list(map(int, words)) == row.labels.tolist()
        parts = [number for number in map(int, words) if 0 <= number < 100]
        assert (row.da, row.hter) == pytest.approx((np.mean(parts), np.mean(parts) / 100))
        seen += parts
    assert sorted(seen) == list(range(100))


def test_a_fitted_projection_links_the_words_of_new_sentences(settings, data, tmp_path):
    model = new_model(["ro-en"], "student", settings.release.student, tmp_path)
    aligner, matcher = load_aligner(settings.release), model.network.word_matcher
    train, dev = (
        WordLinks(model, align_post_edits(aligner, "ro-en", table), Random(0))
        for table in (read_table(data, "ro-en", split)[:100] for split in ("train", "dev"))
    )
    swaps = dev.swaps(Random(0))
    before = matching_loss(matcher.projection, dev, swaps).item()
    fit_projection(matcher.projection, [train], Random(0))
    assert matching_loss(matcher.projection, dev, swaps).item() < before / 5
    assert "house" in train.similar_words
    assert not {"house", "casa"} & set(train.similar_words["house"])


@given(st.lists(st.floats(-15, 15), min_size=1), st.floats(0.01, 0.85))
def test_soft_labels_average_the_sentence_score_and_keep_their_order(logits, mean):
    labels = with_mean(np.sort(logits), mean)
    assert labels.mean() == pytest.approx(mean, abs=1e-3)
    assert (np.diff(labels) >= 0).all()


def test_the_lexicon_learns_which_words_translate_each_other():
    lexicon = Lexicon(
        ["casa mare", "casa mic", "drum mare"] * 9, ["big house", "small house", "big road"] * 9
    )
    small, road, house, unknown = lexicon.best_probabilities("drum mic", "Small road house tuba")
    assert min(small, road) > 0.5 > house > unknown == 0
    assert lexicon.counts("House road tuba").tolist() == [18, 9, 0]


def test_the_aligner_links_words_and_finds_the_one_with_no_match(settings):
    (found,) = load_aligner(settings.release).align(["apa casa drum"], ["road tuba water house"])
    assert found.cosines.argmax(1).tolist() == [2, 3, 0]
    assert found.target_distance.argmax() == 1


def test_a_rows_signals_do_not_depend_on_its_own_post_edit(settings, data):
    aligner, train = load_aligner(settings.release), read_table(data, "ro-en", "train")
    changed = train.copy()
    changed.loc[5, "post_edit"] = train["translation"][5] + " tuba"
    before, after = (text_signals(aligner, table, train[4:6]) for table in (train, changed))
    assert np.array_equal(before["target"][5], after["target"][5])
    assert not np.array_equal(before["source"][4], after["source"][4])


def test_thresholds_part_clean_translations_from_bad_ones():
    risks, tags = np.array([0.1, 0.29, 0.31, 0.9]), np.array([0, 0, 1, 1])
    clean = np.array([(0.1, 90), (0.2, 90), (0.2, 90), (0.2, 90), (0.595, 65), (0.75, 90)])
    thresholds = choose_thresholds(risks, tags, [clean], np.array([(0.605, 65), (0.5, 30)]))
    assert (thresholds.minor, thresholds.major) == (0.3, 0.6)


def test_the_release_report(settings, data, model_folder, tmp_path):
    release = settings.release.model_copy(update={"behaviour_rows": 15})
    names = ("validation.json", "scores", "labels", "behaviour.csv", "report")
    validation, scores, labels, checks, report = (tmp_path / name for name in names)
    validate(data, settings.data, validation)
    store_signals(data, "ro-en", release, tmp_path / "signals")
    label(data, tmp_path / "signals", model_folder, "ro-en", release, labels / "ro-en")
    measure(data, model_folder, release, scores)
    behaviour(data, model_folder, release, "dev", checks)
    release_report(data, validation, scores, labels, checks, "smoke", report)
    assert pd.read_csv(report / "benchmark.csv").query("method == 'student'")["auc"].min() > 0.95
    assert pd.read_csv(report / "spans.csv")["precision"].min() > 0.9
    page = (report / "index.html").read_text(encoding="utf-8")
    assert "omission: lower score" in page
    assert "data:image/png" in page
