from itertools import accumulate
from unicodedata import normalize

import pytest
from conftest import assert_linear
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from qelens.errors import QelensError
from qelens.records import Segment
from qelens.text.sentences import Starts, sentence_starts
from qelens.text.spelling import plain_piece
from qelens.text.subwords import Pair, Subwords, Vocabulary
from qelens.text.windows import joined, split_windows
from qelens.text.words import split_segment, split_words

AWKWARD = [
    "👩‍👩‍👧",
    "😀",
    "e\u0301",
    "\u0301",
    "\u00a0",
    "\u202f",
    "\u200b",
    "\r\n",
    " ",
    "猫",
    "แมว",
]
texts = st.lists(st.one_of(st.sampled_from(AWKWARD), st.text(max_size=4))).map("".join)


def word_texts(text, pretokenized=False):
    return [text[start:end] for start, end in split_words(text, pretokenized).offsets]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's 1,000.5 km.", ["It's", "1,000.5", "km", "."]),
        ("😀 cafe\u0301\u00a0au\nlait", ["😀", "cafe\u0301", "au", "lait"]),
        ("我喜欢猫。", ["我", "喜欢", "猫", "。"]),
        ("ฉันชอบแมว", ["ฉัน", "ชอบ", "แมว"]),
        ("Hello <b>{name}</b>!", ["Hello", "!"]),
    ],
)
def test_words(text, words):
    assert word_texts(text) == words


@given(texts)
def test_words_are_in_order_and_hold_no_space(text):
    edges = [edge for offsets in split_words(text).offsets for edge in offsets]
    assert edges == sorted(edges)
    assert all(word.split() == [word] for word in word_texts(text))


@given(texts)
def test_pretokenized_words_are_those_between_spaces(text):
    assert word_texts(text, pretokenized=True) == text.split()


@pytest.mark.parametrize(
    ("label", "words", "pieces"),
    [
        ("Sa_ve as", ["Sa_ve", "as"], ["Save", "as"]),
        ("E&xit {file_name}", ["E&xit"], ["Exit", "X"]),
        ("&Open…", ["&Open", "…"], ["Open", "…"]),
        ("保存(_S)", ["保存"], ["保存"]),
        ("Don’_t", ["Don’_t"], ["Don’t"]),
        ("搜索&替换", ["搜索", "&", "替换"], ["搜索", "&", "替换"]),
        ("R&D", ["R", "&", "D"], ["R", "&", "D"]),
        ("max_file_size", ["max_file_size"], ["max_file_size"]),
    ],
)
def test_the_model_does_not_read_a_menus_key(label, words, pieces):
    found = split_words(label)
    assert [label[start:end] for start, end in found.offsets] == words
    assert found.pieces == pieces


def test_raw_and_tokenised_text_reach_the_model_alike():
    tokenised = split_words("Well , it is well-known ( really ) .", pretokenized=True)
    assert tokenised.pieces == split_words("Well, it is well-known (really).").pieces


def side(lengths, first_id, doubtful=False):
    count = sum(lengths)
    subwords = Subwords(list(range(first_id, first_id + count)), list(range(count)), count)
    starts = list(accumulate(lengths[:-1]))
    return subwords, Starts(starts[::2] if doubtful else starts, starts)


def windows_of(source_lengths, target_lengths, limit=512, doubtful=False):
    (source, source_starts), (target, target_starts) = (
        side(source_lengths, 0),
        side(target_lengths, 10**6, doubtful),
    )
    pair = Pair(source, target)
    return pair, split_windows(pair, source_starts, target_starts, limit)


lengths = st.lists(st.integers(0, 300), min_size=1, max_size=30)


@given(lengths, lengths, st.sampled_from([64, 512]), st.booleans())
def test_windows_fit_the_encoder_and_cover_every_subword_once(
    source_lengths, target_lengths, limit, doubtful
):
    pair, windows = windows_of(source_lengths, target_lengths, limit, doubtful)
    assert max(len(window.pair) for window in windows) <= limit
    assert [id_ for window in windows for id_ in window.pair.source.ids] == pair.source.ids
    words = [w.first_target_word + word for w in windows for word in w.pair.target.words]
    assert words == pair.target.words


def test_a_sentence_translated_as_two_stays_in_one_window():
    _, windows = windows_of([10, 40, 25, 12], [11, 19, 22, 24, 13])
    sizes = [(len(window.pair.source.ids), len(window.pair.target.ids)) for window in windows]
    assert sizes == [(10, 11), (40, 41), (25, 24), (12, 13)]


def test_a_vocabulary_with_other_special_subwords_is_refused(tmp_path):
    pieces = {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3}
    Tokenizer(models.WordPiece(pieces)).save(str(tmp_path / "tokenizer.json"))
    with pytest.raises(QelensError, match="XLM-R's special subwords"):
        Vocabulary(tmp_path / "tokenizer.json")


@pytest.mark.parametrize(
    "sentences",
    [
        ["Es endete am 2. Oktober. ", "Sie vermuteten einen Fehler."],
        ["We flew to St. Louis . ", "It rained all day ."],
        ["It ended in 1902. ", "They suspected a fault."],
        ["He met George W. Bush and Dr. Rice in the garden. ", "Nobody knew."],
        ["Er traf in der 90. Minute ins Tor des Gegners. ", "1891 kam er nach Rom."],
        ["It costs approx. 20 euros, e.g. at Mrs. Smith's. ", "Это 5 млрд. рублей."],
        ['"Where to?" she asked. ', "A line\nthat was wrapped.\n", "- an item\n\n", "a last one"],
        ["<p><b>Nobody was hurt.</b> ", "Schools closed</p><p>", "Open\\n", "Shut<br>", "Go</p>"],
        ["დღეს კარგი ამინდია. ", "კატა ჭამს."],
        ["Step 2.\n", "Open the lid."],
        ["यह सही है. ", "वह गलत है."],
        ["I like it. ", "Thank you. ", "Goodbye."],
    ],
)
def test_sentences_end_at_a_stop_but_not_after_an_abbreviation(sentences):
    starts = list(accumulate(map(len, sentences[:-1])))
    assert sentence_starts(split_words("".join(sentences))).sure == starts


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("It opens on May 12. |We hope you come.", "Es öffnet am 12. Mai. |Wir hoffen auf Sie."),
        ("hi there, Tom. |how are you? |i am fine.", "Hallo, Tom. |Wie geht es? |Mir geht es gut."),
        ("see you on the day\n|bring some food", "Wir sehen uns dann. |Bring Essen mit."),
        ("A line of text that\nwas wrapped by a tool.", "Eine Zeile Text, die\nein Tool umbrach."),
        ("It was a goal. And so late in the game!", "Das war es, sagt J. Smith, und so spät!"),
        ("Came on the 12. and left on the 14. of May", "Kam am 12. und ging dann am 14. Mai"),
    ],
)  # fmt: skip
def test_a_doubtful_end_is_cut_only_where_the_other_side_is_sure(highlighter, source, target):
    vocabulary = highlighter.model.vocabulary
    for marked in ((source, target), (target, source)):
        sides = [split_words(text.replace("|", "")) for text in marked]
        pair = Pair(*map(vocabulary.encode, sides))
        windows = split_windows(pair, *map(vocabulary.sentence_positions, sides), 512)
        found = [(w.pair.source.word_count, w.pair.target.word_count) for w in windows]
        counts = ([len(split_words(part)) for part in text.split("|")] for text in marked)
        assert found == list(zip(*counts, strict=True))


def reading(text):
    return list(map(plain_piece, split_words(text).pieces))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("L&#39;&eacute;quipe du pr&eacute;sident", "L'équipe du président"),
        ("n\\'a pas, l''eau, \\\"oui\\\"", "n'a pas, l'eau, \"oui\""),
        ("one\\ntwo\\tThree", "one two Three"),
        ("gove\xadrn&shy;ment \u2068Ann\u2069 left", "government Ann left"),
        ("ذَهَبَ الْوَلَـــدُ", "ذهب الولد"),
        ("הַיֶּלֶד הָלַךְ", "הילד הלך"),
        ("Ма́льчик пошёл", "Мальчик пошёл"),
        (normalize("NFD", "mật khẩu 비밀번호"), "mật khẩu 비밀번호"),
        ("THE DOOR IS OPEN, {name}. CLOSE IT!", "The door is open, {name}. Close it!"),
        ("IŞIK DEĞİL", "Işık değil"),
        ("SPEICHERN", "Speichern"),
        ("Note: DO NOT OPEN THE LID when hot", "Note: do not open the lid when hot"),
    ],
)
def test_the_model_reads_the_plain_spelling(written, plain):
    assert reading(written) == split_words(plain).pieces


@pytest.mark.parametrize(
    "text", ["USA", "The US, UK, EU, UN met", "导出 HTML", r"C:\new", r"src\tests", r"\theta \nu"]
)
def test_acronyms_and_paths_are_read_as_they_are(text):
    assert "".join(reading(text)) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("source", "translation", "pieces"),
    [
        ("Hello :name", "Hallo :name", "Hallo X"),
        ("Error: name", "Erreur :nom", "Erreur : nom"),
        ("Up 5%", "%5 arttı", "% 5 arttı"),
    ],
)
def test_the_other_side_tells_a_variable_from_text(source, translation, pieces):
    assert split_segment(Segment(source, translation))[1].pieces == pieces.split()


@pytest.mark.parametrize(
    ("text", "pieces", "parts"),
    [
        ('A doc<g id="1">um</g><b>ent</b>', "A document", "A doc um ent"),
        ("<b>W</b>elcome", "Welcome", "W elcome"),
        ("<b>Home</b><b>Help</b>", "Home Help", "Home Help"),
        ("<span>new</span><span>sale</span>", "new sale", "new sale"),
        ('one<br>two<x id="1"/>three<b> four</b>', "one two three four", "one two three four"),
        ("5<b>km</b>, {n}<i>km</i>", "5 km , X km", "5 km , km"),
    ],
)
def test_a_word_that_styling_cuts_is_read_whole_and_shown_in_parts(text, pieces, parts):
    assert split_words(text).pieces == pieces.split()
    assert word_texts(text) == parts.split()


def test_a_word_takes_in_its_codes():
    assert word_texts("&Eacute;t&eacute; l\\'eau&nbsp;!") == ["&Eacute;t&eacute;", "l\\'eau", "!"]


@given(
    st.lists(st.sampled_from(["&eacute;", "&#39;", "&shy;", "\\n", *"\\'_& aA.<>\n"])).map("".join)
)
def test_offsets_and_cuts_hold_among_codes(text):
    words = split_words(text)
    edges = [edge for offsets in words.offsets for edge in offsets]
    assert edges == sorted(edges)
    assert all(word.split() == [word] for word in word_texts(text))
    assert all(0 < start < len(text) for start in sentence_starts(words).possible)


@given(lengths, lengths)
def test_windows_joined_are_the_pair_again(source_lengths, target_lengths):
    pair, windows = windows_of(source_lengths, target_lengths)
    assert joined(windows).pair == pair


@pytest.mark.parametrize(
    "piece", ["\n", " \n", "A. ", "<br>", "&eacute;", "A ", ". ", "\\n", "a<b>"]
)
def test_time_is_linear(piece):
    assert_linear(lambda text: sentence_starts(split_words(text)), piece, 6_000)


@pytest.mark.parametrize("pretokenized", [False, True])
@pytest.mark.parametrize(
    ("coded", "plain"),
    [
        ("Le pr&eacute;sident doesn &apos;t", "Le président doesn 't"),
        ("a well @-@ known actor", "a well - known actor"),
        ("&quot; Tom &amp; Jerry &quot;", '" Tom & Jerry "'),
        (r"caf\u00e9 \ud83d\ude00 wait\u2026", "café 😀 wait…"),
    ],
)
def test_the_model_reads_what_a_code_spells(coded, plain, pretokenized):
    assert split_words(coded, pretokenized).pieces == split_words(plain, pretokenized).pieces
    assert [coded[a:b] for a, b in split_words(coded, True).offsets] == coded.split()
