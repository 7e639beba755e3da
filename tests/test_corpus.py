import functools
import http.server
import json
import shutil
import tarfile
import threading

import pytest
from conftest import SHARED_DATA, needs_shared_data

from qelens.corpus import mlqe_pe, smoke
from qelens.corpus.download import MIRROR_VARIABLE, download
from qelens.corpus.tables import read_table, sample, table_path, write_table
from qelens.errors import QelensError
from qelens.evaluation.protocols import all_errors
from qelens.evaluation.stored import read_all
from qelens.evaluation.tables import word_table
from qelens.stages.baselines import untrained_baselines
from qelens.stages.fetch import fetch
from qelens.stages.settings import DataSettings
from qelens.stages.validate import validate

ARCHIVE = mlqe_pe.archive_names("ro-en", "dev")[0]


@pytest.fixture(autouse=True)
def no_mirror_from_the_environment(monkeypatch):
    monkeypatch.delenv(MIRROR_VARIABLE, raising=False)


@pytest.fixture
def mirror(tmp_path):
    """A folder, and its address on a local web server."""
    folder = tmp_path / "mirror"
    smoke.write_archives(folder, "ro-en", "dev")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_wrong_digest_stops_the_download(mirror, tmp_path):
    for address in map(str, mirror):
        with pytest.raises(QelensError, match=r"ro-en-dev.tar.gz is truncated or altered.*digest"):
            download(ARCHIVE, tmp_path / "archives", address)


def test_a_failed_download_names_the_file_and_the_mirror_setting(mirror, tmp_path):
    with pytest.raises(QelensError, match=rf"ro-en-train.tar.gz.*{MIRROR_VARIABLE}"):
        fetch(DataSettings(corpus="mlqe-pe", mirror=mirror[1]), tmp_path / "out" / "data")
    assert not list((tmp_path / "out").iterdir())


def test_a_truncated_archive_is_named(tmp_path):
    smoke.write_archives(tmp_path, "ro-en", "dev")
    (tmp_path / ARCHIVE).write_bytes((tmp_path / ARCHIVE).read_bytes()[:2000])
    with pytest.raises(QelensError, match=r"ro-en-dev\.tar\.gz is truncated"):
        mlqe_pe.read_columns(tmp_path, "ro-en", "dev")


def columns_after(folder, changes):
    """The smoke dev split, after changing some files' lines."""
    smoke.write_archives(folder, "ro-en", "dev")
    with tarfile.open(folder / ARCHIVE) as tar:
        files = {item.name: tar.extractfile(item).read().decode().splitlines() for item in tar}
    for file, change in changes.items():
        files[file] = change(files[file])
    for name in mlqe_pe.archive_names("ro-en", "dev"):
        smoke.write_archive(folder / name, files)
    return mlqe_pe.read_columns(folder, "ro-en", "dev")


def third(change):
    return lambda lines: [*lines[:2], change(lines[2]), *lines[3:]]


DA_FILE = "dev.roen.df.short.tsv"


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("dev.tags", third(lambda line: line[3:]), "dev.tags, row 3: .*each gap has one tag"),
        ("dev.source_tags", third(lambda line: line + " OK"), "source_tags, row 3: .*one tag"),
        ("dev.tags", third(lambda line: line.replace("OK", "FINE")), "row 3: .*OK or BAD"),
        ("dev.hter", third(lambda _: "NaN"), "dev.hter, row 3: .*hter has a value"),
        ("dev.hter", third(lambda _: "1.5"), "dev.hter, row 3: .*from 0 to 1"),
        ("dev.mt", lambda lines: lines[:-1], "dev.mt, row 60: .*translation has a value"),
        (DA_FILE, third(lambda _: "a\tb\tnan\t0"), "short.tsv, row 2: .*da has a value"),
        (DA_FILE, lambda lines: [lines[0], *lines[:0:-1]], "row 1, 2.*match post-editing lines"),
        (DA_FILE, lambda lines: [*lines, lines[-1]], "found 61: .*60 rows"),
    ],
)
def test_validation_names_the_file_row_and_rule(settings, data, tmp_path, file, change, message):
    tables = shutil.copytree(data, tmp_path / "tables")
    write_table(columns_after(tmp_path, {file: change}), table_path(tables, "ro-en", "dev"))
    with pytest.raises(QelensError, match=f"mlqe-pe ro-en dev, .*{message}"):
        validate(tables, settings.data, tmp_path / "validation.json")
    assert not (tmp_path / "validation.json").exists()


def test_bare_quotes_and_na_stay_text(tmp_path):
    columns = columns_after(tmp_path, {DA_FILE: third(lambda _: '"open\tNA\t50\t0')})
    assert (columns["raw_source"][1], columns["raw_translation"][1]) == ('"open', "NA")
    assert len(columns["da"]) == 60


@pytest.mark.parametrize(
    ("words", "subwords", "highest", "total"),
    [
        ("a-b it's", "a @-@ b it@@ &apos;s", [3, 5], [6, 9]),
        ("ab c ,", "▁a b ▁ c ,", [2, 4, 5], [3, 4, 5]),
        ("ab c", "a@@ x c d e", None, None),
    ],
)
def test_mt_log_probabilities_reach_their_words(tmp_path, words, subwords, highest, total):
    changes = {
        "dev.mt": third(lambda _: words),
        "mt.dev.roen": third(lambda _: subwords),
        "word_probas.dev.roen": third(lambda _: "-1 -2 -3 -4 -5 -9"),
    }
    columns = columns_after(tmp_path, changes)
    assert (columns["surprisal_max"][2], columns["surprisal_sum"][2]) == (highest, total)


def test_a_smaller_sample_is_part_of_a_larger_one(data):
    table = read_table(data, "ro-en", "dev")
    assert set(sample(table, 10).index) < set(sample(table, 30).index)


@pytest.fixture(scope="module")
def real_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "tables"
    fetch(DataSettings(corpus="mlqe-pe", mirror=str(SHARED_DATA)), folder)
    return folder


@needs_shared_data
def test_the_real_corpora_pass_validation(real_data, tmp_path):
    validate(real_data, DataSettings(corpus="mlqe-pe"), tmp_path / "counts.json")
    counts = json.loads((tmp_path / "counts.json").read_text())
    test = {row["pair"]: row for row in counts[:21] if row["split"] == "test"}
    assert len(counts) == 7 * 3 + 4
    assert (test["ne-en"]["in_own_train"], test["ne-en"]["unaligned"]) == (41, 3)
    rows = [(test[pair]["all_errors"], test[pair]["da_below_70"]) for pair in mlqe_pe.PAIRS[:3]]
    assert rows == [(715, 434), (891, 640), (985, 942)]


@needs_shared_data
@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("ro-en", [434, 0.771, 0.711, 0.749, 0.607]),
        ("et-en", [640, 0.720, 0.665, 0.742, 0.566]),
        ("ne-en", [939, 0.702, 0.828, 0.874, 0.756]),
    ],
)
def test_the_glass_box_baseline_on_real_data(real_data, tmp_path, pair, expected):
    table = read_table(real_data, pair, "test")
    for stored in untrained_baselines(table[all_errors(table)], pair):
        stored.write(tmp_path / f"{stored.origin.method}.parquet")
    rows = word_table(real_data, read_all([tmp_path])).set_index(["protocol", "method"])
    figures = rows.loc[("da_below_70", "glassbox"), ["n", "auc", "ap", "acc_at_1", "recall_at_k"]]
    assert list(figures) == pytest.approx(expected, abs=0.001)
    assert rows.loc[("da_below_70", "random"), "auc"] == pytest.approx(0.5, abs=0.02)
