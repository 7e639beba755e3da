import json
import math
import os
import subprocess
import sys

import pandas as pd
import pytest
import torch
from conftest import riskiest_in_only_span
from hypothesis import given
from test_text import texts

from qelens import Highlighter, QelensError
from qelens.attribution import method_names
from qelens.formats.findings import status
from qelens.highlight.realignment import JOINED
from qelens.highlight.rules import SideFindings
from qelens.highlight.spans import find_spans
from qelens.model.manifest import NAMED_MODELS, SHIPPED_MODEL, Manifest, Thresholds
from qelens.records import MAX_CHARACTERS, Result, Segment

SOURCE, RIGHT, WRONG = "pisica vede casa mare", "cat sees house big", "cat sees tuba big"


def riskiest(result):
    return max(result["words"], key=lambda word: word["risk"])


def test_results_come_in_input_order_with_every_field(highlighter):
    right, wrong, short = highlighter.highlight([SOURCE, SOURCE, "apa"], [RIGHT, WRONG, "water"])
    assert [result["id"] for result in (right, wrong, short)] == ["1", "2", "3"]
    assert list(right) == list(Result.__annotations__)
    assert right["score"] > wrong["score"]
    assert right["spans"] == []
    assert [(span["text"], span["kind"]) for span in wrong["spans"]] == [("tuba", "model")]


def test_the_parts_of_a_word_that_styling_cuts_share_its_risk(highlighter):
    plain, cut = highlighter.highlight([SOURCE] * 2, [WRONG, WRONG.replace("tu", "<b>tu</b>")])
    assert [span["text"] for span in cut["spans"] if span["kind"] == "model"] == ["tu", "ba"]
    risks = [word["risk"] for word in plain["words"]]
    assert [word["risk"] for word in cut["words"]] == pytest.approx(risks[:3] + risks[2:])


@given(texts, texts)
def test_offsets_are_exact_for_any_text(highlighter, source, translation):
    (result,) = highlighter.highlight([source], [translation])
    json.dumps(result, allow_nan=False)
    assert (result["error"] is None) == (result["score"] is not None) == bool(source.strip())
    for text, prefix in ((source, "source_"), (translation, "")):
        for item in result[f"{prefix}words"] + result[f"{prefix}spans"]:
            assert text[item["start"] : item["end"]] == item["text"] != ""
        assert all(0 <= word["risk"] <= 1 for word in result[f"{prefix}words"])


@pytest.mark.parametrize("method", method_names())
def test_every_method_copes_with_odd_segments(highlighter, method):
    sources, translations = ["apa", "apa", "<b>", "%s"], ["<b>", "x" * 400, "water", "%s"]
    results = highlighter.highlight(sources, translations, method=method)
    json.dumps(results, allow_nan=False)
    assert [len(result["words"]) for result in results] == [0, 1, 1, 0]
    assert f"method:{method}" in results[0]["model"]


@pytest.mark.parametrize("stop", [". ", " "])
def test_an_error_at_the_end_of_a_long_segment_is_found(highlighter, stop):
    source = stop.join([SOURCE.capitalize()] * 251)
    translation = stop.join([RIGHT.capitalize()] * 250 + [WRONG.capitalize()])
    (result,) = highlighter.highlight([source], [translation])
    assert riskiest(result)["start"] == translation.index("tuba")
    assert min(word["risk"] for word in result["words"]) > 0


@pytest.mark.parametrize(
    ("segment", "message"),
    [
        (Segment("a" * (MAX_CHARACTERS + 1), "b"), "the limit is 25,000"),
        (Segment(" ", "b"), "source is empty"),
        (Segment("a", None), "is missing"),
        (Segment("a", "\ud83d"), "not valid Unicode"),
    ],
)
def test_a_bad_segment_gets_an_error_and_spares_the_rest(highlighter, segment, message):
    bad, good = highlighter.highlight_segments([segment, Segment(SOURCE, RIGHT, id="x")])
    assert message in bad["error"]
    assert bad["score"] is None
    assert (good["id"], good["error"]) == ("x", None)


@pytest.mark.parametrize(
    "texts", [("+", "+"), ("$5", "5 $"), ("%d%%", "%d\xa0%%"), ("(%s)", "（%s）"), ("1-3", "1–3")]
)
def test_punctuation_around_what_matches_is_not_judged(highlighter, texts):
    (result,) = highlighter.highlight(*texts)
    assert (result["score"], result["spans"], result["source_spans"]) == (100, [], [])


@pytest.mark.parametrize(
    "texts", [("+", "="), ("5 €", "5"), ("5%", "5"), ("5%", "5‰"), ("%d%%", "%d")]
)
def test_a_percent_sign_is_more_than_punctuation(highlighter, texts):
    assert highlighter.highlight(*texts)[0]["source_words"][0]["risk"] > 0


def test_an_empty_translation_scores_zero(highlighter):
    (result,) = highlighter.highlight(SOURCE, " ")
    assert (result["score"], result["source_spans"][0]["text"]) == (0, SOURCE)


@pytest.mark.parametrize(
    ("language", "translation", "warns"),
    [
        *((language, RIGHT, True) for language in ("mt", "Maltese", "Klingon")),
        *((language, RIGHT, False) for language in ("zh_CN", "DEU", "sr@latin", "Romanian")),
        (None, "ᏣᎳᎩ ᎦᏬᏂ", True),
    ],
)
def test_a_language_outside_the_encoder_gets_a_warning(highlighter, language, translation, warns):
    (result,) = highlighter.highlight([SOURCE], [translation], target_lang=language)
    assert bool(result["warnings"]) == warns


def test_neighbouring_risky_words_merge_and_take_the_worst_severity():
    text, risks = "a b c d <x> e f", {0: 0.6, 2: 0.9, 4: 0.1, 6: 0.6, 12: 0.6, 14: 0.9}
    words = [{"text": text[at], "start": at, "end": at + 1, "risk": r} for at, r in risks.items()]
    spans = find_spans(text, words, SideFindings(verified=[(14, 15)]), Thresholds())
    assert [(s["text"], s["severity"]) for s in spans] == [
        ("a b", "major"),
        ("d", "minor"),
        ("e", "minor"),
    ]


@pytest.mark.parametrize(
    ("risk", "score", "severities"),
    [(0.8, 90, ["minor"]), (0.8, 65, ["major"]), (0.6, 30, ["major"]), (0.45, 0, [])],
)
def test_severity_weighs_the_sentences_score(risk, score, severities):
    words = [{"text": "a", "start": 0, "end": 1, "risk": risk}]
    spans = find_spans("a", words, SideFindings(), Thresholds(major_slope=0.01), [score])
    assert [span["severity"] for span in spans] == severities


def test_mistakes_in_the_call_are_named(highlighter, tmp_path):
    with pytest.raises(QelensError, match="2 sources and 1 translations"):
        highlighter.highlight(["a", "b"], ["c"])
    with pytest.raises(QelensError, match="not a model folder"):
        Highlighter.load(tmp_path)


def test_a_table_is_not_scored_by_its_column_names(highlighter):
    table = pd.DataFrame({"source": ["apa", "casa"], "mt": ["water", math.nan]})
    for wrong in (table[["source"]], {"a": "apa"}):
        with pytest.raises(QelensError, match="one column"):
            highlighter.highlight(wrong, wrong)
    by_row = [highlighter.highlight(row.source, row.mt)[0] for row in table.itertuples()]
    for results in (by_row, highlighter.highlight(table["source"], table["mt"])):
        assert [bool(result["error"]) for result in results] == [False, True]


@pytest.mark.parametrize("nothing", ["\u200b", "\ufeff", " \u200e\u2066\u2069", "\u3164"])
def test_an_invisible_translation_is_an_empty_one(highlighter, nothing):
    lost, kept = highlighter.highlight(["Save", nothing], [nothing, nothing])
    assert (lost["score"], status(lost)) == (0, "untranslated")
    assert [span["kind"] for span in lost["source_spans"]] == ["empty"]
    assert "empty" not in [span["kind"] for span in kept["source_spans"]]


def test_segments_may_have_what_a_table_gives_them(highlighter):
    (result,) = highlighter.highlight_segments([Segment("apa", "water", 0, math.nan, "en")])
    assert (result["id"], result["error"], result["warnings"]) == ("0", None, [])


def test_one_thing_may_stand_for_a_list_of_it(highlighter):
    def run(protected):
        return highlighter.highlight_segments(Segment("apa rece", "apa cold", protected=protected))

    assert run("apa") == run(["apa"])
    assert run(None) == highlighter.highlight("apa rece", "apa cold")
    (result,) = highlighter.highlight(b"apa", b"water")
    assert result["error"] == "The source is bytes, not text."


def test_other_mistakes_in_a_call_are_named(highlighter, model_folder):
    with pytest.raises(QelensError, match="one code"):
        highlighter.highlight("apa", "water", source_lang=["ro"])
    with pytest.raises(QelensError, match="not a Segment"):
        highlighter.highlight_segments([{"src": "apa", "mt": "water"}])
    with pytest.raises(QelensError, match="device 'gpu'"):
        Highlighter.load(model_folder, device="gpu")


def test_gradients_flow_in_a_callers_inference_mode(highlighter, model_folder):
    method = "integrated_gradients"
    with torch.inference_mode():
        results = Highlighter.load(model_folder).highlight("apa", "water tuba", method=method)
    assert results == highlighter.highlight("apa", "water tuba", method=method)


def test_help_answers_without_torch():
    command = [sys.executable, "-X", "importtime", "-m", "qelens", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "highlight" in run.stdout
    assert not imported & {"torch", "pandas", "numpy"}


def load_shipped(name):
    try:
        return Highlighter.load(name)
    except QelensError as error:
        if name in ("strict", "ensemble") and "Could not get the encoder" in str(error):
            pytest.skip("The strict model's encoder cannot be downloaded here.")
        raise


@pytest.fixture(scope="module", params=[None, *NAMED_MODELS])
def shipped(request):
    return load_shipped(request.param)


def test_the_shipped_models_are_small():
    files = [file for f in (SHIPPED_MODEL, *NAMED_MODELS.values()) for file in f.iterdir()]
    assert sum(file.stat().st_size for file in files) < 15_000_000


@pytest.mark.parametrize(
    ("source", "language", "is_rare"),
    [("बिरालो सुत्छ ।", "ne-NP", True), ("बिल्ली सोती है ।", "hi", False), ("බළලා නිදයි", None, True)],
)
def test_only_models_without_xlm_r_warn_of_rarer_languages(shipped, source, language, is_rare):
    (result,) = shipped.highlight(source, "The cat sleeps.", source_lang=language)
    has_xlm_r = shipped.manifest.encoder == Manifest.read(SHIPPED_MODEL).encoder
    assert bool(result["warnings"]) == (is_rare and not has_xlm_r)


def test_the_shipped_model_tells_right_from_wrong(shipped):
    sources = ["Pisica doarme pe canapea."] * 3 + ["apă"] * 2
    translations = [
        "The cat sleeps on the sofa.",
        "The tractor sleeps on the sofa.",
        "Pisica doarme pe canapea.",
        "water",
        "hammer",
    ]
    right, wrong, copied, right_word, wrong_word = shipped.highlight(sources, translations)
    assert right["score"] > wrong["score"] > copied["score"]
    assert right["spans"] == right_word["spans"] == []
    assert riskiest_in_only_span(wrong) == "tractor"
    assert max(wrong["source_words"], key=lambda word: word["risk"])["text"] == "Pisica"
    assert [span["text"] for span in wrong_word["spans"]] == ["hammer"]


@pytest.mark.parametrize("shipped", [None], indirect=True)
def test_a_guessed_cut_stands_only_if_it_helps(shipped):
    english = ["The museum opened on 3 May.", "It has many paintings.", "The tickets are rare."]
    german = ["Das Museum wurde am 3. Mai eröffnet.", "Es hat viele Gemälde.", "Karten sind rar."]
    merged, in_capitals, in_small_letters = shipped.highlight(
        [" ".join(english[:2]), " ".join(english), " ".join(english).lower()],
        ["Das Museum wurde am 3. Mai eröffnet und hat viele Gemälde.", *[" ".join(german)] * 2],
    )
    assert merged["score"] > 70 and not merged["warnings"]
    assert "major" not in {span["severity"] for span in merged["spans"] + merged["source_spans"]}
    assert in_small_letters["score"] > in_capitals["score"] - 5


def test_a_placeholder_does_not_hide_an_error_from_the_shipped_model(shipped):
    right, wrong, unrelated = shipped.highlight(
        ["Pisica lui {name} doarme pe canapea."] * 3,
        [
            "The cat of {name} sleeps on the sofa.",
            "The tractor of {name} sleeps on the sofa.",
            "The invoice for {name} was paid in March.",
        ],
    )
    assert right["score"] > wrong["score"] > unrelated["score"]
    assert right["spans"] == []
    # The placeholder may cut the one run of risky words in two.
    flagged = [word for span in wrong["spans"] for word in span["text"].split()]
    assert riskiest(wrong)["text"] == "tractor" and "tractor" in flagged and len(flagged) <= 3
    assert "major" in {span["severity"] for span in unrelated["spans"]}


@pytest.mark.parametrize(("language", "worst"), [("de", "minor"), ("ru", "major")])
@pytest.mark.parametrize("shipped", [None], indirect=True)
def test_a_word_that_both_languages_may_have_is_minor(shipped, language, worst):
    (result,) = shipped.highlight("Status", "Status", target_lang=language)
    assert min(span["severity"] for span in result["spans"] + result["source_spans"]) == worst


def test_the_shipped_model_finds_an_error_after_a_thousand_words(shipped):
    source, good = (
        "Copiii merg dimineața la școală cu autobuzul. ",
        "The children go to school by bus in the morning. ",
    )
    (result,) = shipped.highlight(
        source * 100 + "Pisica doarme pe canapea.", good * 100 + "The tractor sleeps on the sofa."
    )
    assert riskiest_in_only_span(result) == "tractor"
    assert result["spans"][0]["severity"] == "major"  # by its own sentence's score


def test_a_dropped_or_moved_sentence_does_not_condemn_the_others():
    source = "Many visitors come from abroad. Children do not have to pay. "
    first, second = "Viele Besucher kommen aus dem Ausland. ", "Kinder müssen nicht bezahlen. "
    opening = "The museum opened in the spring. It shows paintings from the last century. "
    german = "Das Museum wurde im Frühling eröffnet. Es zeigt Gemälde aus dem letzten Jahrhundert. "
    moved, dropped, wrong = load_shipped(None).highlight(
        [source, f"{opening}{source}The garden is closed in winter.", source],
        [second + first, german + first + second, "Der Zug fährt ab. Es regnet seit Tagen."],
    )
    assert (moved["score"] > 80, moved["spans"], moved["warnings"]) == (True, [], [JOINED])
    assert "major" not in {span["severity"] for span in dropped["spans"]}
    assert any("garden" in span["text"] for span in dropped["source_spans"])
    assert (wrong["score"] < 30, wrong["warnings"]) == (True, [])


@pytest.mark.parametrize("name", NAMED_MODELS)
def test_a_named_model_scores_a_dog_for_a_cat_lower(name):
    translations = ["The cat sleeps on the sofa.", "The dog sleeps on the sofa."]
    right, wrong = load_shipped(name).highlight(["Pisica doarme pe canapea."] * 2, translations)
    assert wrong["score"] < right["score"] - 5
    assert max(wrong["words"], key=lambda word: word["risk"])["text"] == "dog"


def test_a_set_is_refused_and_an_empty_cell_is_named(highlighter):
    with pytest.raises(QelensError, match="not a set"):
        highlighter.highlight({"da", "nu"}, {"yes", "no"})
    results = highlighter.highlight([SOURCE] * 3, [None, math.nan, pd.NA])
    assert {result["error"] for result in results} == {"The translation is missing."}
    json.dumps(results, allow_nan=False)


def test_a_callers_autocast_changes_nothing(highlighter):
    with torch.autocast("cpu"):
        inside = highlighter.highlight(SOURCE, WRONG)
    assert inside == highlighter.highlight(SOURCE, WRONG)


def test_a_shipped_model_runs_in_forked_workers_and_pickles(tmp_path):
    script = tmp_path / "workers.py"
    script.write_text(
        "import multiprocessing, pickle, qelens\n"
        "model = qelens.Highlighter.load('fast')\n"
        "def score(n, model=model):\n"
        "    return model.highlight(f'Am {n} pisici.', f'I have {n} cats.')[0]['score']\n"
        "alone = list(map(score, range(40)))\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    forked = pool.map_async(score, range(40)).get(120)\n"
        "assert max(abs(a - b) for a, b in zip(alone, forked)) < 0.5\n"
        "assert score(0, pickle.loads(pickle.dumps(model))) == alone[0]\n"
    )
    environment = os.environ | {"OMP_NUM_THREADS": "2", "QELENS_PRECISION": ""}
    subprocess.run([sys.executable, script], env=environment, check=True)
