from itertools import pairwise

import pytest
from conftest import assert_linear
from hypothesis import given
from hypothesis import strategies as st
from rule_findings import FILES, major, spans

from qelens.highlight.rules import check_rules
from qelens.records import MAX_CHARACTERS, Segment


@pytest.mark.parametrize(
    ("source", "translation", "lost", "added"),
    [
        ("{0} 删除了 {1}", "{0} {1}", ["{0} 删除了 {1}"], []),
        ("{n} files", "{n}", ["{n} files"], []),
        ("Hello", " \n", ["Hello"], []),
        ("<b>Hi</b>", "<b></b>", ["<b>Hi</b>"], []),
    ],
)
def test_an_empty_translation_is_major(source, translation, lost, added):
    assert spans(source, translation) == major("empty", lost, added)


def test_codes_are_verified_and_copied_words_are_not():
    text = "SAVE setup.py with user_id, getName, UTF-8, --force, Acme and 42 at www.a.org today"
    _, target = check_rules(Segment(text, text, protected=("Acme",)))
    expected = {"setup.py", "user_id", "getName", "UTF-8", "--force", "Acme", "42", "www.a.org"}
    assert {text[start:end] for start, end in target.verified} == expected | {"8"}


PIECES = [
    *"0159.,:- \n%{}<>/@万😀३²½折",
    "%s",
    "<b>",
    "</b>",
    "www.",
    "mp3",
    " million ",
    "000",
    "a",
]
PIECES += ["$", "{a}", "%1$s", "%n", "www.a/", "-os"]
PIECES += ["<a href=%s>", "{n, plural, one {", "} other {", "#", "%%", "$abc", "|", " pm", "(", ")"]
PIECES += ["&nbsp;", r"\u20ac", " kg", " g", "€", " May ", "June", " two ", "周一", "Friday", "İ"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=16).map("".join)


@given(TEXT, TEXT, st.booleans())
def test_spans_are_exact_and_in_order(source, translation, plural):
    sides = check_rules(Segment(source, translation, plural=plural))
    for text, side in zip((source, translation), sides, strict=True):
        assert all(text[s["start"] : s["end"]] == s["text"] for s in side.spans)
        assert all(a["end"] <= b["start"] for a, b in pairwise(side.spans))


@given(TEXT.filter(str.strip))
def test_a_text_agrees_with_itself(text):
    assert spans(text, text) == [[], []]


@pytest.mark.parametrize(
    "piece",
    [
        "1",
        "1,",
        "1 000 ",
        "1-",
        "1/2 ",
        "½",
        " .5",
        "a",
        "a.",
        "a@",
        "5 million a ",
        "www.",
        "www.(",
        "www.a-",
        "www.a/%s",
        "a-",
        "é-",
        "${a} $",
        "$t(",
        '<ept id="1"/>',
        "<a x=%s>",
        FILES,
        "aB",
        "%s",
        "9万",
        "5 kg ",
        "May 5 ",
        "two ",
        "1&nbsp;",
    ],
)
def test_time_grows_in_step_with_length(piece):
    repeats = MAX_CHARACTERS // len(piece)
    assert_linear(lambda text: (spans(text, text), spans(text, "other")), piece, repeats)
