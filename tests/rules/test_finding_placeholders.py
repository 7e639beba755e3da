from itertools import pairwise

import pytest
from conftest import assert_linear
from hypothesis import given
from hypothesis import strategies as st

from qelens.text.placeholders import find_placeholders
from qelens.text.words import split_words


def found(text):
    return [text[p.start : p.end] for p in find_placeholders(text)]


@pytest.mark.parametrize(
    "placeholder",
    [
        *["%s", "%d", "%.2f", "%-5d", "%02d", "%lu", "%@", "%1$s", "%2$@", "%(n)d", "%(a).1f"],
        *["%1", "%L2", "%count%", "%{name}", "${name}", "$(name)", "$NAME$"],
        *["%n", "%Ln", "%,d", "$t(a.b)", "%<n>.1f", "{ $user-name }"],
        *["{}", "{0}", "{name}", "{a.b[0]!r}", "{0:.2f}", "{ $user }", "{n, number, integer}"],
        *["{{ limit }}", "{{name|upper}}", "{{{raw}}}", "{% if x %}", "&nbsp;", "&#160;"],
        *["<b>", "</b>", "<br/>", "<BR>", "<a href='x>y' title=\"z\">", "<a href=x>", "<1/>"],
        *['<x id="1"/>', "<input type=checkbox checked>"],
    ],
)
def test_a_placeholder_is_found_whole_and_is_no_word(placeholder):
    text = f"Before {placeholder}, after"
    assert found(text) == [placeholder]
    assert [text[a:b] for a, b in split_words(text).offsets] == ["Before", ",", "after"]


@pytest.mark.parametrize(
    "text",
    [
        *["5 % of them", "5% of them", "100%ige Wolle", "50 %ige", "20%d'entre", "100%% sure"],
        *["a < b", "a < b and c > d", "a<b and c>d", "x <= 3", "<none>", "<ann@example.com>"],
        *["the set {1, 2}", "{ }", "costs $5 or $6", "R&D; sales", "my%20file", "%D0%B0%D0%B1"],
        *[
            "%50 indirim",
            "5%-10%",
            "a :smile: b",
            "Note:this",
            "std::map",
            "so :D",
            "<https://example.com>",
        ],
    ],
)
def test_ordinary_text_has_none(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%dx%d", ["%d", "%d"]),
        ("%s_%s", ["%s", "%s"]),
        ("%d个文件", ["%d"]),
        ("step 1 %s", ["%s"]),
        ("<link>here</link>", ["<link>", "</link>"]),
        ("{g, select, male {He} other {They}}", ["{g, select, male {", "} other {", "}", "}"]),
        ("{n, plural, other {# of {all}}}", ["{n, plural, other {", "#", "{all}", "}", "}"]),
    ],
)
def test_neighbours(text, expected):
    assert found(text) == expected


@given(st.text('%{}<>/$&;#()= "sdb1a', max_size=40))
def test_placeholders_never_overlap(text):
    assert all(a.end <= b.start for a, b in pairwise(find_placeholders(text)))


@pytest.mark.parametrize("piece", ["<", "<a ", '<a b="', "<a b=c ", "{", "{{a", "%", "%a", "{a,"])
def test_time_is_linear(piece):
    assert_linear(find_placeholders, piece, 50_000)
