import shutil

import pytest
from sample_files import pairs, save, score_by_rules, write

from qelens.errors import QelensError
from qelens.formats import open_document
from qelens.reports.review import review_file, write_page

MARKUP = "</script><!--<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for argument in ("--headless", "--no-sandbox", "--disable-background-networking"):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


def test_review_file_writes_a_copy_but_never_over_its_input(tmp_path):
    path = write(tmp_path, "po", [("12", "21")])
    review_file(str(path), score_by_rules, f"{tmp_path}/out.po", annotated=True)
    assert pairs(tmp_path / "out.po") == [("12", "21")]
    with pytest.raises(QelensError, match="never overwritten"):
        review_file(path, score_by_rules, path)


@pytest.fixture
def texts(browser):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return lambda selector: browser.execute_script(script, selector)


@pytest.fixture
def show(browser, tmp_path):
    def open_page(rows, score=score_by_rules):
        review_file(write(tmp_path, "jsonl", rows), score, page := tmp_path / "page.html")
        browser.get(page.as_uri())

    return open_page


def test_the_page_sorts_filters_and_keeps_markup_as_text(browser, texts, tmp_path):
    rows = [("Yes", "Ja")] * 250 + [
        (MARKUP, MARKUP),
        ("😀 12 hours", "😀 21 Stunden"),
        ("Open", ""),
    ]
    review_file(write(tmp_path, "po", rows), score_by_rules, page := tmp_path / "page.html")
    browser.get(page.as_uri())
    assert texts("#summary td") == ["sample.po", "253", "89.8", "1", "0", "251", "1", "0"]
    assert texts("#segments tbody tr:first-child mark") == ["12", "21"]
    assert len(texts("#segments tbody tr")) == 100
    browser.execute_script("document.querySelector('#more').click()")
    assert len(texts("#segments tbody tr")) == 200

    browser.find_element("id", "search").send_keys("ONERROR")
    assert texts("#segments .text") == [MARKUP, MARKUP]
    assert (browser.title, texts("img")) == ("qelens review", [])
    browser.find_element("css selector", "option[value=major]").click()
    assert texts("#count") == ["0 of 253 segments"]


def test_a_printout_has_every_row(browser, texts, show):
    show([(f"{n} hours", f"{n} Stunden") for n in range(350)])
    browser.print_page()
    assert len(texts("#segments tbody tr")) == 350


def test_the_list_follows_its_filters_from_the_top_and_after_going_back(browser, texts, show):
    show([("Yes", "Ja")] * 200 + [("12 hours", "21 Stunden"), ("Open", "")])
    browser.execute_script("scrollTo(0, 3000)")
    browser.find_element("css selector", "option[value=file]").click()
    assert browser.execute_script("return scrollY") == 0
    browser.find_element("css selector", "option[value=major]").click()
    assert texts("#count") == ["2 of 202 segments"]
    browser.get("about:blank")
    browser.back()
    assert texts("#count") == ["2 of 202 segments"]


def test_search_passes_over_what_a_keyboard_lacks(browser, texts, show):
    typed = {"l'image": "l’image", "جدا": "جدًا", "istanbul": "İstanbul", "ΟΔΟΣ": "οδοστρωμα"}
    show([("Text", shown) for shown in typed.values()])
    for keys, shown in typed.items():
        browser.find_element("id", "search").clear()
        browser.find_element("id", "search").send_keys(keys)
        assert texts("#segments .text") == ["Text", shown]


def test_search_keeps_the_marks_that_make_another_word(browser, texts, show):
    words = ["ดี", "ดู", "कुल", "कल", "バス", "パス", "가", "강"]
    show([("Text", word) for word in words])
    for word in words:
        browser.execute_script("search.value = arguments[0]; applyFilters()", word)
        assert texts("#segments .text") == ["Text", word]


def test_a_tag_or_a_name_does_not_set_the_direction(browser, highlighter, tmp_path):
    rows = [
        ("Switch to العربية", "<b>افتح</b> Microsoft Visual Studio Code", None),
        ("He said السلام عليكم and left.", "iPhone אינו מחובר.", None),
        ("Hello", "Microsoft Visual Studio Code متاح", "ar"),
    ]
    table = "source,translation,target_lang\n" + "".join(f"{a},{b},{c or ''}\n" for a, b, c in rows)
    page = tmp_path / "page.html"
    review_file(save(tmp_path, "a.csv", table), highlighter.highlight_segments, page)
    browser.get(page.as_uri())
    sides = browser.find_elements("css selector", ".text")
    assert [side.value_of_css_property("direction") for side in sides] == ["ltr", "rtl"] * 3


def test_files_of_one_name_are_told_apart(browser, texts, tmp_path):
    (unit,) = open_document(write(tmp_path, "jsonl", [("Yes", "Ja")])).units()
    scored = [(unit, *score_by_rules([unit.segment]))]
    with (path := tmp_path / "page.html").open("wb") as page:
        write_page([("app/de/a.po", scored), ("app/fr/a.po", scored)], page)
    browser.get(path.as_uri())
    assert texts("small[title]") == ["de/a.po:1", "fr/a.po:1"]
