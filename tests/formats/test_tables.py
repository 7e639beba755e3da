import re

import pytest
from sample_files import annotate, pairs, save, units, write

from qelens.errors import QelensError
from qelens.formats import open_document, readable_export
from qelens.formats.base import MAX_LINE, ReadOptions
from qelens.formats.inputs import find_inputs
from qelens.formats.plain import ParallelText

CLEAN = [("NA", "null"), ("007", "Ja, gut")]


@pytest.mark.parametrize(
    "text",
    [
        'source,translation\nNA,null\n007,"Ja, gut"\n',
        "\ufeffSOURCE;Target\r\nNA;null\r\n007;Ja, gut\r\n",
        "Source text\tMT\rNA\tnull\r007\tJa, gut",
        "sep=|\nsrc|tgt\nNA|null\n007|Ja, gut\n",
        "Review, May;;\n\n;;\n;Source;Translation\n;NA;null\n;;\n;007;Ja, gut\n\n",
        'source, translation\nNA, null\n007, "Ja, gut"\n',
        "No;German;Source (en-US)\n1;null;NA\nNo;German;Source (en-US)\n2;Ja, gut;007\n",
        "Source;English\nTarget;German\n\nSource;Target\nNA;null\n007;Ja, gut\n",
        "English;German\nSource;Target\nNA;null\n007;Ja, gut\n",
        "English;German\nClient;Acme\nKey;Source;Target\n1;NA;null\n2;007;Ja, gut\n",
        "From;English;To;German\nFor;Acme;Due;3 May\n\nID;Source;Target\n1;NA;null\n2;007;Ja, gut",
        "In;English;German;French\nWords;1;2;3\nID;Source;Target\n1;NA;null\n2;007;Ja, gut",
        "id;en;de_DE\n1;NA;null\n2;007;Ja, gut\n",
        "Key;English;German\n;en-US;de_DE\n1;NA;null\n2;007;Ja, gut\n",
        "Key;Source (en);Target (de)\nkey;en-US;de\n1;NA;null\n2;007;Ja, gut\n",
        "EN;JP\nen;ja\nNA;null\n007;Ja, gut\n",
        "Source:;English;Target:;German\n;;;\nID;Source;Target;\n1;NA;null;\n2;007;Ja, gut;",
        "Source;Target\nEnglish;German\nID;Source text;Target text\n1;NA;null\n2;007;Ja, gut",
        "Source;;Target;\nLanguage;Text;Language;Text\nen;NA;de;null\nen;007;de;Ja, gut",
        "Source;English;Target;German\nid;en;de\n1;NA;null\n2;007;Ja, gut",
        "Source;;Target\nLanguage;Text\nen;NA;null\nen;007;Ja, gut",
        "Lang;Source;Lang;Target\nen;NA;de;null\nLANG;SOURCE;LANG;TARGET\nen;007;de;Ja, gut",
        "Export, English, German\nsource;target\nNA;null\n007;Ja, gut\n",
        '\ufeff"source";"target"\nNA;null\n\ufeff"Source";"Target"\n007;Ja, gut\n',
    ],
)
def test_tables_as_people_save_them(text, tmp_path):
    path = save(tmp_path, "a.CSV", text)
    assert pairs(path) == pairs(annotate(path)) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,de,fr\na,b,c\n", "'en', 'de', 'fr' could be the source.*--source-column"),
        ("source,target,mt\na,b,c\n", "'target', 'mt' could be.*--translation-column"),
        ("Source,German,Translated\na,b,TRUE\n", "'German', 'Translated' could be the translation"),
        ("English,Translation,Source\na,b,c.cs\n", "'English', 'Source' could be the source"),
        ("English(en),English(en) Comments\na,b\n", "found no source and translation"),
        ("key,source,da,sv\nk,a,b,c\n", "'da', 'sv' could be the translation"),
        ("src,output,da\na,b,80\n", "found no source and translation"),
        ("left,right\na,b\n", "'left', 'right'.*--source-column"),
        ('source,target\n"open,b\nc,d\n', "line 2: a quotation mark"),
        ("source,target\né,b\n".encode("cp1252"), "--encoding"),
        ("source,target\na,b\n".encode("utf-16"), "--encoding"),
        ("source,target\n" + "a" * MAX_LINE, "line 2: a line may have"),
    ],
    ids=range(12),
)
def test_unclear_tables_name_the_cause(text, message, tmp_path):
    with pytest.raises(QelensError, match=message):
        pairs(save(tmp_path, "a.csv", text))


@pytest.mark.parametrize(
    "row",
    [
        ("k", "Source", "Target"),
        ("source", "Translation", "Text"),
        ("target", "Original", "Original"),
    ],
)
def test_a_segment_that_reads_like_a_header_is_a_segment(row, tmp_path):
    rows = [("key", "en", "de"), ("a", "Open", "Öffnen"), row, ("b", "Save", "Sichern")]
    path = save(tmp_path, "a.csv", "\n".join(map(",".join, rows)))
    assert pairs(path) == [row[1:] for row in rows[1:]]


@pytest.mark.parametrize(
    ("header", "languages", "expected"),
    [
        ("source,target,en", ("en-US", "en-GB"), ("a", "b")),
        ("en,de,mt", ("en", "mt"), ("a", "c")),
        ("en,de,no", ("en", "no"), ("a", "c")),
        ("en,zh-TW,zh-CN", ("English", "zh-Hans"), ("a", "c")),
        ("en-US,de,es-419", ("en-GB", "es-MX"), ("a", "c")),
        ("Source,German (in context),x", (None, None), ("a", "b")),
        ("key,da,en", ("da", "en"), ("b", "c")),
        ("key,en,da", (None, None), ("b", "c")),
        ("source,German,DA", (None, None), ("a", "b")),
        ("en,de,da", (None, "de"), ("a", "b")),
        ("English,Danish,DA", ("en", "da"), ("a", "b")),
        ("da,mt,score", ("da", None), ("a", "b")),
        ("source,mt,da", (None, None), ("a", "b")),
        ("key,en,id", (None, "id"), ("b", "c")),
        ("id,en,target", ("en", "id"), ("b", "c")),
        ("source,mt,de", (None, "de"), ("a", "b")),
    ],
)
def test_languages_choose_columns(header, languages, expected, tmp_path):
    path = save(tmp_path, "a.csv", f"{header}\na,b,c\n")
    assert pairs(path, source_lang=languages[0], target_lang=languages[1]) == [expected]


@pytest.mark.parametrize(
    ("header", "language", "message"),
    [
        ("source,en,de", "de", "'source', 'en' could be the source"),
        ("en,de,mt", "de", "'mt', 'de' could be the translation"),
        ("en,zh-Hans,de", "zh-TW", "it has zh-hans, and --target-lang is zh-TW"),
        ("en,pt-PT,de", "pt_BR", "it has pt-pt"),
        ("ID,Source,Question", "id", "found no source and translation"),
        ("No,English,Norsk", "no", "found no source and translation"),
    ],
)
def test_languages_do_not_settle_what_is_unclear(header, language, message, tmp_path):
    with pytest.raises(QelensError, match=message):
        units(save(tmp_path, "a.csv", f"{header}\n1,b,c\n"), source_lang="en", target_lang=language)


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("no", "no"),
        ("id", "id"),
        ("fil", "fil"),
        ("da", "da"),
        ("Farsi", "fa"),
        ("Norwegian Bokmål", "nb"),
        ("Português (BR)", "pt-BR"),
        ("zh-CHS", "zh-CN"),
        ("Simplified Chinese", "zh"),
        ("UK English", "en-GB"),
    ],
)
def test_no_language_is_passed_over_in_silence(name, language, tmp_path):
    path = save(tmp_path, "a.csv", f"key,fr,de,{name}\nk,a,b,c\n")
    with pytest.raises(QelensError, match=re.escape(f"'de', '{name}' could be the")):
        units(path)
    assert pairs(path, source_lang="fr", target_lang=language) == [("a", "c")]


@pytest.mark.parametrize("text", ["In English, French, German", "it,de,fr", "a, source, target, b"])
@pytest.mark.parametrize("header", ["source;target", "en;de"])
def test_a_sentence_with_commas_is_no_header(header, text, tmp_path):
    path = save(tmp_path, "a.csv", f"{header}\nYes;Ja\n{text};x\n")
    assert pairs(path) == pairs(annotate(path)) == [("Yes", "Ja"), (text, "x")]


@pytest.mark.parametrize(
    "text",
    [
        ",source,target\n0,English,German\n",
        "key,en,de\nshort,EN,DE\n",
        'id,source,target\n1,"| Source | Target |\n| a | b |\n| c | d |",x\n',
        "Source,,Target,\nText,Language,Text,Language\nText,en,Text,de\n",
    ],
)
def test_a_first_segment_is_no_part_of_the_header(text, tmp_path):
    assert len(pairs(save(tmp_path, "a.csv", text))) == 1


@pytest.mark.parametrize(
    ("header", "notice"),
    [
        ("Source,German translation,French", "passed over 'French'"),
        ("English,Klingon,French", "took en as the source, as it comes before fr"),
    ],
)
def test_a_choice_between_languages_gets_a_notice(header, notice, tmp_path):
    (told,) = open_document(save(tmp_path, "a.csv", f"{header}\na,b,c\n")).notices
    assert notice in told


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "en,de,da\nYes,Ja,80.5\n"), ("a.jsonl", '{"en": "Yes", "de": "Ja", "da": 80.5}')],
)
def test_a_column_da_of_numbers_is_a_score(name, text, tmp_path):
    (unit,) = units(save(tmp_path, name, text))
    assert (unit.segment.translation, str(unit.fields["score"])) == ("Ja", "80.5")


def test_a_first_segment_that_names_languages_makes_no_title_of_the_header(tmp_path):
    rows = [("language", "English", "Deutsch"), ("a", "Yes", "Ja"), ("source", "Source", "Quelle")]
    path = save(tmp_path, "a.csv", "\n".join(map(",".join, [("key", "source", "target"), *rows])))
    assert pairs(path) == [row[1:] for row in rows]


def test_options_may_name_the_lower_row_of_a_header(tmp_path):
    path = save(tmp_path, "a.csv", "Source,Target,\nEnglish,German,French\na,b,c\n")
    assert pairs(path, source_column="English", translation_column="French") == [("a", "c")]


def test_with_no_header_the_ending_names_the_separator(tmp_path):
    path = save(tmp_path, "a.tsv", "Yes, do.\tJa, bitte.\tok\nNo, sir.\tNein, Herr.\n")
    assert pairs(path, no_header=True) == [("Yes, do.", "Ja, bitte."), ("No, sir.", "Nein, Herr.")]


def test_a_columns_exact_name_goes_first(tmp_path):
    path = save(tmp_path, "a.csv", ",#,source,Model R,Model R+\n0,7,a,b,c\n")
    (unit,) = units(path, translation_column="Model R+", id_column="#")
    assert (unit.segment.id, unit.segment.translation) == ("7", "c")


def test_a_mistyped_column_is_named(tmp_path):
    with pytest.raises(QelensError, match="--id-column is 'nope', which is not among 'src'"):
        units(save(tmp_path, "a.csv", "src,mt\na,b\n"), id_column="nope")


def test_findings_stay_under_their_header_after_trailing_separators(tmp_path):
    out = annotate(annotate(save(tmp_path, "a.csv", "source,target\na,b,, \n")))
    assert out.read_text().splitlines()[1] == "a,b,90,clean,"


@pytest.mark.parametrize("ending", ["json", "jsonl"])
def test_json_numbers_are_copied_as_written(ending, tmp_path):
    numbers = ['"id": 1.10', '"time": 1700000000.123456789', '"big": 1e400']
    path = save(tmp_path, f"a.{ending}", f'{{"source": "a", "mt": "b", {", ".join(numbers)}}}')
    assert units(path)[0].segment.id == "1.10"
    assert all(number in annotate(path).read_text() for number in numbers)


def test_options_choose_columns(tmp_path):
    path = save(tmp_path, "a.csv", "Key,en,de,fr-CA\nk,é,b,c\n".encode("utf-16"))
    [unit] = units(path, encoding="utf-16", source_lang="en", target_lang="fr")
    assert (unit.segment.id, unit.segment.translation, unit.segment.target_lang) == (
        "k",
        "c",
        "fr-ca",
    )
    assert pairs(path, encoding="utf-16", source_column="DE", translation_column="2") == [
        ("b", "é")
    ]
    assert pairs(save(tmp_path, "b.tsv", "a\tb\nc\td\n"), no_header=True) == [
        ("a", "b"),
        ("c", "d"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [('"Go," he said.', '"Geh", sagte er.'), ("b", "c")],
        [('"It opens', "Es beginnt"), ("middle", "Mitte"), ('and ends"', "und endet")],
        [('"It opens', "Es beginnt"), ("and never ends", "und endet nie")],
    ],
)
def test_bare_quotes_in_tsv_swallow_no_rows(rows, tmp_path):
    path = save(tmp_path, "a.tsv", "\n".join(map("\t".join, [("src", "mt"), *rows])))
    assert pairs(path) == pairs(annotate(path)) == rows


def test_bad_rows_are_reported_in_place(tmp_path):
    table = save(tmp_path, "a.csv", 'source,target\n"a\nb",c\nd,e,f\n"g" h,i\nk,l\n')
    expected = [(2, False), (4, True), (5, True), (6, False)]
    for path in (table, annotate(table), annotate(annotate(table))):
        assert [(unit.line, bool(unit.problem)) for unit in units(path)] == expected

    good = b'{"source": "a", "translation": "b"}'
    bad = [b"{", b"[" * 10**5, b"1", good.replace(b'"b"', b"null"), good.replace(b"b", b"\xff")]
    lines = units(save(tmp_path, "a.jsonl", b"\n".join([good, b"", *bad, good])))
    assert [bool(unit.problem) for unit in lines] == [False, *[True] * 5, False]
    assert (lines[-1].segment.id, lines[-1].line) == ("7", 8)


def test_json_may_wrap_its_list(tmp_path):
    path = save(tmp_path, "a.json", '{"v": [1], "segments": [{"id": 0, "en": "a", "de": "b"}]}')
    [unit] = units(annotate(path))
    assert (unit.segment.id, unit.segment.source, unit.segment.target_lang) == ("0", "a", "de")


def test_parallel_files(tmp_path):
    sources = save(tmp_path, "a.en", "\ufeffa\u2028b\x0c\r\nc\r\n\r\n")
    document = ParallelText(sources, save(tmp_path, "a.de", "x\ry\nz"), ReadOptions())
    read = [(unit.segment.source, unit.segment.translation) for unit in document.units()]
    assert read == [("a\u2028b\x0c", "x\ry"), ("c", "z")]
    with pytest.raises(QelensError, match=r"has 3 lines and .* has 1\."):
        ParallelText(sources, save(tmp_path, "b.de", "x\n"), ReadOptions())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("endings", [("\r", "\r"), ("\r", "\n"), ("\r\n", "\r")])
def test_parallel_files_may_end_lines_in_any_way(endings, encoding, tmp_path):
    paths = (
        save(tmp_path, name, ending.join(lines).encode(encoding))
        for name, ending, lines in zip("ab", endings, zip(*CLEAN, strict=True), strict=True)
    )
    read = ParallelText(*paths, ReadOptions(encoding=encoding)).units()
    assert [(unit.segment.source, unit.segment.translation) for unit in read] == CLEAN


@pytest.mark.parametrize(("country", "language"), [("JP", "ja"), ("KR", "ko"), ("cn", "zh-cn")])
def test_a_country_may_stand_for_its_language(country, language, tmp_path):
    path = save(tmp_path, "a.csv", f"EN,DE,{country}\na,b,c\n")
    for wanted in (country, language):
        (unit,) = units(path, source_lang="en", target_lang=wanted)
        assert (unit.segment.translation, unit.segment.target_lang) == ("c", language)


def test_a_languages_own_name_under_its_header_is_a_segment(tmp_path):
    path = save(tmp_path, "a.csv", "en,de\nEnglish,Deutsch\nen,fr\n")
    assert pairs(path) == [("English", "Deutsch"), ("en", "fr")]


def test_broken_json_stops_a_folder_only_if_it_may_hold_segments(tmp_path):
    write(tmp_path, "csv", CLEAN)
    save(tmp_path, "tsconfig.json", '{ // strict\n"lib": [], "target": "es2022"}')
    save(tmp_path, "empty.json", "")
    notices = []
    with find_inputs([tmp_path], ReadOptions(), tell=notices.append) as inputs:
        assert (len(inputs), len(notices)) == (1, 2)
    save(tmp_path, "cut.json", '[{"source": "a')
    with pytest.raises(QelensError, match="not valid JSON"), find_inputs([tmp_path], ReadOptions()):
        pass


def test_a_json_list_read_as_lines_names_the_option(tmp_path):
    path = save(tmp_path, "a.jsonl", '[\n {\n  "source": "Yes",\n  "target": "Ja"\n }\n]')
    with pytest.raises(QelensError, match="--input-format json"):
        open_document(path)


def test_a_folder_says_what_it_passes_over(tmp_path):
    (folder := tmp_path / "locales").mkdir()
    save(folder, "a.csv", "source,target\nYes,Ja\n")
    save(folder, "de.json", '{"hello": "Hallo", "source": "Quelle", "target": "Ziel"}')
    save(folder, "de.resx", "<root/>")
    save(folder, "de.ts", '<?xml version="1.0"?>\n<TS version="2.1"/>')
    (folder / "fr").symlink_to(tmp_path)
    notices = []
    with find_inputs([folder], ReadOptions(), tell=notices.append) as inputs:
        assert [found.relative.name for found in inputs] == ["a.csv"]
    for name in ("de.json", ".resx", ".ts", "/fr:"):
        assert any(name in notice for notice in notices)
    with pytest.raises(QelensError, match="Export it as XLIFF"):
        units(folder / "de.ts")
    assert readable_export(save(folder, "main.ts", "export const a = <T>(b: T) => b;")) is None


def test_a_row_with_the_wrong_separator_is_an_error_and_a_heading_is_not(tmp_path):
    text = "key,comment,source,target\nMenus; tips\na,Save;Speichern\nb,,Yes,Ja\n"
    assert [(u.line, bool(u.problem)) for u in units(save(tmp_path, "a.csv", text))] == [
        (3, True),
        (4, False),
    ]


@pytest.mark.parametrize(
    ("column", "wanted"), [("Portuguese (Brazil)", "pt-PT"), ("Chinese (Simplified)", "zh-TW")]
)
def test_a_variety_in_brackets_is_not_taken_for_another(column, wanted, tmp_path):
    path = save(tmp_path, "a.csv", f"English,{column}\nYes,Sim\n")
    assert pairs(path, target_lang=wanted[:2]) == [("Yes", "Sim")]
    with pytest.raises(QelensError, match="--target-lang is"):
        units(path, target_lang=wanted)
