import pytest
from conftest import assert_linear
from rule_findings import major, spans

from qelens.records import MAX_CHARACTERS


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Go to https://a.org", "https://a.org'a gidin"),
        ("Go to www.a.org/x", "Mene www.a.org/x:ään"),
        ("See https://example.com/a?b=1.", "请访问https://example.com/a?b=1。"),
        ("Write to Ann@example.com.", "(ann@example.com)"),
        ("**https://a.org**, `www.b.org`", "https://A.org und www.b.org"),
        ("[x](https://a.org/b_(c))-based", "auf [y](https://a.org/b_(c)) basierend"),
        ("the www.a-b.org site", "die www.a-b.org-Website"),
        ("you@example.com", "you@example.org"),
        ("Mail a@b.org", "a@b.org-ra írjon"),
        ("Write to help@a.org", "כתבו ל-help@a.org"),
        ("Write to help@a-b.org", "help@a-b.org-এ লিখুন"),
        ("See https://a.org.", "دیکھیں https://a.org۔"),
        ("See https://a.org", "https://a.orgवर पहा"),
        ("Open https://a.org/%s/edit", "Öffne https://a.org/%1$s/edit"),
        ("Visit https://a.org\\n\\nThanks", "Besuche https://a.org\\n\\nDanke"),
        ("Mail us:\\nhelp@a.org", "Schreib an help@a.org"),
        ("[url=https://a.org/x]Help[/url]", "[url=https://a.org/x]Hilfe[/url]"),
        ("See <https://a.org/x|the docs>", "Siehe <https://a.org/x|die Doku>"),
        ("WWW.Acme.com/help has it", "בקרו ב-www.acme.com/help."),
    ],
)
def test_right_translations_have_no_finding(source, translation):
    assert spans(source, translation) == spans(translation, source) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "lost", "added"),
    [
        ("https://a.org/x", "https://a.org/y", ["https://a.org/x"], ["https://a.org/y"]),
        ("Ask a@b.org.", "Fragen Sie.", ["a@b.org"], []),
        ("www.a.org/b:about", "www.a.org/b:index", ["www.a.org/b:about"], ["www.a.org/b:index"]),
        ("http://a-x:80", "http://a-y:80", ["http://a-x:80"], ["http://a-y:80"]),
        (
            "Open www.a.org/{id}/edit",
            "Öffne www.a.org/{id}/neu",
            ["www.a.org/", "/edit"],
            ["www.a.org/", "/neu"],
        ),
        ("www.a.org?q=A/x", "www.a.org?q=a/x", ["www.a.org?q=A/x"], ["www.a.org?q=a/x"]),
        (
            "At https://a.org?a[]=1",
            "Bei https://a.org?a[]=2",
            ["https://a.org?a[]=1"],
            ["https://a.org?a[]=2"],
        ),
    ],
)
def test_faults_are_major(source, translation, lost, added):
    assert spans(source, translation) == major("url", lost, added)


def test_an_address_goes_on_past_an_escaped_ampersand():
    address = r"https://example.org/?a=1\u0026tab="
    assert spans(f"See {address}bills", f"Siehe {address}Rechnung")[1][0][1] == "url"


def test_time_grows_in_step_with_an_address():
    assert_linear(lambda text: spans(f"www.{text}.x", "other"), "a-", MAX_CHARACTERS // 2)


def test_a_sample_address_may_be_translated_but_not_lost():
    assert spans("As you@example.com", "Comme vous@exemple.fr") == [[], []]
    assert spans("As you@example.com", "Comme vous") == major("url", ["you@example.com"], [])
    both = spans("you@example.com or a@b.org", "vous@exemple.fr ou a@c.org")
    assert ("a@b.org", "url", "major") in both[0]
    assert spans("you@example.com or a@b.org", "a@b.org") == major("url", ["you@example.com"], [])
