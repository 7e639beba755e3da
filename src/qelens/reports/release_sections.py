"""The sections that the shipped model's report adds to the benchmark's."""

import pandas as pd

from qelens.reports.document import Section
from qelens.reports.plots import calibration_curves


def behaviour_section(checks: pd.DataFrame) -> Section:
    counted = checks.assign(passes=checks["n"] * checks["passed"])
    rows = []
    for check, directions in counted.groupby("check", sort=False):
        worst, cases = directions.loc[directions["passed"].idxmin()], directions["n"].sum()
        lowest = f"{worst['passed']:.2f} ({worst['direction']}, n = {worst['n']})"
        rows.append((check, cases, directions["passes"].sum() / cases, lowest))
    return Section(
        "Behaviour",
        "Post-edits of the test split whose sources are in no train split, as they are and "
        f"spoilt, in these directions: {', '.join(checks['direction'].unique())}. Single words "
        "are model-labelled: they are words that the aligner links to each other.",
        pd.DataFrame(rows, columns=["check", "n", "passed", "lowest direction"]),
    )


def span_section(spans: pd.DataFrame) -> Section:
    return Section(
        "Spans",
        "Target words inside a span of either severity against BAD tags, on all test rows; and "
        "the share of translations with DA < 40 that have a major span on either side.",
        spans,
    )


def signal_section(signals: pd.DataFrame) -> Section:
    return Section(
        "What each teacher signal adds",
        "Word AUC on the dev rows with DA < 70 that the weights were fitted on: the signal "
        "alone, the mixture refitted without it, and the whole mixture.",
        signals,
    )


def calibration_section(bins: pd.DataFrame) -> Section:
    return Section(
        "Calibration",
        "MLQE-PE test words of all pairs, in ten bands of risk.",
        bins,
        figures=[calibration_curves(bins)],
        figure_file="calibration.png",
    )
