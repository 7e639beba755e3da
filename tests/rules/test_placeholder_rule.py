import pytest
from rule_findings import FILES, major, spans

LINK = '<x id="{}_A"/>Link<x id="{}_A"/>'
DIRS = " in {k, plural, other {{g, select, other {# folders}}}}"


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("up 5%", "%5 artış"),
        ("%s has %d", "%2$d hat %1$s"),
        ("{{ limit }}", "{{limit}}"),
        ("{} of {}", "{1} の {0}"),
        (
            '<a href="/en/" title="Edit %s">%d x</a>',
            '%2$d <a title="%1$s ändern" href="/de/">x</a>',
        ),
        ("<p><b><i>a</i></b><br></p>", "<p><i><b>a<br/></b></i></p>"),
        ("%d%% done", "%d %% fertig"),
        ("%.250s in %lu of %i: %m", "%2$'lu / %3$d の %1$.250s: %4$m"),
        ("%a %b %e %H:%M %Y", "%Y年%m月%d日 %p%I時%M分"),
        ("Use {} with -exec%s", "Mit -exec%s nur {}"),
        ("{...} at the start", "{…} am Anfang"),
        ("%1m ago", "vor %1 Min."),
        ("%m/%d", "%d.%m"),
        ("%d %b", "%m月%d日"),
        ("Sales ($million)", "Umsatz (Mio. $)"),
        ("Value in %", "Değerin %'si"),
        ("One apple | %d apples", "%d pomme | %d pommes"),
        ('<a href="http://a/%s/">x %d</a>', '%2$d <a href="http://a/%1$s">y</a>'),
        ("Bad name", "\x1b[1mFalscher\x1b[0m Name"),
        ("$count items", "有$count个"),
        ("for $5 or $amount", "für 5 $US oder $amount"),
        ("{n} cat | {n} cats", "{n} кот | {n} кота | {n} котов"),
        ("one cat|%d cats", "%d chat|%d chats"),
        ("{n, plural, one {1 cat} other {# cats}}", "{n}只猫"),
        ("{n, plural, =0 {no} other {#}}", "{n, plural, few {{n} a} other {{n}}}"),
        (FILES + " of {total}", FILES + " von {total}"),
        (FILES + DIRS, DIRS.replace("#", "{k}") + FILES),
        (
            f"{{g, select, x {{{FILES}}} other {{{{n}}}}}} in {{dir}}",
            "{dir}: {g, select, other {{n} Dateien}}",
        ),
        ("{name}, hello {name}", "Hallo {name}"),
        ('<a title="Home">go</a>', '<a title="Start">los</a>'),
        ("Tom &amp; Ann", "Tom und Ann"),
        ("{n, plural, one {# cat} other {# cats}}", "{n, plural, other {#只猫}}"),
        ("{n, plural, one {{who}'s} other {# of {who}}}", "{who}: {n, plural, other {#}}"),
        ("%s has %d files", "%2$d Dateien hat %1$s"),
        ("%s in %s: %m", "%2$s, %1$s: %3$m"),
        ("Save 20%<br>on all", "20 % Rabatt<br>auf alles"),
        ("Error:%nThe file is gone", "Erreur :%nle fichier est absent"),
        ("%n min", "%nmin"),
        ("20% off", "20%ní sleva"),
        ("At {0,time,h:mm a}", "Um {0,time,HH:mm}"),
        ("20% off", "20%-os kedvezmény"),
        ("100% wool", "100 %-ige Wolle"),
        ("{n}% wool", "{n}%ige Wolle"),
        ("{n}% off", "{n}%-os kedvezmény"),
        ("Only ${price} a month", "Nur {price} $ im Monat"),
        ("Order #{id}", "Bestellung Nr. {id}"),
        ("{share}% done", "%{share} tamamlandı"),
        ("{date} at {time}", "{date} {time}"),
        ("On {0,date,MM/dd/yyyy}", "Am {0,date,dd.MM.yyyy}"),
        ("On {0:MM/dd/yyyy}", "Am {0:dd.MM.yyyy}"),
        ("Read $t(terms)", 'Lies $t(terms, {"context": "acc"})'),
        ('<a href="https://a.org/{{ id }}/x">go</a>', '<a href="https://a.org/{{id}}/x">los</a>'),
        ("Total: ${price}", "总计：{price}美元"),
    ],
)
def test_right_translations_have_no_finding(source, translation):
    assert spans(source, translation) == spans(translation, source) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "lost", "added"),
    [
        ("Hi {name}", "Hallo {Name}", ["{name}"], ["{Name}"]),
        ("Hi %s", "Hallo % s", ["%s"], []),
        ("%s and %s", "%s und", ["%s"], []),
        ("%s: %d", "%d: %s", [], ["%d", "%s"]),
        ("<b>Hi</b>", "<b>Hallo", ["</b>"], []),
        ("<b>Hi</b>", "</b>Hallo<b>", [], ["</b>"]),
        ("<b>a</b> <i>c</i>", "<b>a<i></b>c</i>", [], ["</b>"]),
        ('<a href="%s">x</a>', '<a href="">y</a>', ['<a href="%s">'], []),
        ("<a href=/a>x</a>", "<a>y</a>", ["<a href=/a>"], []),
        ("<img alt={a}>", "<img alt={b}>", ["<img alt={a}>"], ["<img alt={b}>"]),
        ("<img alt=%s>%d", "%d<img alt=%s>", [], ["%d", "<img alt=%s>"]),
        (
            "<img src=http://a>",
            "<img src=http://b>",
            ["<img src=http://a>"],
            ["<img src=http://b>"],
        ),
        ("$count items", "$anzahl Dinge", ["$count"], ["$anzahl"]),
        ("Hi <%= a %>", "Hallo <%= b %>", ["<%= a %>"], ["<%= b %>"]),
        ("No %.250s here", "Hier nicht", ["%.250s"], []),
        ("At most %MAX%", "Höchstens", ["%MAX%"], []),
        ("Order %1$s on %b %e", "Am %e. %b", ["%1$s"], []),
        ("%d/%m/%Y", "TT/MM/JJJJ", ["%d", "%m"], []),
        ("<a href=mailto:a>", "<a href=mailto:b>", ["<a href=mailto:a>"], ["<a href=mailto:b>"]),
        ("{g, select, other {It}} left", "{g} ging", ["{g, select, other {"], ["{g}"]),
        ("%s | %s", "%s |", ["%s"], []),
        ("%d%% done", "%d % fertig", [], ["%"]),
        (FILES, FILES.replace("other", "andere"), [], ["} andere {"]),
        (FILES, FILES.replace("other", "few"), [], ["{n, plural, one {"]),
        (FILES + " of {a}", FILES + " von {b}", ["{a}"], ["{b}"]),
        ("{n} files", "{n, plural, other {Dateien}}", ["{n}"], []),
        (FILES, FILES[:-1], [], ["{n, plural, one {"]),
        (FILES, FILES.replace("#", ""), ["#"], []),
        (FILES + DIRS, FILES + DIRS.replace("#", ""), ["#"], []),
        (FILES + DIRS, FILES.replace("#", "") + DIRS, ["#"], []),
        (FILES, FILES.replace("plural", "Plural"), ["{n, plural, one {"], []),
        (
            "{g, select, male {He} other {It}}",
            "{g, select, Mann {Er} other {Es}}",
            [],
            ["{g, select, Mann {"],
        ),
        ("%d files", "Dateien", ["%d"], []),
        ("%s has %d", "%2$s hat %1$d", ["%s", "%d"], ["%2$s", "%1$d"]),
        ("%s met %s", "%1$s traf %1$s", ["%s"], []),
        ("%1$s has %2$d", "%d hat %s", ["%1$s", "%2$d"], ["%d", "%s"]),
        ("Hello ${name}", "Hallo {name}", ["${name}"], ["{name}"]),
        ("Read $t(terms)", "Lies $t(agb)", ["$t(terms)"], ["$t(agb)"]),
        ("Delete %n files?", "Dateien löschen?", ["%n"], []),
        (
            "{n, plural, one {{who} has # cat} other {{who} has # cats}}",
            "{n, plural, one {{who} hat # Katze} other {hat # Katzen}}",
            ["{who}"],
            [],
        ),
        (FILES, "{n, plural, one {# Datei} other {Dateien}}", ["#"], []),
        ('<bpt id="1"/>Go<ept id="1"/>', '<ept id="1"/>Los<bpt id="1"/>', [], ['<ept id="1"/>']),
        ("Hi %{a}, %{b}% done", "Hi {a}, %{b}% fertig", ["%{a}"], ["{a}"]),
        ("Hi ${a}, pay in USD", "Hi {a}, zahle in USD", ["${a}"], ["{a}"]),
        ("{d,date,short}", "{d,date,kurz}", ["{d,date,short}"], ["{d,date,kurz}"]),
        ("{0:dd/MM/yy}", "{0:jj/MM/aa}", ["{0:dd/MM/yy}"], ["{0:jj/MM/aa}"]),
        ('$t(a, {"n": {{n}} }) left', "$t(a) übrig", ["{{n}}"], []),
    ],
)
def test_faults_are_major(source, translation, lost, added):
    assert spans(source, translation) == major("placeholder", lost, added)


@pytest.mark.parametrize(
    ("source", "translation", "lost", "added"),
    [
        ("The :attribute needs :min items.", ":Attribute braucht :min Teile.", [], []),
        ("The :attribute needs :min items.", "此:attribute至少要:min个。", [], []),
        ("Error: no file", "Erreur :fichier absent", [], []),
        ("The :attribute is wrong.", "Das :Attribut ist falsch.", [":attribute"], [":Attribut"]),
        ("At least :min items", "至少:minimum个", [":min"], []),
        ("The :attribute is required.", "必须填写:Attribute。", [], []),
        ("Use @mentions", "Nutze @Erwähnungen", [], []),
        ("Use <color=red>Fire</color>", "Nutze <color=red>Feuer</color>", [], []),
        ("Use <color=red>Fire</color>", "Nutze Feuer", ["<color=red>", "</color>"], []),
        ("Hi {0}", "Hallo {0}}", [], ["}"]),
        ("Put {0} before a }", "Setze {0} vor ein }", [], []),
        ('Hi {{ name | default: "there" }}', 'Hallo {{ name | default: "du" }}', [], []),
        ("{{PLURAL:$1|file|files}} gone", "{{PLURAL:$1|Datei|Dateien}} weg", [], []),
        (
            "{{PLURAL:$1|a|b}} gone",
            "{{PLURAL:$2|a|b}} weg",
            ["{{PLURAL:$1|a|b}}"],
            ["{{PLURAL:$2|a|b}}"],
        ),
        ("Off in %<br>for you", "Rabatt in %<br>dafür", [], []),
        ("%<count>d hours", "%<count>dh", [], []),
        ("Hello, %<name>s", "Hallo, %<Name>s", ["%<name>s"], ["%<Name>s"]),
        ("Deleted %file from %dir", "Aus %dir %file gelöscht", [], []),
        ("%dpx for %s", "%s mit %dpx", [], ["%s", "%d"]),
        ("%#@files@ in %@", "In %2$@: %1$#@files@", [], []),
        ("%#@files@ here", "%#@dateien@ hier", ["%#@files@"], ["%#@dateien@"]),
        (LINK.format("START", "CLOSE"), LINK.format("CLOSE", "START"), [], ['<x id="CLOSE_A"/>']),
    ],
)
def test_the_variables_of_frameworks(source, translation, lost, added):
    assert [[span[0] for span in side] for side in spans(source, translation)] == [lost, added]


def test_a_plural_form_may_leave_out_its_count_and_nothing_else():
    assert spans("%(n)d file in %(dir)s", "Eine Datei in %(dir)s", plural=True) == [[], []]
    assert spans("1 file", "%d файл", plural=True) == [[], []]
    for translation in ("%d файл в %s", "В %2$s %1$d файл"):
        assert spans("One file in %s", translation, plural=True) == [[], []]
    lost = spans("%(n)d file in %(dir)s", "%(n)d Datei", plural=True)
    assert lost == [[("%(dir)s", "placeholder", "major")], []]
    lost = spans("%(n)d file for %(account)s", "%(n)d Datei", plural=True)
    assert lost == [[("%(account)s", "placeholder", "major")], []]


@pytest.mark.parametrize("translation", ["%s hat %d Datei", "Eine Datei bei %s"])
def test_a_plural_form_keeps_the_order_of_unnamed_arguments(translation):
    assert spans("%d file with %s", translation, plural=True)[1][0][0] == "%s"


@pytest.mark.parametrize(
    ("source", "translation", "is_right"),
    [
        ("%s: %d | Help", "%d: %s | Hilfe", False),
        ("<b>Terms</b> | <b>Privacy</b>", "<b>AGB</b> | <b>Datenschutz", False),
        ("Report | Page %d of %d", "Bericht | Seite %d", False),
        ("One person|%d people", "%d Person|%d Personen", True),
        ("%d file|%d files", "eine Datei|%d Dateien", True),
        ("once|%d times", "%d fois|%d fois", True),
        ("<b>1 car</b> | <b>2 cars</b>", "1 Auto | <b>2 Autos</b>", True),
        ("Size: {0:0.0 MB}", "Taille : {0:0.0 Mo}", True),
        ("Add {0:add one|add many}", "Neu {0:ein Teil|viele Teile}", True),
        ("Due {0:MMMM d, yyyy}", r"Vence el {0:d \d\e MMMM \d\e yyyy}", True),
        ("{n, plural, =1 {under 1} other {# min}}", "{n, plural, =1 {<1} other {# Min}}", True),
        ("Click {b>Save<b} now", "Jetzt {b>Speichern", False),
        ("Click {1>Save<1} now", "Jetzt <1}Speichern{1>", False),
        ("Click {1>Save<1} now", "Jetzt Speichern", False),
        ("{1>Save<1} or {2>quit<2}", "{2>Beenden<2} oder {1>speichern<1}", True),
        ("Due {0:MM/dd/yyyy}", "Vence el {0:d 'de' MMMM yyyy}", True),
        ("Due {0:MMM d, yyyy}", "Fällig am {0:dd.MM.yyyy}", True),
        ("Due {0:MMM d} for {1}", "Fällig {0:MMM d für {1}", False),
        (r"Loading\u2026", "Wird geladen…", True),
        (r"Don\u2019t save\u00a05", "5 nicht speichern", True),
        ("<bpt/>a<ept/> <bpt/>b<ept/>", "<bpt/>a<ept/> <ept/>b<bpt/>", False),
        ("<bpt/>a<ept/> <bpt/>b<ept/>", "<bpt/>a <bpt/>b<ept/><ept/>", True),
    ],
)
def test_bars_paired_tags_and_formats(source, translation, is_right):
    kinds = {kind for side in spans(source, translation) for _, kind, _ in side}
    assert not kinds if is_right else "placeholder" in kinds


@pytest.mark.parametrize(
    "translation",
    [
        "{p}&nbsp;$/mois",
        "{p} US-Dollar",
        "{p}米ドル",
        "{p} 美金",
        "{p} долл. США",
        "USD {p}",
        "$ {p}",
    ],
)
def test_a_dollar_sign_before_a_variable_may_be_written_out(translation):
    assert spans("${p}", translation) == [[], []]


def test_a_plural_with_no_count_may_go_where_a_language_has_one_form():
    source = "{n, plural, one {Delete file} other {Delete files}}"
    assert spans(source, "ファイルを削除") == spans(source, "Xóa tệp", target_lang="vi") == [[], []]
    assert spans(source, "Dateien löschen")[0]
    for count in ("#", "{n}"):
        assert spans(source.replace("files", f"{count} files"), "ファイルを削除")[0]
