"""The service, through `bentoml serve` and a built bento."""

import asyncio
import http.client
import json
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from conftest import ROOT
from fastapi import HTTPException
from pydantic import ValidationError
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from servers import environment, serving
from test_review_page import MARKUP, browser  # noqa: F401

from bentos.batching import Batcher
from bentos.settings import Limits, Settings
from qelens.model.manifest import WEIGHTS_FILE
from qelens.records import Segment
from qelens.stages.package import build_bento

JSON = {"Content-Type": "application/json"}
KEY = "a-key"
SECRET = "confidential"
PAIR = {"source": f"{SECRET} 12", "translation": f"{SECRET} 21"}


@pytest.fixture(scope="module")
def server(model_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    with serving(folder, ROOT, QELENS_MODEL=model_folder, QELENS_API_KEY=KEY) as (url, process):
        yield url, process, folder / "bentoml.log"


@pytest.fixture
def client(server):
    headers = {"Authorization": f"Bearer {KEY}"}
    with httpx.Client(base_url=server[0], headers=headers, timeout=60) as client:
        yield client


def test_the_answer_is_the_librarys(client, highlighter):
    segments = [PAIR, {"id": 7, "source": "", "translation": "x"}, PAIR | {"source": "\ud800"}]
    expected = [Segment(**PAIR), Segment("", "x", "7"), Segment("\ud800", PAIR["translation"])]
    segments.append(PAIR | {"translation": None})
    expected.append(Segment(PAIR["source"], None))
    for method in (None, "attention"):
        body = json.dumps({"segments": segments, "method": method})
        answer = client.post("/highlight", content=body, headers=JSON)
        assert answer.json()["results"] == highlighter.highlight_segments(expected, method=method)


def test_languages_may_have_the_names_that_they_have_in_files(client, highlighter):
    segment = PAIR | {"sourceLanguage": "zu", "tgt_lang": "xx", "target_lang": "yo", "note": 1}
    answer = client.post("/highlight", json={"segments": [segment]})
    expected = Segment(**PAIR, source_lang="zu", target_lang="yo")
    assert answer.json()["results"] == highlighter.highlight_segments([expected])
    assert len(answer.json()["results"][0]["warnings"]) == 2


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (f'{{"segments": [{SECRET}', 422, "JSON"),
        ("[" * 100_000, 400, "parsing"),
        (json.dumps({"segments": [{"source": SECRET}]}), 422, "segments.0.translation"),
        (json.dumps({"segments": [PAIR], "methd": "lime"}), 422, "methd"),
        (json.dumps({"segments": [PAIR], "\ud800": 1}), 422, ""),
        (json.dumps({"segments": [PAIR], "method": SECRET}), 422, "word_head"),
        (json.dumps({"segments": [PAIR] * 1001}), 422, "1000"),
        (json.dumps({"segments": [PAIR] * 30, "method": "lime"}), 413, "1,250 characters"),
        (SECRET * 200_000, 413, "2,000,000 bytes"),
    ],
    ids=range(9),
)
def test_bad_requests_are_refused_and_not_logged(client, server, body, status, message):
    answer = client.post("/highlight", content=body, headers=JSON)
    assert answer.status_code == status
    assert message in answer.json()["error"]
    assert client.get(f"/{SECRET}").status_code == 404
    assert SECRET not in answer.text + server[2].read_text() + client.get("/metrics").text


def test_a_body_of_unstated_length_is_limited_too(client):
    chunks = (b" " * 100_000 for _ in range(21))
    assert client.post("/highlight", content=chunks, headers=JSON).status_code == 413


def test_only_the_page_and_the_probes_are_open_and_only_on_loopback(server):
    url, process, _ = server
    for path in ("/", "/page.js", "/livez", "/readyz", "/metrics", "/openapi.json", "/docs.json"):
        assert httpx.get(url + path).status_code == 200, path
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xff"}):
        for path in ("/highlight", "/review", "/model"):
            assert httpx.post(url + path, headers=headers).status_code == 401
    sockets = psutil.Process(process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_damaged_weights_stop_the_server_before_any_worker(model_folder, tmp_path):
    weights = shutil.copytree(model_folder, tmp_path / "model") / WEIGHTS_FILE
    weights.write_bytes(weights.read_bytes()[:-9])
    with (
        pytest.raises(AssertionError, match="Could not read"),  # it ended, and this is its log
        serving(tmp_path, ROOT, QELENS_MODEL=weights.parent),
    ):
        pass
    assert (tmp_path / "bentoml.log").read_text().count("QelensError: Could not read") == 1


def test_an_empty_key_does_not_open_the_service(monkeypatch):
    monkeypatch.setenv("QELENS_API_KEY", "")
    with pytest.raises(ValidationError, match="api_key"):
        Settings()


def test_callers_at_once_each_get_their_own_answer(client):
    def ask(caller):
        segments = [{"source": f"{caller} {n}", "translation": "x"} for n in range(3)]
        results = client.post("/highlight", json={"segments": segments}).json()["results"]
        return [(result["id"], result["source"]) for result in results]

    with ThreadPoolExecutor(16) as callers:
        for caller, answer in enumerate(callers.map(ask, range(48))):
            assert answer == [(str(n + 1), f"{caller} {n}") for n in range(3)]
    assert "qelens_batch_segments_count" in client.get("/metrics").text


def test_a_file_comes_back_as_a_page_or_an_annotated_copy(client):
    def upload(content, **query):
        return client.post("/review", content=content, params={"name": "a.csv"} | query)

    table = "source,translation\n12 hours,21 Stunden\n"
    assert "a.csv" in upload(table).text
    assert upload(table, output="annotated").text.startswith("source,translation,")
    assert upload(table, name="../a.csv").status_code == 422
    assert "a.xlf" in upload(table, name="a.xlf").json()["error"]
    assert "Qelens-Notices" not in upload(table, encoding="Windows 1252").raise_for_status().headers
    assert "took de as the source" in upload("de,en\nJa,Yes\n").headers["Qelens-Notices"]
    assert upload("de,en\nJa,Yes\n").headers["Qelens-Notices"].endswith("see source_lang")
    overruled = upload("src,mt,target_lang\nJa,Oui,fr\n", target_lang="de")
    assert overruled.headers["Qelens-Notices"] == "its own fr goes before target_lang de"
    assert upload(table, source_colum="source").status_code == 422
    assert upload(table, sheet=["a", "b"]).json()["error"] == "Give sheet once."
    assert "id_column is 'nope'" in upload(table, id_column="nope").json()["error"]
    headless = "12 hours,21 Stunden\n"
    assert "with source_column and" in upload(headless).json()["error"]
    assert "or use no_header" in upload(headless).json()["error"]
    assert "Stunden" in upload(headless, name="a.txt", input_format="csv", no_header=True).text
    in_a_form = client.post("/review", files={"file": table}, params={"name": "a.csv"})
    assert "not in a form" in in_a_form.json()["error"]
    rows = "".join(f"{number} hours,x\n" for number in range(200))
    assert upload(table + rows, method="lime").status_code == 413


class Held:
    """A real highlighter that notes its batches, waits to be let go, and fails on SECRET."""

    def __init__(self, highlighter):
        self.real, self.manifest, self.batches = highlighter, highlighter.manifest, []
        self.go = threading.Event()

    def highlight_segments(self, segments, **options):
        self.batches.append([segment.source for segment in segments])
        self.go.wait(30)
        if SECRET in self.batches[-1]:
            raise ValueError(self.batches[-1])
        return self.real.highlight_segments(segments, **options)


def through_batcher(highlighter, requests, **limits):
    """Each request's sources or status, and the batches. The first arrives before the rest."""
    held = Held(highlighter)
    batcher = Batcher(held, Limits(**limits))

    async def ask(sources):
        try:
            results = await batcher.highlight([Segment(s, "x") for s in sources], "word_head")
        except HTTPException as error:
            return error.status_code
        return [result["source"] for result in results]

    async def ask_all():
        tasks = []
        for sources in requests:
            tasks.append(asyncio.create_task(ask(sources)))
            await asyncio.sleep(0.01)
        held.go.set()
        return await asyncio.gather(*tasks)

    return asyncio.run(ask_all()), held.batches


def test_waiting_requests_share_a_batch_and_a_failure_is_one_callers_alone(highlighter, caplog):
    answers, batches = through_batcher(highlighter, [["a"], ["b"], [SECRET], ["c", "d"]])
    assert batches[:2] == [["a"], ["b", SECRET, "c", "d"]]
    assert answers == [["a"], ["b"], 500, ["c", "d"]]
    assert "ValueError" in caplog.text and SECRET not in caplog.text


def test_a_long_request_takes_turns_and_a_full_queue_says_busy(highlighter):
    requests = [list("abcd"), ["e"], ["f"]]
    answers, batches = through_batcher(highlighter, requests, batch_work=50, max_queued_work=120)
    assert answers == [list("abcd"), ["e"], 503]
    assert batches == [["a", "b"], ["e"], ["c", "d"]]


def test_the_page_works_by_keyboard_and_keeps_markup_as_text(server, browser, tmp_path):  # noqa: F811
    def texts(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return browser.execute_script(script, selector)

    def press(*keys, then=lambda: True):
        ActionChains(browser).send_keys(*keys).perform()
        WebDriverWait(browser, 30).until(lambda _: then())

    def paste(source):
        script = "source.value = arguments[0]; translation.value = ''; source.focus()"
        browser.execute_script(script, source)

    browser.set_window_size(1000, 1100)
    browser.get(server[0])
    press(then=lambda: texts("#problem") == ["This service needs an API key."])
    press(KEY, Keys.ENTER, then=lambda: browser.switch_to.active_element.tag_name == "textarea")
    submit = *[Keys.TAB] * 4, Keys.ENTER
    press(MARKUP, Keys.TAB, MARKUP, *submit, then=lambda: texts(".translation"))
    assert texts(".source, .translation") == [MARKUP, MARKUP]
    assert not texts("#results img, #results script") and browser.title == "qelens"

    paste('😀 12 hours\t😀 21 Stunden\n\n"two\nlines"\t"iPhone אינו מחובר."\n')
    press(Keys.TAB, *submit, then=lambda: len(texts(".translation")) == 2)
    assert texts(".source") == ["😀 12 hours", "two\nlines"]
    assert "21" in texts(".translation mark") and "12" in texts(".source mark")
    assert "21" in texts(".remarks")[0] and "%" in texts(".risks dd")[0]
    hebrew = browser.find_elements("css selector", ".translation")[1]
    assert hebrew.value_of_css_property("direction") == "rtl"
    browser.save_screenshot(tmp_path / "page.png")

    press(Keys.TAB, Keys.TAB, Keys.HOME)
    assert "95%" in texts("#threshold")[0] and "21" in texts(".translation mark")
    fewest = len("".join(texts("#results mark")))
    press(Keys.END)
    assert len("".join(texts("#results mark"))) > fewest

    paste("Yes\nNo\n")
    press(Keys.TAB, "Ja\n\n", *submit, then=lambda: texts(".translation") == ["Ja", ""])

    paste("Save\nDelete\nCancel\n")
    press(Keys.TAB, "Speichern\nAbbrechen\n", *submit, then=lambda: "has 2" in texts("#problem")[0])

    paste('"Your order\nhas been shipped."\nYes\n')
    french = "Votre commande a été expédiée.\nOui"
    press(Keys.TAB, french, Keys.TAB, Keys.TAB, "de", *submit[2:], then=lambda: texts(".source"))
    assert texts(".source") == ["Your order\nhas been shipped.", "Yes"]
    assert "(language)" in texts(".remarks")[0]

    paste("one column")
    press(Keys.TAB, *submit, then=lambda: "two columns" in texts("#problem")[0])

    (file := tmp_path / "a.csv").write_text("en,de\n12 hours,21 Stunden\n")
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    press(Keys.TAB, Keys.ENTER)
    browser.find_element("id", "file").send_keys(str(file))
    browser.find_element("css selector", "[value=annotated]").send_keys(Keys.ENTER)
    press(then=lambda: "took en as the source" in texts("#status")[0])
    press(then=(tmp_path / "a.qelens.csv").exists)

    loaded = browser.execute_script(
        "return performance.getEntriesByType('resource').map(r=>r.name)"
    )
    assert loaded and all(url.startswith(server[0]) for url in loaded)


@pytest.mark.slow
def test_the_api_keeps_to_its_schema(server, tmp_path):
    command = ["schemathesis", "run", f"{server[0]}/openapi.json", "--seed=0", "--max-examples=40"]
    command += [f"--header=Authorization: Bearer {KEY}", "--phases=coverage,fuzzing"]
    # A schema cannot say which methods a model has, or which bytes are a file.
    command += ["--checks=all", "--exclude-checks=positive_data_acceptance"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_bento_serves_elsewhere_and_finishes_its_requests_on_sigterm(
    model_folder, highlighter, tmp_path, monkeypatch
):
    monkeypatch.chdir(ROOT)
    tag = build_bento(model_folder, "tiny", tmp_path / "tiny.tar")
    home = {"BENTOML_HOME": tmp_path / "bentoml", "BENTOML_DO_NOT_TRACK": "true"}
    subprocess.run(["bentoml", "import", tmp_path / "tiny.tar"], env=environment(home), check=True)
    code = tmp_path / "bentoml" / "bentos" / tag.replace(":", "/") / "src"
    assert (code / "qelens" / "records.py").exists() and not list(code.glob("qelens/shipped*"))

    # With this set, BentoML logs what it would send, and sends nothing.
    with serving(tmp_path, tmp_path, tag, __BENTOML_DEBUG_USAGE="true") as (url, process):
        assert httpx.get(f"{url}/model").json()["signature"] == highlighter.signature()
        body = json.dumps({"segments": [PAIR]}).encode()
        connection = http.client.HTTPConnection(url.removeprefix("http://"))
        connection.request("POST", "/highlight", body[:9], JSON | {"Content-Length": len(body)})
        httpx.get(f"{url}/livez")
        process.terminate()
        time.sleep(1)
        connection.send(body[9:])
        assert json.load(connection.getresponse())["results"] == highlighter.highlight(
            *PAIR.values()
        )
        assert process.wait(60) == 0
    assert "Tracking Payload" not in (tmp_path / "bentoml.log").read_text()
