"""The report: the benchmark's tables, a Markdown summary and an HTML page."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from qelens.atomic import atomic_output
from qelens.evaluation.stored import read_all
from qelens.reports import sections
from qelens.reports.document import Section, write_report


def report(
    data: Path,
    validation: Path,
    tables: Path,
    results: Sequence[Path],
    profile: str,
    out: Path,
    further_sections: Sequence[Section] = (),
) -> None:
    """Write the folder `out`, from the `benchmark` stage's `tables` and the scores behind them."""
    layers = tables / "layers.csv"
    content = [
        *sections.word_sections(pd.read_csv(tables / "benchmark.csv", dtype={"layer": str})),
        sections.sentence_section(pd.read_csv(tables / "sentences.csv")),
        *([sections.layer_section(pd.read_csv(layers))] if layers.exists() else []),
        *further_sections,
        sections.example_section(data, read_all(results)),
        sections.data_section(pd.read_json(validation)),
    ]
    with atomic_output(out) as draft:
        shutil.copytree(tables, draft, copy_function=shutil.copyfile)
        write_report(f"qelens benchmark: {profile} profile", content, draft)
