"""Small files in each format, and a scorer that needs no model."""

import csv
import json
from contextlib import closing
from xml.sax.saxutils import escape

import openpyxl
import polib

from qelens.formats import open_document
from qelens.formats.base import ReadOptions
from qelens.highlight.jobs import Job
from qelens.highlight.rules import check_rules
from qelens.records import unscored


def score_by_rules(segments):
    results = []
    for segment in segments:
        source, target = check_rules(segment)
        spans = {"source_spans": source.spans, "spans": target.spans}
        score = 30.0 if source.spans or target.spans else 90.0
        results.append(unscored(segment, None, "rules") | spans | {"score": score})
    return results


def score_as_clean(segments):
    return [unscored(segment, None, "clean") | {"score": 100.0} for segment in segments]


def units(path, **options):
    return list(open_document(path, ReadOptions(**options)).units())


def pairs(path, **options):
    return [(unit.segment.source, unit.segment.translation) for unit in units(path, **options)]


def annotate(path, score=score_by_rules, **options):
    out = path.with_name(f"checked-{path.name}")
    document = open_document(path, ReadOptions(**options))
    with closing(Job(score)) as job:
        document.annotate(job.run(document.units()), out)
    return out


def xliff_1(body):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        '<file source-language="en" target-language="de" datatype="plaintext" original="a">'
        f"<body>\n{body}</body></file></xliff>\n"
    )


def xliff_2(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" '
        f'trgLang="de"><file id="f">\n{body}</file></xliff>\n'
    )


def tmx(body, source_lang="en"):
    return f'<tmx version="1.4"><header srclang="{source_lang}"/><body>\n{body}</body></tmx>\n'


def _xml(wrap, unit):
    def write(path, rows):
        texts = ([escape(text, {"\r": "&#13;"}) for text in row] for row in rows)
        body = "".join(unit.format(n, *row) for n, row in enumerate(texts, start=1))
        path.write_bytes(wrap(body).encode())

    return write


def _table(separator):
    def write(path, rows):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows([("source", "translation"), *rows])

    return write


def _objects(rows):
    return [{"source": source, "translation": translation} for source, translation in rows]


def _po(path, rows):
    catalogue = polib.POFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Language": "de"}
    catalogue.extend(polib.POEntry(msgid=s, msgstr=t, tcomment="mine") for s, t in rows)
    catalogue.save(str(path))


def _xlsx(path, rows):
    workbook = openpyxl.Workbook()
    for number, row in enumerate([("source", "translation"), *rows], start=1):
        for column, text in enumerate(row, start=1):
            workbook.active.cell(number, column, text).data_type = "s"
    workbook.save(path)


_SIDES = "<source>{1}</source>\n  <target>{2}</target>"
_VARIANTS = '<tuv xml:lang="en"><seg>{1}</seg></tuv>\n  <tuv xml:lang="de"><seg>{2}</seg></tuv>'
WRITERS = {
    "xlf": _xml(xliff_1, f'<trans-unit id="{{0}}">\n  {_SIDES}\n</trans-unit>\n'),
    "xliff": _xml(xliff_2, f'<unit id="{{0}}">\n <segment>{_SIDES}</segment>\n</unit>\n'),
    "tmx": _xml(tmx, f"<tu>\n  {_VARIANTS}\n</tu>\n"),
    "po": _po,
    "xlsx": _xlsx,
    "csv": _table(","),
    "tsv": _table("\t"),
    "json": lambda path, rows: path.write_text(json.dumps(_objects(rows))),
    "jsonl": lambda path, rows: path.write_text("\n".join(map(json.dumps, _objects(rows)))),
}


def write(folder, ending, rows):
    path = folder / f"sample.{ending}"
    WRITERS[ending](path, rows)
    return path


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
