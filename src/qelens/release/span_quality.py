"""How well spans and risks agree with word tags."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from qelens.records import Result, Span, Word
from qelens.release.behaviour import has_span
from qelens.release.thresholds import BAD_DA, matthews

_RISK_BANDS = np.linspace(0, 1, 11)


def word_outcomes(results: Sequence[Result], gold: pd.DataFrame) -> pd.DataFrame:
    """A row for each word of both sides: its risk, its tag and whether a span covers it."""

    def side(name: str, words: list[Word], spans: list[Span], tags: np.ndarray) -> list[tuple]:
        return [
            (name, word["risk"], tag, any(_overlap(word, span) for span in spans))
            for word, tag in zip(words, tags, strict=True)
        ]

    rows = []
    for result, row in zip(results, gold.itertuples(), strict=True):
        rows += side("target", result["words"], result["spans"], row.tags)
        rows += side("source", result["source_words"], result["source_spans"], row.source_tags)
    return pd.DataFrame(rows, columns=["side", "risk", "bad", "flagged"])


def span_figures(results: Sequence[Result], gold: pd.DataFrame) -> dict[str, float]:
    words = word_outcomes(results, gold).query("side == 'target'")
    flagged, bad = words["flagged"].to_numpy(), words["bad"].to_numpy(dtype=bool)
    majors = pd.Series([has_span(result, "major") for result in results], gold.index)
    low = gold["da"] < BAD_DA
    return {
        "precision": (flagged & bad).sum() / max(1, flagged.sum()),
        "recall": (flagged & bad).sum() / max(1, bad.sum()),
        "mcc": matthews(flagged, bad),
        "rows_below_40": low.sum(),
        "with_major_span": majors[low].mean(),
    }


def calibration_bins(words: pd.DataFrame) -> pd.DataFrame:
    bands = pd.cut(words["risk"], _RISK_BANDS, include_lowest=True)
    groups = words.groupby(["side", bands], observed=True)
    bins = groups.agg(words=("bad", "size"), mean_risk=("risk", "mean"), bad_share=("bad", "mean"))
    return bins.reset_index("side")


def _overlap(word: Word, span: Span) -> bool:
    return span["start"] < word["end"] and word["start"] < span["end"]
