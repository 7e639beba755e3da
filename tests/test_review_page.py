import shutil

import pytest
from sample_files import pairs, score_by_rules, write

from qelens.errors import QelensError
from qelens.reports.review import review_file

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


def test_the_page_sorts_filters_and_keeps_markup_as_text(browser, tmp_path):
    def texts(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return browser.execute_script(script, selector)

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
