import pytest
from rule_findings import major, spans

from qelens.highlight.language_rule import may_be_shared_word
from qelens.records import Segment

SOURCE = "Your order has been shipped."


@pytest.mark.parametrize(
    ("translation", "right", "wrong"),
    [
        ("Votre commande a été expédiée.", "fr-CA", "de"),
        ("Ваш заказ отправлен.", "Russian", "de_DE"),
        ("ご注文の商品を発送しました。", "ja", "zh-Hans"),
        ("Din bestilling er blevet sendt afsted.", "nb", "fi"),  # Danish, which is too like it
        ("Vaša zamova ŭžo była adpraŭlenaja.", "be@latin", "ru"),
    ],
)
def test_another_language_than_the_given_one_is_major(translation, right, wrong):
    assert spans(SOURCE, translation, target_lang=wrong) == major("language", [], [translation])
    for language in (right, None, "mi"):
        assert spans(SOURCE, translation, target_lang=language) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "language"),
    [
        ('Play "the long and winding road"', 'Joue "the long and winding road"', "fr"),
        ("कोशी गण्डकी कर्णाली महाकाली बागमती", "Koshi, Gandaki, Karnali, Mahakali, Bagmati", "en"),
        ("Open {name_of_the_file}", "Öffne {name_of_the_file}", "de"),
        ("Grösse ändern", r"\u0418\u0437\u043c\u0435\u043d\u0438\u0442\u044c", "ru"),
    ],
)
def test_names_and_what_is_carried_over_have_no_language(source, translation, language):
    assert spans(source, translation, target_lang=language) == [[], []]


@pytest.mark.parametrize(
    ("source", "translation", "language", "expected"),
    [
        ("Status:", "status :", "fr", True),
        ("Status", "Status", None, True),
        ("Status", "Status", "vi", True),
        ("OK", "OK", "ru", True),
        ("Status", "Status", "ru", False),
        ("Status", "Status", "ja", False),
        ("Status", "Stand", "de", False),
        ("Save all", "Save all", "de", False),
    ],
)
def test_one_word_may_be_the_same_in_both_languages(source, translation, language, expected):
    assert may_be_shared_word(Segment(source, translation, target_lang=language)) is expected
