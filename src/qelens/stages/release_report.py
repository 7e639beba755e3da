"""The shipped model's report."""

import shutil
import tempfile
from pathlib import Path

import pandas as pd

from qelens.reports import release_sections as sections
from qelens.stages.benchmark import benchmark
from qelens.stages.measure import CALIBRATION_FILE, SPANS_FILE
from qelens.stages.mix import ABLATION_FILE
from qelens.stages.report import report


def release_report(
    data: Path, validation: Path, scores: Path, mixtures: Path, behaviour: Path, out: Path
) -> None:
    """Write the folder `out`, from the `measure`, `mix` and `behaviour` stages' outputs."""
    sources = {
        behaviour: sections.behaviour_section,
        scores / SPANS_FILE: sections.span_section,
        mixtures / ABLATION_FILE: sections.signal_section,
        scores / CALIBRATION_FILE: sections.calibration_section,
    }
    with tempfile.TemporaryDirectory() as scratch:
        tables = Path(scratch, "tables")
        benchmark(data, [scores], tables)
        (tables / "layers.csv").unlink()  # a word head has no layer to choose
        for file in sources:
            shutil.copyfile(file, tables / file.name)
        further = [section(pd.read_csv(file)) for file, section in sources.items()]
        report(data, validation, tables, [scores], "release", out, further)
