from itertools import pairwise

import pytest
from conftest import assert_linear
from hypothesis import given
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat

from qelens.highlight.rules import check_rules
from qelens.records import MAX_CHARACTERS, Segment

FILES = "{n, plural, one {# file} other {# files}}"
LINK = '<x id="{}_A"/>Link<x id="{}_A"/>'
DIRS = " in {k, plural, other {{g, select, other {# folders}}}}"


def spans(source, translation, **fields):
    sides = check_rules(Segment(source, translation, **fields))
    return [[(s["text"], s["kind"], s["severity"]) for s in side.spans] for side in sides]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("1,000.5 kg", "1.000,5 kg"),
        ("1,000,000", "1\u202f000\u202f000"),
        ("1'234.50", "1234,5"),
        ("12,34,567", "1.234.567"),
        ("40,000", "40 , 000"),
        ("सन् २०१५ मा", "in 2015"),
        ("٣٫٥", "3.5"),
        ("03/12/2020", "12.03.2020"),
        ("2020-03-12", "12 March 2020"),
        ("12.03.2020", "March 12, 2020"),
        ("March 12, 2020", "2020年3月12日"),
        ("3/12/20", "12.03.2020"),
        ("at 2:30 pm", "um 14.30 Uhr"),
        ("at 2 pm", "à 14:00"),
        ("at 3 pm", "下午3点"),
        ("at 3 a.m.", "um 3 : 00"),
        ("at 3 pm", "um 3 am Nachmittag"),
        ("at 12:15 am", "um 0:15 Uhr"),
        ("until 12 am", "bis 24 Uhr"),
        ("at 12 pm", "à 12 h"),
        ("3–5 pm", "15–17 Uhr"),
        ("9-5 pm", "9:00-17:00"),
        ("the 1990s", "die 90er"),
        ("in 1914–18", "1914-1918"),
        ("the 1990s", "20世纪90年代"),
        ("1.5 million", "150万"),
        ("15,000", "1万5000"),
        ("50,000 men and 300 horses", "5万人和300匹马"),
        ("UTF-8", "UTF-8 (8 Bit)"),
        ("३ सय ७५", "375"),
        ("10 тыс. человек", "10,000 people"),
        ("3 pisici", "three cats"),
        ("3 cats and two dogs", "trei pisici și 2 câini"),
        ("secolul al XIX-lea", "the 19th century"),
        ("-5 °C", "minus 5 Grad"),
        ("pages 5-7", "Seiten 5 bis 7"),
        ("up 5%", "%5 artış"),
        ("3 billion", "3 Milliarden"),
        ("3 trillion", "3 Billionen"),
        ("1 trillion", "1 Billion"),
        ("3 billion", "3 mil millones"),
        ("5 million", "5 mil. Kč"),
        ("5 million", "milioni 5"),
        ("a 5-million debt", "500万的债务"),
        ("5 billion", "5 milliárdot"),
        ("100M", "100兆"),
        ("5 m", "5 Meter"),
        ("20 million", "२ करोड"),
        ("500 billion", "5千亿"),
        ("50 million", "5천만"),
        ("5 hundred thousand", "500 thousand"),
        (".5 mg", "0,5 mg"),
        ("2 hundred fifty thousand", "२ लाख पचास हजार"),
        (".262/.371", "击球 . 262 / 0.371"),
        ("Wait...5 left", "Noch 5"),
        ("1/2 cup", "½ Tasse"),
        ("1 1/2 cups", "1,5 Tassen"),
        ("2¼ in", "2,25 Zoll"),
        ("5 m2 of CO2", "5 m² CO₂"),
        ("(1) Open", "① 開く"),
        ("20% off", "打8折"),
        ("15% off", "85折"),
        ("the 19th century", "le XIXe siècle"),
        ("+1 (555) 123-4567", "+1 555 123 45 67"),
        ("Go to https://a.org", "https://a.org'a gidin"),
        ("Go to www.a.org/x", "Mene www.a.org/x:ään"),
        ("See https://example.com/a?b=1.", "请访问https://example.com/a?b=1。"),
        ("Write to Ann@example.com.", "(ann@example.com)"),
        ("%s has %d", "%2$d hat %1$s"),
        ("{{ limit }}", "{{limit}}"),
        ("{} of {}", "{1} の {0}"),
        ("**https://a.org**, `www.b.org`", "https://A.org und www.b.org"),
        ("[x](https://a.org/b_(c))-based", "auf [y](https://a.org/b_(c)) basierend"),
        ("the www.a-b.org site", "die www.a-b.org-Website"),
        ("Mail a@b.org", "a@b.org-ra írjon"),
        (
            '<a href="/en/" title="Edit %s">%d x</a>',
            '%2$d <a title="%1$s ändern" href="/de/">x</a>',
        ),
        ("<p><b><i>a</i></b><br></p>", "<p><i><b>a<br/></b></i></p>"),
        ("%d%% done", "%d %% fertig"),
        ("%.250s in %lu of %i: %m", "%2$'lu / %3$d の %1$.250s: %4$m"),
        ("up 5%", "5%'lik artış"),
        ("%a %b %e %H:%M %Y", "%Y年%m月%d日 %p%I時%M分"),
        ("Use {} with -exec%s", "Mit -exec%s nur {}"),
        ("{...} at the start", "{…} am Anfang"),
        ("%1m ago", "vor %1 Min."),
        ("%m/%d", "%d.%m"),
        ("%d %b", "%m月%d日"),
        ("2.5 billion", "2,5 mil milhões"),
        ("2 trillion", "2 लाख करोड़"),
        ("5 thousand kilowatts", "5000千瓦"),
        ("the .7z file", "die 7z-Datei"),
        ("Sales ($million)", "Umsatz (Mio. $)"),
        ("Value in %", "Değerin %'si"),
        ("One apple | %d apples", "%d pomme | %d pommes"),
        ("18–24 Uhr", "6 pm–12 midnight"),
        ('<a href="http://a/%s/">x %d</a>', '%2$d <a href="http://a/%1$s">y</a>'),
        ("Bad name", "\x1b[1mFalscher\x1b[0m Name"),
        ("1=yes, -1=default", "1=是，-1=默认"),
        ("$count items", "有$count个"),
        ("for $5 or $amount", "für 5 $US oder $amount"),
        ("{n} cat | {n} cats", "{n} кот | {n} кота | {n} котов"),
        ("one cat|%d cats", "%d chat|%d chats"),
        ("{n, plural, one {1 cat} other {# cats}}", "{n}只猫"),
        ("{n, plural, =0 {no} other {#}}", "{n, plural, few {{n} a} other {{n}}}"),
        (FILES + " of {total}", FILES + " von {total}"),
        (FILES + DIRS, DIRS.replace("#", "{k}") + FILES),
        ("1.5 million", "150  万"),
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
        ("Article 3, paragraph 2", "제3조 2항"),
        ("1.2 trillion won", "1조 2000억 원"),
        ("Choose 1, 2 or 3", "请选择１，２或３"),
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
        ("150 million users", "사용자 1억 5000만 명"),
        ("25,000 won", "2만 5천 원"),
        ("1,500 yen or 2.5", "１，５００円か２．５"),
        ("in 2020, 300 people", "2020，300人"),
        ("Write to help@a.org", "כתבו ל-help@a.org"),
        ("Write to help@a-b.org", "help@a-b.org-এ লিখুন"),
        ("See https://a.org.", "دیکھیں https://a.org۔"),
        ("See https://a.org", "https://a.orgवर पहा"),
        ("Open https://a.org/%s/edit", "Öffne https://a.org/%1$s/edit"),
        ('<a href="https://a.org/{{ id }}/x">go</a>', '<a href="https://a.org/{{id}}/x">los</a>'),
        ("Visit https://a.org\\n\\nThanks", "Besuche https://a.org\\n\\nDanke"),
        ("Mail us:\\nhelp@a.org", "Schreib an help@a.org"),
        ("[url=https://a.org/x]Help[/url]", "[url=https://a.org/x]Hilfe[/url]"),
        ("See <https://a.org/x|the docs>", "Siehe <https://a.org/x|die Doku>"),
        ("Discount: -$5.00", "Remise : -5,00 $"),
        ("Up to 50% off", "Jusqu'à -50 %"),
        ("Up to 50% off", "Bis zu 50 % Rabatt"),
        ("Total: ${price}", "总计：{price}美元"),
        ("2-3 million users", "200万至300万用户"),
        ("$2 to $3 billion", "entre 2000 y 3000 millones de dólares"),
        ("20,000-30,000 yen", "2～3万円"),
        ("15,000 to 20,000", "1万5000到2万"),
        ("from 4.8 million to 2.2 million", "4,8 miljonilt 2,2 miljonile"),
        ("$5 billion", "$5B"),
        ("in 5 min", "in 5 Minuten"),
        ("2 millennia", "2 Jahrtausende"),
        ("5 billion euros", "5 Mds€"),
        ("$493 million", "$४९३ मिलियन"),
        ("5 million", "5.000.000"),
        ("Sales: 5 million", "Umsatz in Millionen: 5"),
        ("Acme.com/help has it", "请访问acme.com/help。"),
        ("ASP.NET/C apps", "ASP.NET- und C-Apps"),
    ],
)
def test_right_translations_have_no_finding(source, translation):
    assert spans(source, translation) == spans(translation, source) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "kind", "lost", "added"),
    [
        ("12 hours", "21 Stunden", "number", ["12"], ["21"]),
        ("1.5 mg", "15 mg", "number", ["1.5"], ["15"]),
        ("1.5 mg", "5,1 mg", "number", ["1.5"], ["5,1"]),
        ("Stop. 0.5 mg", "Halt. 5 mg", "number", ["0.5"], ["5"]),
        (".5 mg", "5 mg", "number", [".5"], ["5"]),
        ("1.5 million", "1,5 Milliarden", "number", ["1.5 million"], ["1,5 Milliarden"]),
        ("५० लाख", "50 million", "number", ["५० लाख"], ["50 million"]),
        ("1.50 million", "1.50 billion", "number", ["1.50 million"], ["1.50 billion"]),
        ("5 Mio.", "5 billion", "number", ["5 Mio"], ["5 billion"]),
        ("5万人", "5 milliót ad", "number", ["5万"], ["5 milliót"]),
        ("150万", "150 million", "number", ["150万"], ["150 million"]),
        ("3 billion", "3 Billionen", "number", ["3 billion"], ["3 Billionen"]),
        ("3 billion", "3 billones", "number", ["3 billion"], ["3 billones"]),
        ("1 500 000,50", "1 500 000,60", "number", ["1 500 000,50"], ["1 500 000,60"]),
        ("at 9 pm", "at 9 am", "number", ["9"], ["9"]),
        ("at 3:30 am", "um 15:30 Uhr", "number", ["3"], ["15"]),
        ("within 24h", "binnen 12h", "number", ["24"], ["12"]),
        ("the 1990s", "die 1980er", "number", ["1990"], ["1980"]),
        ("1/4 l", "0,5 l", "number", ["1", "4"], ["0,5"]),
        ("555 123-4567", "555 123 45 76", "number", ["4567"], ["45", "76"]),
        ("1,000 m", "1 m", "number", ["1,000"], ["1"]),
        ("10.20 €", "20,10 €", "number", ["10.20"], ["20,10"]),
        ("version 1.2.3", "Version 1.3.2", "number", ["1.2.3"], ["1.3.2"]),
        ("सन् २०१५", "in 2016", "number", ["२०१५"], ["2016"]),
        ("born in 1987", "geboren", "number", ["1987"], []),
        ("https://a.org/x", "https://a.org/y", "url", ["https://a.org/x"], ["https://a.org/y"]),
        ("Ask a@b.org.", "Fragen Sie.", "url", ["a@b.org"], []),
        ("Hi {name}", "Hallo {Name}", "placeholder", ["{name}"], ["{Name}"]),
        ("Hi %s", "Hallo % s", "placeholder", ["%s"], []),
        ("%s and %s", "%s und", "placeholder", ["%s"], []),
        ("%s: %d", "%d: %s", "placeholder", [], ["%d", "%s"]),
        ("<b>Hi</b>", "<b>Hallo", "placeholder", ["</b>"], []),
        ("<b>Hi</b>", "</b>Hallo<b>", "placeholder", [], ["</b>"]),
        ("<b>a</b> <i>c</i>", "<b>a<i></b>c</i>", "placeholder", [], ["</b>"]),
        ('<a href="%s">x</a>', '<a href="">y</a>', "placeholder", ['<a href="%s">'], []),
        ("<a href=/a>x</a>", "<a>y</a>", "placeholder", ["<a href=/a>"], []),
        ("<img alt={a}>", "<img alt={b}>", "placeholder", ["<img alt={a}>"], ["<img alt={b}>"]),
        ("<img alt=%s>%d", "%d<img alt=%s>", "placeholder", [], ["%d", "<img alt=%s>"]),
        (
            "<img src=http://a>",
            "<img src=http://b>",
            "placeholder",
            ["<img src=http://a>"],
            ["<img src=http://b>"],
        ),
        ("$count items", "$anzahl Dinge", "placeholder", ["$count"], ["$anzahl"]),
        ("Hi <%= a %>", "Hallo <%= b %>", "placeholder", ["<%= a %>"], ["<%= b %>"]),
        ("No %.250s here", "Hier nicht", "placeholder", ["%.250s"], []),
        ("At most %MAX%", "Höchstens", "placeholder", ["%MAX%"], []),
        ("Order %1$s on %b %e", "Am %e. %b", "placeholder", ["%1$s"], []),
        ("%d/%m/%Y", "TT/MM/JJJJ", "placeholder", ["%d", "%m"], []),
        ("2024-1-12", "2024-11-2", "number", ["1", "12"], ["11", "2"]),
        (
            "www.a.org/b:about",
            "www.a.org/b:index",
            "url",
            ["www.a.org/b:about"],
            ["www.a.org/b:index"],
        ),
        ("http://a-x:80", "http://a-y:80", "url", ["http://a-x:80"], ["http://a-y:80"]),
        (
            "<a href=mailto:a>",
            "<a href=mailto:b>",
            "placeholder",
            ["<a href=mailto:a>"],
            ["<a href=mailto:b>"],
        ),
        (
            "{g, select, other {It}} left",
            "{g} ging",
            "placeholder",
            ["{g, select, other {"],
            ["{g}"],
        ),
        ("%s | %s", "%s |", "placeholder", ["%s"], []),
        ("%d%% done", "%d % fertig", "placeholder", [], ["%"]),
        (FILES, FILES.replace("other", "andere"), "placeholder", [], ["} andere {"]),
        (FILES, FILES.replace("other", "few"), "placeholder", [], ["{n, plural, one {"]),
        (FILES + " of {a}", FILES + " von {b}", "placeholder", ["{a}"], ["{b}"]),
        ("{n} files", "{n, plural, other {Dateien}}", "placeholder", ["{n}"], []),
        (FILES, FILES[:-1], "placeholder", [], ["{n, plural, one {"]),
        (FILES, FILES.replace("#", ""), "placeholder", ["#"], []),
        (FILES + DIRS, FILES + DIRS.replace("#", ""), "placeholder", ["#"], []),
        (FILES + DIRS, FILES.replace("#", "") + DIRS, "placeholder", ["#"], []),
        (FILES, FILES.replace("plural", "Plural"), "placeholder", ["{n, plural, one {"], []),
        (
            "{g, select, male {He} other {It}}",
            "{g, select, Mann {Er} other {Es}}",
            "placeholder",
            [],
            ["{g, select, Mann {"],
        ),
        ("%d files", "Dateien", "placeholder", ["%d"], []),
        ("%s has %d", "%2$s hat %1$d", "placeholder", ["%s", "%d"], ["%2$s", "%1$d"]),
        ("%s met %s", "%1$s traf %1$s", "placeholder", ["%s"], []),
        ("%1$s has %2$d", "%d hat %s", "placeholder", ["%1$s", "%2$d"], ["%d", "%s"]),
        ("Hello ${name}", "Hallo {name}", "placeholder", ["${name}"], ["{name}"]),
        ("Read $t(terms)", "Lies $t(agb)", "placeholder", ["$t(terms)"], ["$t(agb)"]),
        ("Delete %n files?", "Dateien löschen?", "placeholder", ["%n"], []),
        (
            "{n, plural, one {{who} has # cat} other {{who} has # cats}}",
            "{n, plural, one {{who} hat # Katze} other {hat # Katzen}}",
            "placeholder",
            ["{who}"],
            [],
        ),
        (FILES, "{n, plural, one {# Datei} other {Dateien}}", "placeholder", ["#"], []),
        (
            '<bpt id="1"/>Go<ept id="1"/>',
            '<ept id="1"/>Los<bpt id="1"/>',
            "placeholder",
            [],
            ['<ept id="1"/>'],
        ),
        (
            "Open www.a.org/{id}/edit",
            "Öffne www.a.org/{id}/neu",
            "url",
            ["www.a.org/", "/edit"],
            ["www.a.org/", "/neu"],
        ),
        ("Hi %{a}, %{b}% done", "Hi {a}, %{b}% fertig", "placeholder", ["%{a}"], ["{a}"]),
        ("Hi ${a}, pay in USD", "Hi {a}, zahle in USD", "placeholder", ["${a}"], ["{a}"]),
        ("{d,date,short}", "{d,date,kurz}", "placeholder", ["{d,date,short}"], ["{d,date,kurz}"]),
        ("{0:dd/MM/yy}", "{0:jj/MM/aa}", "placeholder", ["{0:dd/MM/yy}"], ["{0:jj/MM/aa}"]),
        ('$t(a, {"n": {{n}} }) left', "$t(a) übrig", "placeholder", ["{{n}}"], []),
        ("{0} 删除了 {1}", "{0} {1}", "empty", ["{0} 删除了 {1}"], []),
        ("{n} files", "{n}", "empty", ["{n} files"], []),
        ("Hello", " \n", "empty", ["Hello"], []),
        ("<b>Hi</b>", "<b></b>", "empty", ["<b>Hi</b>"], []),
        ("It cost $5 million.", "Es kostete 5 Dollar.", "number", ["5 million"], []),
        ("38 de persoane", "38 million people", "number", [], ["38 million"]),
        ("६० हजार श्लोक", "60 verses", "number", ["६० हजार"], []),
        ("See a.com/help", "Siehe a.com/hilfe", "url", ["a.com/help"], ["a.com/hilfe"]),
        ("2-3 million users", "100万至300万用户", "number", ["2"], ["100万"]),
        (
            "At https://a.org?a[]=1",
            "Bei https://a.org?a[]=2",
            "url",
            ["https://a.org?a[]=1"],
            ["https://a.org?a[]=2"],
        ),
    ],
)
def test_faults_are_major(source, translation, kind, lost, added):
    expected = [[(text, kind, "major") for text in side] for side in (lost, added)]
    assert spans(source, translation) == expected


LANGUAGES = "ar bn cs de es fi fr he hi hr hu id it ja ko lt ru th tr vi zh"


@pytest.mark.parametrize("language", LANGUAGES.split())
@pytest.mark.parametrize("number", [2e3, 1.5e6, 25e7, 5e9, 3e12])
def test_scale_words_agree_with_english_and_not_with_the_next_scale(language, number):
    def compact(value, language):
        return MessageFormat("{n,number,::compact-long @@#}", language).format({"n": value})

    translation = compact(number, language)
    assert spans(compact(number, "en"), translation) == [[], []]
    if number < 1e12:
        assert all(spans(compact(number * 1000, "en"), translation))


def test_a_short_number_that_may_be_in_words_is_minor():
    assert spans("3 cats", "paka watatu") == [[("3", "number", "minor")], []]
    assert spans("3 pills", "¾ Pille") == [[("3", "number", "minor")], []]
    assert spans("2 rooms, 50 m²", "Raum, 50 m²") == [[("2", "number", "minor")], []]
    assert spans("1.5 hours", "anderthalb Stunden") == [[("1.5", "number", "minor")], []]
    assert spans("3 cats", "paka tatu", target_lang="sw") == [[], []]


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


@pytest.mark.parametrize(
    "language", ["fi", "fi_FI.UTF-8", "Finnish", "finnish (Finland)", "fi (Suomi)"]
)
def test_number_words_are_in_the_language_however_it_is_named(language):
    assert spans("8 cats", "kahdeksan kissaa", target_lang=language) == [[], []]


def test_a_lost_sign_is_found():
    assert spans("It is -5 °C", "Es sind 5 °C")[0] == [("5", "number", "minor")]
    assert spans("Balance: -$50", "Saldo: 50 $")[0] == [("50", "number", "minor")]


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
        "a.com.",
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
    ],
)
def test_time_grows_in_step_with_length(piece):
    repeats = MAX_CHARACTERS // len(piece)
    assert_linear(lambda text: (spans(text, text), spans(text, "other")), piece, repeats)


def test_time_grows_in_step_with_an_address():
    assert_linear(lambda text: spans(f"www.{text}.x", "other"), "a-", MAX_CHARACTERS // 2)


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


def test_an_address_goes_on_past_an_escaped_ampersand():
    address = r"https://example.org/?a=1\u0026tab="
    assert spans(f"See {address}bills", f"Siehe {address}Rechnung")[1][0][1] == "url"
