"""The shipped model's report."""

import tempfile
from pathlib import Path

import pandas as pd

from qelens.reports import release_sections as sections
from qelens.stages.benchmark import benchmark
from qelens.stages.label import ABLATION_FILE
from qelens.stages.measure import CALIBRATION_FILE, SPANS_FILE
from qelens.stages.report import report


def release_report(
    data: Path,
    validation: Path,
    scores: Path,
    labels: Path | None,
    behaviour: Path,
    title: str,
    out: Path,
) -> None:
    """Write the folder `out`, from the `measure`, `label` and `behaviour` stages' outputs."""
    ablations = labels.glob(f"*/{ABLATION_FILE}") if labels else ()  # an ensemble has none
    sources = {
        sections.behaviour_section: [behaviour],
        sections.span_section: [scores / SPANS_FILE],
        sections.signal_section: sorted(ablations, reverse=True),
        sections.calibration_section: [scores / CALIBRATION_FILE],
    }
    with tempfile.TemporaryDirectory() as scratch:
        tables = Path(scratch, "tables")
        benchmark(data, [scores], tables)
        (tables / "layers.csv").unlink()  # a word head has no layer to choose
        further = []
        for section, files in sources.items():
            if not files:
                continue
            table = pd.concat(map(pd.read_csv, files), ignore_index=True)
            table.to_csv(tables / files[0].name, index=False)
            further.append(section(table))
        report(data, validation, tables, [scores], title, out, further)
