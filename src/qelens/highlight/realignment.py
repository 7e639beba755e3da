"""A second look at neighbouring windows that all score badly.

Sentences are paired by their lengths. If one was dropped, or two changed places, right ones are
paired with the wrong source. Read as one window, the model can match them itself.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from qelens.attribution.base import Attributor, Explained
from qelens.text.windows import Window, joined, longest_window

Scored = tuple[Window, Explained]

JOINED = "Some sentences did not pair up in order, and were scored together."
_BAD_SCORE = 45.0
_LEAST_GAIN = 10.0  # points; badly translated sentences gain little from each other


def score_windows(attributor: Attributor, segments: Sequence[list[Window]]) -> list[list[Scored]]:
    """Each segment's windows with their outputs, some of them joined."""
    outputs = iter(attributor.score([window.pair for own in segments for window in own]))
    scored = [[(window, next(outputs)) for window in own] for own in segments]
    limit = longest_window(attributor.network.encoder.window)
    doubts = [(own, run) for own in scored if len(own) > 1 for run in _bad_runs(own, limit)]
    if doubts:
        wholes = [joined([window for window, _ in own[run]]) for own, run in doubts]
        seconds = zip(wholes, attributor.score([whole.pair for whole in wholes]), strict=True)
        for (own, run), second in reversed(list(zip(doubts, seconds, strict=True))):
            if mean_scores([second])[0] >= mean_scores(own[run])[0] + _LEAST_GAIN:
                own[run] = [second]
    return scored


def mean_scores(scored: Sequence[Scored]) -> list[float]:
    """DA and HTER, weighted by length."""
    sizes = np.array([len(window.pair) for window, _ in scored])
    return (sizes / sizes.sum() @ [scores for _, (scores, _) in scored]).tolist()


def _bad_runs(scored: list[Scored], limit: int) -> Iterator[slice]:
    """Of two or more windows, as many as fit in one."""
    are_bad = [da < _BAD_SCORE for _, ((da, _), _) in scored]
    for is_bad, group in groupby(range(len(scored)), are_bad.__getitem__):
        parts: list[list[int]] = []
        size = limit
        for at in group if is_bad else ():
            size += len(scored[at][0].pair)
            if size > limit:
                parts.append([])
                size = len(scored[at][0].pair)
            parts[-1].append(at)
        yield from (slice(part[0], part[-1] + 1) for part in parts if len(part) > 1)
