import pytest
from icu4py.messageformat import MessageFormat
from rule_findings import major, spans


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
        ("25% off", "全场7.5折"),
        ("30% off", "3割引"),
        ("3 interrupts", "3割り込み"),
        ("Offer ends March 15", "Angebot endet am 15.3."),
        ("two hundred and fifty dollars", "250 Dollar"),
        ("a hundred and eighty days", "180 Tage"),
        ("150 people", "Hundertfünfzig Leute"),
        ("Available 24/7", "24時間365日対応"),
        ("Open from 9 to 5.", "Ouvert de 9 heures à 17 heures."),
        ("FY24 results", "Ergebnisse 2024"),
        ("2.5 hours", "2時間半"),
        ("€19.99", "19€99"),
        ("€12.50", "12 Euro 50"),
        ("in 2019", "二〇一九年"),
        ("10,000 users", "10&nbsp;000 utilisateurs"),
        ("5 million for 12,500", r"5&#8239;millions pour 12\u00a0500"),
        ("5 cats", "f&uuml;nf Katzen"),
        ("the 19th century", "le XIXe siècle"),
        ("+1 (555) 123-4567", "+1 555 123 45 67"),
        ("up 5%", "5%'lik artış"),
        ("2.5 billion", "2,5 mil milhões"),
        ("2 trillion", "2 लाख करोड़"),
        ("5 thousand kilowatts", "5000千瓦"),
        ("the .7z file", "die 7z-Datei"),
        ("18–24 Uhr", "6 pm–12 midnight"),
        ("1=yes, -1=default", "1=是，-1=默认"),
        ("1.5 million", "150  万"),
        ("Article 3, paragraph 2", "제3조 2항"),
        ("1.2 trillion won", "1조 2000억 원"),
        ("Choose 1, 2 or 3", "请选择１，２或３"),
        ("150 million users", "사용자 1억 5000만 명"),
        ("25,000 won", "2만 5천 원"),
        ("1,500 yen or 2.5", "１，５００円か２．５"),
        ("in 2020, 300 people", "2020，300人"),
        ("Discount: -$5.00", "Remise : -5,00 $"),
        ("Up to 50% off", "Jusqu'à -50 %"),
        ("Up to 50% off", "Bis zu 50 % Rabatt"),
        ("2-3 million users", "200万至300万用户"),
        ("$2 to $3 billion", "entre 2000 y 3000 millones de dólares"),
        ("20,000-30,000 yen", "2～3万円"),
        ("15,000 to 20,000", "1万5000到2万"),
        ("from 4.8 million to 2.2 million", "4,8 miljonilt 2,2 miljonile"),
        ("$5 billion", "$5B"),
        ("500 miljoner kronor", "MSEK 500"),
        ("48 millions de pixels", "48-megapixel"),
        ("In 2020 millions left", "2020 gingen sehr viele"),
        ("It has 12 billionaires", "Dort leben 12 Superreiche"),
        ("5 triệu chứng", "5 symptoms"),
        ("2 million users in 2 years", "2年内获得两百万用户"),
        ("in 5 min", "in 5 Minuten"),
        ("2 millennia", "2 Jahrtausende"),
        ("5 billion euros", "5 Mds€"),
        ("$493 million", "$४९३ मिलियन"),
        ("5 million", "5.000.000"),
        ("Sales: 5 million", "Umsatz in Millionen: 5"),
    ],
)
def test_right_translations_have_no_finding(source, translation):
    assert spans(source, translation) == spans(translation, source) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "lost", "added"),
    [
        ("12 hours", "21 Stunden", ["12"], ["21"]),
        ("in 2 hours", "14時間で", ["2"], ["14"]),
        ("in 2 hours", "за 14 часов", ["2"], ["14"]),
        ("up to 6h", "hasta 18 horas", ["6"], ["18"]),
        ("8% off", "全场8折", ["8"], ["8"]),
        ("20% off", "打2折", ["20"], ["2"]),
        ("Price: $10.10", "Preis: 10 $", ["10.10"], ["10"]),
        ("&quot;10,000&quot;", "&laquo;20&nbsp;000&raquo;", ["10,000"], ["20&nbsp;000"]),
        ("1.5 mg", "15 mg", ["1.5"], ["15"]),
        ("1.5 mg", "5,1 mg", ["1.5"], ["5,1"]),
        ("Stop. 0.5 mg", "Halt. 5 mg", ["0.5"], ["5"]),
        (".5 mg", "5 mg", [".5"], ["5"]),
        ("1.5 million", "1,5 Milliarden", ["1.5 million"], ["1,5 Milliarden"]),
        ("५० लाख", "50 million", ["५० लाख"], ["50 million"]),
        ("1.50 million", "1.50 billion", ["1.50 million"], ["1.50 billion"]),
        ("5 Mio.", "5 billion", ["5 Mio"], ["5 billion"]),
        ("5万人", "5 milliót ad", ["5万"], ["5 milliót"]),
        ("150万", "150 million", ["150万"], ["150 million"]),
        ("3 billion", "3 Billionen", ["3 billion"], ["3 Billionen"]),
        ("3 billion", "3 billones", ["3 billion"], ["3 billones"]),
        ("1 500 000,50", "1 500 000,60", ["1 500 000,50"], ["1 500 000,60"]),
        ("at 9 pm", "at 9 am", ["9"], ["9"]),
        ("at 3:30 am", "um 15:30 Uhr", ["3"], ["15"]),
        ("within 24h", "binnen 12h", ["24"], ["12"]),
        ("the 1990s", "die 1980er", ["1990"], ["1980"]),
        ("1/4 l", "0,5 l", ["1", "4"], ["0,5"]),
        ("555 123-4567", "555 123 45 76", ["4567"], ["45", "76"]),
        ("1,000 m", "1 m", ["1,000"], ["1"]),
        ("10.20 €", "20,10 €", ["10.20"], ["20,10"]),
        ("version 1.2.3", "Version 1.3.2", ["1.2.3"], ["1.3.2"]),
        ("सन् २०१५", "in 2016", ["२०१५"], ["2016"]),
        ("born in 1987", "geboren", ["1987"], []),
        ("2024-1-12", "2024-11-2", ["1", "12"], ["11", "2"]),
        ("2-3 million users", "100万至300万用户", ["2"], ["100万"]),
    ],
)
def test_faults_are_major(source, translation, lost, added):
    assert spans(source, translation) == major("number", lost, added)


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
    "language", ["fi", "fi_FI.UTF-8", "Finnish", "finnish (Finland)", "fi (Suomi)"]
)
def test_number_words_are_in_the_language_however_it_is_named(language):
    assert spans("8 cats", "kahdeksan kissaa", target_lang=language) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "language", "found"),
    [
        ("It cost $5 million.", "Es kostete 5 Dollar.", "de", [("5 million", "number", "major")]),
        ("It cost $5 million.", "Es kostete 5 Dollar.", None, [("5 million", "number", "minor")]),
        ("६० हजार श्लोक", "60 verses", "en", [("६० हजार", "number", "major")]),
        ("500万人", "500 people", "en", [("500万", "number", "major")]),
        ("5 million", "5 εκατ.", "el", []),
        ("Top 10 万圣节服装", "Top 10 Halloween costumes", "en", []),
        ("步骤 3 万能遥控器", "Step 3: the universal remote", "en", []),
        ("3万能量", "30,000 energy", "en", []),
    ],
)
def test_a_dropped_scale_word_is_as_sure_as_the_language_is_known(
    source, translation, language, found
):
    assert spans(source, translation, target_lang=language) == [found, []]
    assert spans(translation, source, source_lang=language) == [[], found]


def test_a_lost_sign_is_found():
    assert spans("It is -5 °C", "Es sind 5 °C")[0] == [("5", "number", "minor")]
    assert spans("Balance: -$50", "Saldo: 50 $")[0] == [("50", "number", "minor")]
