"""A second look at neighbouring windows that all score badly, or whose cut was a guess.

Sentences are paired by their lengths. If one was dropped, or two changed places, right ones are
paired with the wrong source. Read as one window, the model can match them itself.
"""

from collections.abc import Callable, Iterator, Sequence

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
    for may_join, least_gain in ((_is_guessed, 0.0), (_are_bad, _LEAST_GAIN)):
        doubts = [(own, run) for own in scored if own[1:] for run in _runs(own, may_join, limit)]
        if not doubts:
            continue
        wholes = [joined([window for window, _ in own[run]]) for own, run in doubts]
        seconds = zip(wholes, attributor.score([whole.pair for whole in wholes]), strict=True)
        for (own, run), second in reversed(list(zip(doubts, seconds, strict=True))):
            if mean_scores([second])[0] >= mean_scores(own[run])[0] + least_gain:
                own[run] = [second]
    return scored


def were_joined(windows: Sequence[Window], scored: Sequence[Scored]) -> bool:
    """Whether a cut that both sides were sure of is gone."""
    return sum(not w.is_guessed for w, _ in scored) < sum(not w.is_guessed for w in windows)


def mean_scores(scored: Sequence[Scored]) -> list[float]:
    """DA and HTER, weighted by length."""
    sizes = np.array([len(window.pair) for window, _ in scored])
    return (sizes / sizes.sum() @ [scores for _, (scores, _) in scored]).tolist()


def _is_guessed(_: Scored, following: Scored) -> bool:
    """The German "am 3. Mai" may stand just where the other side ends a sentence."""
    return following[0].is_guessed


def _are_bad(*neighbours: Scored) -> bool:
    return all(da < _BAD_SCORE for _, ((da, _), _) in neighbours)


def _runs(
    scored: list[Scored], may_join: Callable[[Scored, Scored], bool], limit: int
) -> Iterator[slice]:
    """Of two or more windows, as many as fit in one."""
    start = size = 0
    for at, (window, _) in enumerate(scored):
        size += len(window.pair)
        if at and (size > limit or not may_join(scored[at - 1], scored[at])):
            if at - start > 1:
                yield slice(start, at)
            start, size = at, len(window.pair)
    if len(scored) - start > 1:
        yield slice(start, len(scored))
