"""The paper's Figures 2 and 5, and accuracy against cost."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from qelens.evaluation.metrics import bootstrap_interval
from qelens.reports.plots import MARKERS, png

Curves = Mapping[str, np.ndarray]  # each is [rows, layers]


def curves_by_layer(grid: Sequence[Mapping[str, Curves]], measure: str) -> bytes:
    """A row of titled panels for each item of `grid`. Bands are 95% bootstrap intervals."""
    rows, columns = len(grid), len(grid[0])
    figure = Figure(figsize=(max(7, 3.8 * columns), 3.4 * rows), layout="constrained")
    for line, panels in zip(figure.subplots(rows, columns, squeeze=False), grid, strict=True):
        line[0].set(ylabel=measure)
        for axes, (title, curves) in zip(line, panels.items(), strict=True):
            _draw_curves(axes, curves)
            axes.set(title=title, xlabel="layer")
    return png(figure)


def accuracy_against_cost(table: pd.DataFrame) -> bytes:
    pairs = table.groupby("pair", sort=False)
    figure = Figure(figsize=(max(8, 4 * len(pairs)), 4.2), layout="constrained")
    panels = figure.subplots(1, len(pairs), squeeze=False)[0]
    for axes, (pair, rows) in zip(panels, pairs, strict=True):
        for at, row in enumerate(rows.dropna(subset="seconds").sort_values("method").itertuples()):
            axes.plot(row.seconds, row.auc, MARKERS[at % len(MARKERS)], label=row.method)
        axes.set(title=f"{pair} (n = {rows['n'].iloc[0]})", xscale="log")
        axes.set(xlabel="seconds for a sentence", ylabel="AUC")
        axes.grid(alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return png(figure)


def _draw_curves(axes: Axes, curves: Curves) -> None:
    for marker, (name, values) in zip(MARKERS, curves.items(), strict=False):
        layers = np.arange(values.shape[1])
        label = f"{name} (n = {len(values)})"
        axes.plot(layers, values.mean(0), marker=marker, markersize=4, label=label)
        axes.fill_between(layers, *bootstrap_interval(values), alpha=0.15)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
