import pytest
from rule_findings import major, spans


@pytest.mark.parametrize(
    ("source", "translation", "lost", "added"),
    [
        ("Take 5 mg daily.", "Nehmen Sie täglich 5 g ein.", "mg", "g"),
        ("Save 20% today", "Sparen Sie heute 20 €", "%", "€"),
        ("£19.99", "19,99 $", "£", "$"),
        ("$2 million", "2 Millionen Euro", "$", "Euro"),
        ("a 30-day trial", "30 Monate testen", "day", "Monate"),
        ("10 MB of 5 GB", "10 ГБ из 5 ГБ", "MB", "ГБ"),
        ("88 miles away", "在88米之外", "miles", "米"),
        ("5 kilograms", "5グラムです", "kilograms", "グラム"),
        ("at 20 °C", "bei 20 °F", "°C", "°F"),
        ("5 mg", "5&nbsp;g", "mg", "g"),
        ("5 mg", "5  克", "mg", "克"),
    ],
)
def test_a_changed_unit_is_major(source, translation, lost, added):
    assert spans(source, translation) == major("unit", [lost], [added])
    assert spans(translation, source) == major("unit", [added], [lost])


@pytest.mark.parametrize(
    ("source", "translation", "kind", "lost", "added"),
    [
        ("Closed on Mondays.", "Am Freitag geschlossen.", "weekday", "Mondays", "Freitag"),
        ("See you on Tuesday", "До встречи в пятницу", "weekday", "Tuesday", "пятницу"),
        ("Monday to Friday", "周一至周六", "weekday", "Friday", "周六"),
        ("on Sunday", "月曜日に", "weekday", "Sunday", "月曜"),
        ("Ends March 5, 2024", "Endet am 5. Mai 2024", "number", "March", "Mai"),
        ("Ends March 15", "5月15日まで", "number", "March", "5"),
        ("İstanbul in June", "İstanbul im Juli", "number", "June", "Juli"),
        ("within thirty days", "innerhalb von 14 Tagen", "number", "thirty", "14"),
    ],
)
def test_one_of_a_fixed_set_for_another_is_major(source, translation, kind, lost, added):
    assert spans(source, translation) == major(kind, [lost], [added])
    assert spans(translation, source) == major(kind, [added], [lost])


def test_number_words_are_compared_in_a_given_language():
    assert spans("three days", "fünf Tage", target_lang="de") == major(
        "number", ["three"], ["fünf"]
    )
    assert spans("three days", "fünf Tage") == [[], []]


def test_number_words_are_major_only_before_the_same_unit():
    assert spans("three cats", "fünf Katzen", target_lang="de")[1] == [("fünf", "number", "minor")]
    assert spans("two weeks", "14 Tage", target_lang="de") == [[], [("14", "number", "minor")]]


@pytest.mark.parametrize(
    ("source", "translation", "language"),
    [
        ("5 kg in 5 days", "in 5 Tagen 5 Kilo", "de"),
        ("from 5 kg to 10 kg", "de 5 a 10 kg", "es"),
        ("100 GB for 5 pounds", "100 Go pour 5 £", "fr"),
        ("wait 1s", "等 1 秒", "zh"),
        ("10 years", "10周年", "zh"),
        ("$5 for 6 m", "6米で5米ドル", "ja"),
        ("5 € 6 kg", "5 Euro für 6 kg", "de"),
        ("in 2019 it cost 50 euros", "в 2019 г. он стоил 50 евро", "ru"),
        ("You may go in June", "Sie dürfen im Juni gehen", "de"),
        ("Tuesday", "سه\u200cشنبه", "fa"),
        ("Sunday", "یک شنبه", "fa"),
        ("back in two weeks", "de retour dans quinze jours", "fr"),
        ("In two weeks", "Két hét múlva", "hu"),
        ("18 years old", "年满18周岁", "zh"),
        ("5 mg and 16 GB", "5 มิลลิกรัม และ 16 กิกะไบต์", "th"),
        ("the 2024 second quarter", "2024年第二季度", "zh"),
        ("Mon–Fri and Saturday", "Montag bis Freitag und Sa", "de"),
        ("Mon to Friday", "De segunda-feira a sexta", "pt"),
        ("Once a week, on Sunday", "每周一次，星期天", "zh"),
        ("20% daily discount", "%20 gün indirimi", "tr"),
        ("Market day is Wednesday", "Pazar çarşambaları kurulur", "tr"),
        ("on Saturday", "Cumartesi günü", "tr"),
        ("Monday and Friday", "segunda e sexta-feira", "pt"),
        ("twenty-one days or two weeks", "vingt et un jours ou deux semaines", "fr"),
        ("two hundred and thirty-five", "doscientos treinta y cinco", "es"),
        ("It has three values", "Ten tres valores", "gl"),
        ("These two", "Ten a ty dva", "cs"),
    ],
)
def test_right_translations_have_no_finding(source, translation, language):
    for own in (language, None):
        assert spans(source, translation, target_lang=own) == [[], []]
        assert spans(translation, source, source_lang=own) == [[], []]
