import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import polib
import pytest
from lxml import etree
from sample_files import annotate, pairs, save, score_as_clean, tmx, units, write, xliff_1, xliff_2

from qelens.errors import QelensError
from qelens.formats import open_document
from qelens.formats.base import MAX_NODES, UNTRANSLATED, ReadOptions
from qelens.highlight.rules import check_rules
from qelens.records import unscored

SAMPLES = Path(__file__).parents[3] / "shared/data/localisation"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the public samples")


def listing(path):
    return [
        (u.segment.id, u.segment.source, u.problem or u.segment.translation) for u in units(path)
    ]


def test_xliff_1_segments_codes_and_states(tmp_path):
    body = """<trans-unit id="a"><source>A. B.</source>
      <seg-source><mrk mtype="seg" mid="1">A<ph id="1">&lt;br&gt;</ph>.</mrk>
        <mrk mtype="seg" mid="2"><g id="2">B</g>.</mrk></seg-source>
      <target><mrk mtype="seg" mid="2">Y<mrk mtype="x-sdl-deleted">old</mrk><!-- c -->.</mrk>
        <mrk mtype="seg" mid="1"/></target>
      <alt-trans><target>Other</target></alt-trans></trans-unit>
    <group translate="no"><trans-unit id="b"><source>Skip</source></trans-unit></group>
    <trans-unit id="c"><source>New</source><target state="new">New</target></trans-unit>
    <trans-unit id="d"><source>Lost</source><target state="final"/></trans-unit>
    <trans-unit id="e"><source>%n% cat|%n% cats</source><target>a|b|c</target></trans-unit>
    <trans-unit id="f"><source>Home page | Home</source><target>x | y</target></trans-unit>"""
    path = save(tmp_path, "a.sdlxliff", xliff_1(body))
    assert listing(path) == [
        ("a#1", 'A<ph id="1"/>.', UNTRANSLATED),
        ("a#2", '<g id="2">B</g>.', "Y."),
        ("c", "New", UNTRANSLATED),
        ("d", "Lost", ""),
        ("e[0]", "%n% cat", "a"),
        ("e[1]", "%n% cats", "b"),
        ("e[2]", "%n% cats", "c"),
        ("f", "Home page | Home", "x | y"),
    ]
    second = units(path)[1]
    assert (second.line, second.segment.source_lang, second.segment.target_lang) == (7, "en", "de")
    assert "qelens (segment 2): score 30; major: source '&lt;g" in annotate(path).read_text()


def is_flagged(unit):
    return any(side.spans for side in check_rules(unit.segment))


def test_only_xliff_forms_for_a_few_counts_may_leave_out_their_count(tmp_path):
    unit = '<trans-unit id="{}"><source>%d files</source><target>Dateien</target></trans-unit>'
    xcode = ["a|==|plural.one", "/a:dict/n:dict/zero:dict/:string", "a|==|plural.other", "a.one"]
    group = '<group restype="x-gettext-plurals">{}</group>'
    body = "".join(map(unit.format, xcode)) + group.format(unit * 2) + group.format(unit)
    body += unit.replace("%d files", "%d big file|%d big files").replace("Dateien", "eine|viele")
    flagged = [int(is_flagged(u)) for u in units(save(tmp_path, "a.xlf", xliff_1(body)))]
    assert flagged == [0, 0, 1, 1, 0, 1, 0, 0, 1]


def test_a_bar_with_no_count_after_it_parts_no_forms(tmp_path):
    rows = [("Move up|Move down", "Nach oben")]
    unit = "<trans-unit><source>{}</source><target>{}</target></trans-unit>".format(*rows[0])
    assert pairs(save(tmp_path, "a.xlf", xliff_1(unit))) == rows


@pytest.mark.parametrize(("second", "is_wrong"), [('x="2"', False), ('x="1"', True), ("", False)])
def test_tmx_codes_match_by_number_if_all_have_one(second, is_wrong, tmp_path):
    texts = {"en": '<ph x="1"/> pays <ph x="2"/>', "de": f'<ph x="1"/> zahlt <ph {second}/>'}
    variants = "".join(f'<tuv xml:lang="{tag}"><seg>{t}</seg></tuv>' for tag, t in texts.items())
    (unit,) = units(save(tmp_path, "a.tmx", tmx(f"<tu>{variants}</tu>")))
    assert is_flagged(unit) == is_wrong


def test_trados_and_memoq_states_and_tracked_changes(tmp_path):
    sdl, mq = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"', 'xmlns:mq="MQXliff"'
    body = f"""<trans-unit id="a" {sdl}><source>A B</source>
      <seg-source><mrk mtype="seg" mid="1">A</mrk><mrk mtype="seg" mid="2_x0020_a">B</mrk>
      </seg-source><target><mrk mtype="seg" mid="1">A</mrk><mrk mtype="seg" mid="2_x0020_a"/>
      </target>
      <sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2 a" conf="Translated"/></sdl:seg-defs>
    </trans-unit>
    <trans-unit id="b" {mq} mq:status="NotStarted"><source>C</source><target>C</target></trans-unit>
    <trans-unit id="c" {mq}><source>12</source><target><mrk mtype="x-mq-tc" mq:tctype="del">21</mrk
      ><mrk mtype="x-mq-tc" mq:tctype="ins">12</mrk></target></trans-unit>
    <trans-unit id="e"><source>12</source><target><mrk mtype="x-sdl-feedback-deleted">21</mrk
      ><mrk mtype="x-sdl-feedback-added">12</mrk></target></trans-unit>
    <trans-unit id="d"><source><x id="5"/> <g id="6"></g></source></trans-unit>"""
    assert listing(save(tmp_path, "a.xlf", xliff_1(body))) == [
        ("a#1", "A", UNTRANSLATED),
        ("a#2_x0020_a", "B", ""),
        ("b", "C", UNTRANSLATED),
        ("c", "12", "12"),
        ("e", "12", "12"),
    ]


def test_xliff_2_follows_translate_markers(tmp_path):
    body = """<unit id="u" translate="no"><segment><source>No</source></segment>
      <ignorable><source><sm id="m" translate="yes"/></source></ignorable>
      <segment id="s"><source>Use <mrk id="n" translate="no">Acme</mrk><cp hex="1"/></source>
        <target><pc id="1">Acme</pc></target></segment>
      <segment><source><em startRef="m"/>No</source></segment></unit>"""
    path = save(tmp_path, "a.xlf", xliff_2(body))
    assert listing(path) == [("u#s", "Use Acme\x01", '<pc id="1">Acme</pc>')]
    assert units(path)[0].segment.protected == ("Acme",)


def test_xliff_2_may_repeat_a_code(tmp_path):
    body = """<unit id="u"><segment>
      <source><pc id="1">Log off</pc> <sc id="2"/>now<ec startRef="2"/></source>
      <target><pc id="1">Melde</pc> dich <sc id="2"/>jetzt<ec startRef="2"/> <pc id="3"
        copyOf="1"><sc id="4" copyOf="2"/>ab<ec startRef="4"/></pc></target></segment></unit>"""
    (unit,) = units(save(tmp_path, "a.xlf", xliff_2(body)))
    assert unit.segment.translation.endswith('jetzt<ec id="2"/> ab')
    assert not any(side.spans for side in check_rules(unit.segment))


def test_xml_in_utf_16_stays_so(tmp_path):
    unit = '<trans-unit id="a"><source>12 é</source><target>21 é</target></trans-unit>'
    text = xliff_1(unit).replace("UTF-8", "UTF-16").replace("\n", "\r\n")
    out = annotate(save(tmp_path, "a.xlf", text.encode("utf-16")))
    assert out.read_bytes().count(b"\r\0\n") == out.read_bytes().count(b"\n") > 1
    assert pairs(out) == [("12 é", "21 é")]
    assert "qelens" in out.read_text("utf-16")


def test_utf_8_that_is_declared_as_utf_16_is_read(tmp_path):
    unit = '<trans-unit id="a"><source>12 é</source><target>21 é</target></trans-unit>'
    path = save(tmp_path, "a.xlf", xliff_1(unit).replace("UTF-8", "utf-16"))
    assert pairs(path) == pairs(annotate(path)) == [("12 é", "21 é")]


def test_an_untranslated_plural_has_the_sources_of_a_translated_one(tmp_path):
    unit = '<trans-unit id="a"><source>%n% cat|%n% cats</source></trans-unit>'
    assert listing(save(tmp_path, "a.xlf", xliff_1(unit))) == [
        ("a[0]", "%n% cat", UNTRANSLATED),
        ("a[1]", "%n% cats", UNTRANSLATED),
    ]


def tmx_of(folder, *units_):
    """Each unit is its tags, and each text is its tag."""
    variants = (
        "".join(f'<tuv xml:lang="{tag}"><seg>{tag}</seg></tuv>' for tag in tags.split())
        for tags in units_
    )
    return save(folder, "a.tmx", tmx("".join(f"<tu>{inner}</tu>" for inner in variants), "en-US"))


@pytest.mark.parametrize("wanted", [None, "de", "de-DE"])
def test_a_tmx_may_tag_one_language_in_several_ways(wanted, tmp_path):
    tags = ["en-US de-DE", "en de-DE", "en-GB de"]
    assert pairs(tmx_of(tmp_path, *tags), target_lang=wanted) == [tuple(t.split()) for t in tags]


def test_tmx_varieties_stay_apart_if_they_share_a_unit_or_are_rival_targets(tmp_path):
    assert pairs(tmx_of(tmp_path, "en-US en-GB")) == [("en-US", "en-GB")]
    with pytest.raises(QelensError, match="could be de, de-at, de-de"):
        units(tmx_of(tmp_path, "en-US de-DE", "en-US de-AT", "en-US de"))
    path = tmx_of(tmp_path, "en-US pt", "en-US pt-BR")
    assert pairs(path, target_lang="pt-PT") == [("en-US", "pt"), ("en-US", "")]
    document = open_document(tmx_of(tmp_path, "en-US de", "fr de"), ReadOptions(target_lang="de"))
    assert document.notices == ["left out 1 unit(s) with no en-us text"]


def test_tmx_languages(tmp_path):
    texts = {"EN-us": "12", "de": "21", "fr": "13"}
    variants = "".join(f'<tuv xml:lang="{tag}"><seg>{n}</seg></tuv>' for tag, n in texts.items())
    path = save(tmp_path, "a.tmx", tmx(f"<tu>{variants}</tu>"))
    with pytest.raises(QelensError, match=r"de, fr\. Choose with --target-lang"):
        units(path)
    with pytest.raises(QelensError, match="--source-lang"):
        units(save(tmp_path, "b.tmx", tmx(f"<tu>{variants}</tu>", "*all*")), target_lang="de")
    assert pairs(path, target_lang="fr-FR") == [("12", "13")]
    both = annotate(annotate(path, target_lang="de"), target_lang="fr").read_text()
    assert "x-qelens-finding:de" in both
    assert "x-qelens-finding:fr" in both


def test_tmx_gives_each_translation_and_leaves_out_other_pairs(tmp_path):
    def unit(id_, *texts):
        variants = (f'<tuv xml:lang="{text[:2]}"><seg>{text[3:]}</seg></tuv>' for text in texts)
        return f'<tu tuid="{id_}">{"".join(variants)}</tu>'

    body = unit("a", "en 1", "de 2", "de 1") + unit("b", "fr 3", "de 3") + unit("c", "en 4", "fr 4")
    found = units(save(tmp_path, "a.tmx", tmx(body)), target_lang="de")
    assert [(u.segment.id, u.problem or u.segment.translation) for u in found] == [
        ("a#1", "2"),
        ("a#2", "1"),
        ("c", UNTRANSLATED),
    ]


PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;\n"

#: a.c:1
msgctxt "menu"
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "keine"
msgstr[1] "eine"
msgstr[2] "%s Dateien"

msgid "Open"
msgstr ""

#~ msgid "Old"
#~ msgstr "Alt"
"""


def test_po_plural_forms(tmp_path):
    path = save(tmp_path, "a.po", PO)
    assert listing(path) == [
        ("1", "%d files", "keine"),
        ("2", "%d file", "eine"),
        ("3", "%d files", "%s Dateien"),
        ("4", "Open", UNTRANSLATED),
    ]
    out = annotate(path)
    assert out.read_text().count(": score") == 1
    assert out.read_text().split("\n")[4].startswith("# qelens (form 2): score 30")
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "-o", tmp_path / "a.mo", out], check=True)


@pytest.mark.parametrize("comment", ["#note", "#-----", '#msgid "x"', "#.note", "#:a.c:1", "#"])
def test_po_comments_need_no_space_and_blank_entries_are_left_out(comment, tmp_path):
    text = PO.replace("#: a.c:1", comment) + '\nmsgid " "\nmsgstr " "\n'
    path, usual = save(tmp_path, "a.po", text), save(tmp_path, "b.po", PO)
    assert units(path) == units(usual)
    assert f"\n{comment}\n" in annotate(path).read_text()


@pytest.mark.parametrize(
    ("charset", "written", "meant"),
    [
        ("UTF-8", r"Gr\303\274n\033[0m\a", "Grün\x1b[0m\a"),
        ("ISO-8859-1", r"\xfc \42\134n\12", 'ü "\\n\n'),
        ("UTF-8", r"C:\\123\\\101", r"C:\123\A"),
        ("UTF-8", r"C:\2024 caf\351", r"C:\2024 caf\351"),
        ("Shift_JIS", "表100", "表100"),  # whose second byte is a backslash
    ],
)
def test_po_bytes_may_be_written_by_number(charset, written, meant, tmp_path):
    header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset={charset}\\n"\n\n'
    path = save(tmp_path, "a.po", f'{header}msgid "a"\nmsgstr "{written}"\n'.encode(charset))
    assert pairs(path) == pairs(annotate(path)) == [("a", meant)]


def test_only_a_plural_form_for_a_few_counts_may_leave_out_its_count(tmp_path):
    path = save(tmp_path, "a.po", PO.replace("%s Dateien", "Dateien"))
    lost = [bool(check_rules(unit.segment)[0].spans) for unit in units(path)[:3]]
    assert lost == [False, False, True]


def test_po_lacking_a_form_is_untranslated_and_credits_are_left_out(tmp_path):
    text = PO.replace('msgstr[2] "%s Dateien"', '\nmsgid "translator-credits"\nmsgstr "Ana"')
    assert listing(save(tmp_path, "a.po", text))[2:] == [
        ("3", "%d files", UNTRANSLATED),
        ("5", "Open", UNTRANSLATED),
    ]


def test_po_findings_are_replaced_after_an_editor_has_saved_the_file(tmp_path):
    out = annotate(write(tmp_path, "po", [("1 and 2 and 3", "4 und 5 und 6")]))
    polib.pofile(out).save()
    assert polib.pofile(annotate(out, score_as_clean))[0].tcomment == "mine"


def test_external_entities_are_never_loaded(tmp_path):
    private = save(tmp_path, "private.txt", "PRIVATE")
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>b</seg></tuv></tu>'
    entity = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{private.as_uri()}">]>'
    with pytest.raises(QelensError, match="never loaded") as refusal:
        units(save(tmp_path, "a.tmx", entity + tmx(unit.format("&e;"))))
    assert "PRIVATE" not in str(refusal.value)
    # A DTD is usual in TMX. This one would be a syntax error if it were read.
    usual = f'<!DOCTYPE tmx SYSTEM "{private.as_uri()}">'
    assert pairs(save(tmp_path, "b.tmx", usual + tmx(unit.format("a")))) == [("a", "b")]


def test_limits(tmp_path):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for name, content, message in [
        ("a.tmx", f'<!DOCTYPE tmx [<!ENTITY e0 "x">{levels}]><tmx a="&e10;"/>', "(?i)entit"),
        ("a.xlf", xliff_1("<group>" * 200 + "</group>" * 200), "nested"),
        ("b.xlf", xliff_1("<a/>" * MAX_NODES), "elements"),
        ("a.json", "[" * 100_000, "nested"),
        ("c.xlf", xliff_1("")[:-20], "well-formed"),
        ("b.po", 'msgid ""\n' + '"a"\n' * 10**5, "an entry of over"),
        ("a.po", "not a catalogue", "line 1"),
    ]:
        with pytest.raises(QelensError, match=message):
            units(save(tmp_path, name, content))


def flag_everything(segments):
    return [unscored(s, None, "") | {"score": 1.0, "warnings": ["look"]} for s in segments]


@needs_samples
def test_sample_counts_agree_with_a_plain_walk():
    for path in SAMPLES.glob("*.*l*f"):
        expected = 0
        for unit in ElementTree.parse(path).iterfind(".//{*}trans-unit"):
            marks = unit.findall("{*}seg-source//{*}mrk[@mtype='seg']")
            target = unit.findtext("{*}target", "")
            forms = target.count("|") + 1
            filled = sum(bool(len(mark) or mark.text) for mark in marks)
            expected += 0 if unit.get("translate") == "no" else filled or forms
        assert len(units(path)) == expected > 0, path.name
    # The first's s1 and s3 are marked as not for translation, and the second has only codes.
    skipped = {"testTranslateWithTarget.xlf": 2, "typeSubTypeValues.xlf": 1}
    for path in SAMPLES.glob("xliff-2-suite/*.xlf"):
        segments = ElementTree.parse(path).findall(".//{*}unit/{*}segment")
        filled = [s for s in segments if len(s[0]) or (s[0].text or "").strip()]
        assert len(units(path)) == len(filled) - skipped.get(path.name, 0), path.name


@needs_samples
def test_annotated_samples_are_valid_and_lose_nothing(tmp_path):
    schema = etree.XMLSchema(file=SAMPLES / "xliff-2-schemas/xliff_core_2.0.xsd")
    for path in [*SAMPLES.glob("*.*l*f"), *SAMPLES.glob("xliff-2-suite/*.xlf")]:
        out = annotate(Path(shutil.copyfile(path, tmp_path / path.name)), flag_everything)
        assert out.read_bytes().count(b"warning: look") == sum(not u.problem for u in units(path))
        if path.parent.name == "xliff-2-suite":
            schema.assertValid(etree.parse(out))
        restored = annotate(out, score_as_clean)
        assert etree.tostring(etree.parse(restored)) == etree.tostring(etree.parse(path)), path.name


@pytest.mark.parametrize(
    ("target", "findings"),
    [
        ('<bpt id="1" rid="b"/>Hallo<ept id="2" rid="b"/> <ph id="3">{name}</ph>', 0),
        ('<ept id="2" rid="a"/>Hallo<bpt id="1" rid="a"/> <ph id="3">{name}</ph>', 1),
        ('<bpt id="1" rid="a"/>Hallo<ept id="2" rid="a"/> <ph id="3">{Vorname}</ph>', 1),
    ],
)
def test_rules_see_a_codes_partner_and_variable(target, findings, tmp_path):
    source = '<bpt id="1" rid="a"/>Hello<ept id="2" rid="a"/> <ph id="3">{name}</ph>'
    body = f'<trans-unit id="1"><source>{source}</source><target>{target}</target></trans-unit>'
    (unit,) = units(save(tmp_path, "a.xlf", xliff_1(body)))
    assert len(check_rules(unit.segment)[1].spans) == findings


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_po_string_that_is_never_closed_is_named(ending, tmp_path):
    path = save(tmp_path, "a.po", f'msgid "Save 7"{ending}msgstr "Speichern 78{ending}')
    with pytest.raises(QelensError, match="line 2: a string does not end"):
        units(path)


@pytest.mark.parametrize(
    ("opening", "encoding"),
    [
        ('msgid "Content-Type: text/html; charset=ISO-8859-1"\nmsgstr "x"\n\n', "utf-8"),
        (
            'msgid ""\nmsgstr "Content-Type: text/plain; charset=CHARSET\\n"\n\n'
            'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=ISO-8859-1\\n"\n\n',
            "latin-1",
        ),
    ],
)
def test_only_a_real_header_names_the_charset(tmp_path, opening, encoding):
    (path := tmp_path / "a.po").write_text(f'{opening}msgid "Size"\nmsgstr "Größe"\n', encoding)
    assert pairs(path)[-1] == ("Size", "Größe")
