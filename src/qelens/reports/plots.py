"""Plots, as PNG images."""

import io

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from qelens.evaluation.metrics import METRICS

METRIC_TITLES = dict(zip(METRICS, ("AUC", "AP", "Acc@1", "Rec@K"), strict=True))
MARKERS = "osD^vP*X<>h"


def layer_curves(layers: pd.DataFrame, title: str, line_for_each: str = "method") -> bytes:
    figure = Figure(figsize=(12, 3.4), layout="constrained")
    for axes, (metric, name) in zip(figure.subplots(1, 4), METRIC_TITLES.items(), strict=True):
        for at, (line, rows) in enumerate(layers.groupby(line_for_each)):
            label = f"{line} (n = {rows['n'].iloc[0]})"
            marker = MARKERS[at % len(MARKERS)]
            axes.plot(rows["layer"], rows[metric], marker=marker, markersize=4, label=label)
        axes.set(title=name, xlabel="layer")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    figure.suptitle(title)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return png(figure)


def calibration_curves(bins: pd.DataFrame) -> bytes:
    """`bins` has a row for each side and band of risk."""
    figure = Figure(figsize=(4.6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--", label="perfect")
    for marker, (side, rows) in zip(MARKERS, bins.groupby("side"), strict=False):
        axes.plot(rows["mean_risk"], rows["bad_share"], marker=marker, label=f"{side} words")
    axes.set(xlabel="mean risk", ylabel="share of words tagged BAD")
    axes.grid(alpha=0.3)
    axes.legend()
    return png(figure)


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90)
    return image.getvalue()
