"""Segments as aligned windows: a sentence each where possible, as in the training data."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from qelens.text.sentences import Starts
from qelens.text.subwords import Pair, Subwords
from qelens.text.words import NO_WORD

_LONGEST_WINDOW = 256
_SHORTEST_SENTENCE = 4
_BAND = 12  # how many sentences an alignment may stray from the diagonal
# Source and target sentences that may translate each other, with a cost for being unusual.
_BEADS = {(1, 1): 0, (1, 2): 3, (2, 1): 3, (2, 2): 5, (1, 3): 6, (3, 1): 6, (1, 0): 7, (0, 1): 7}
_SHARED_SUBWORD_GAIN = 8.0

Cut = tuple[int, int]  # a subword position in the source, and one in the target


@dataclass(frozen=True)
class Window:
    pair: Pair
    first_source_word: int
    first_target_word: int
    is_guessed: bool = False  # whether only one side is sure that a sentence starts here


def split_windows(pair: Pair, source: Starts, target: Starts, limit: int) -> list[Window]:
    """Cover every subword once. The starts are the subword positions that open a sentence."""
    sure = cuts = [(0, 0), (len(pair.source.ids), len(pair.target.ids))]
    if source.possible and target.possible:
        sure = _refined(cuts, pair, source.sure, target.sure)
        # A sure start that found no counterpart may vouch for a doubtful one.
        cuts = _refined(sure, pair, source.sure, target.possible)
        cuts = _refined(cuts, pair, source.possible, target.sure)
    guessed = set(cuts).difference(sure)
    room = longest_window(limit) - 6  # special subwords, and rounding on each side
    windows = []
    for start, stop in pairwise(cuts):
        for left, right in pairwise(_even_cuts(start, stop, room)):
            windows.append(_window(pair, left, right, left in guessed))
    return windows


def longest_window(limit: int) -> int:
    return min(limit, _LONGEST_WINDOW)


def joined(windows: Sequence[Window]) -> Window:
    """Neighbours as one window."""

    def side(parts: list[tuple[Subwords, int]]) -> tuple[Subwords, int]:
        ids = [id_ for part, _ in parts for id_ in part.ids]
        words = [w if w == NO_WORD else w + first for part, first in parts for w in part.words]
        return _slice(Subwords(ids, words, 0), 0, len(ids))

    source, first_source_word = side([(w.pair.source, w.first_source_word) for w in windows])
    target, first_target_word = side([(w.pair.target, w.first_target_word) for w in windows])
    return Window(Pair(source, target), first_source_word, first_target_word, windows[0].is_guessed)


def _refined(cuts: list[Cut], pair: Pair, source: list[int], target: list[int]) -> list[Cut]:
    """With more cuts between these, where the starts of the two sides align."""
    refined = cuts[:1]
    for start, stop in pairwise(cuts):
        edges = _edges(source, start[0], stop[0]), _edges(target, start[1], stop[1])
        # A sentence with no counterpart joins its neighbour, where it shows as an omission.
        for cut in _align(pair, *edges):
            if refined[-1][0] < cut[0] < stop[0] and refined[-1][1] < cut[1] < stop[1]:
                refined.append(cut)
        refined.append(stop)
    return refined


def _edges(starts: list[int], first: int, last: int) -> list[int]:
    edges = [first]
    for start in starts[bisect_left(starts, first) : bisect_left(starts, last)]:
        if edges[-1] + _SHORTEST_SENTENCE <= start <= last - _SHORTEST_SENTENCE:
            edges.append(start)
    return [*edges, last]


def _align(pair: Pair, source: list[int], target: list[int]) -> list[Cut]:
    """Match sentences by length, after Gale and Church (1993), and by shared subwords."""
    if min(len(source), len(target)) <= 2:  # one sentence, so nowhere to cut
        return []
    ratio = (target[-1] - target[0] + 1) / (source[-1] - source[0] + 1)

    def mismatch(source_ids: list[int], target_ids: list[int]) -> float:
        if not source_ids or not target_ids:
            return 0.0
        expected, found = len(source_ids) * ratio, len(target_ids)
        shared = len(set(source_ids) & set(target_ids)) / min(len(source_ids), len(target_ids))
        return 2 * (expected - found) ** 2 / (expected + found) - _SHARED_SUBWORD_GAIN * shared

    best: dict[Cut, tuple[float, Cut]] = {(0, 0): (0.0, (0, 0))}
    for i, position in enumerate(source):
        diagonal = bisect_left(target, target[0] + (position - source[0]) * ratio)
        for j in range(max(0, diagonal - _BAND), min(len(target), diagonal + _BAND + 1)):
            options = [
                (
                    best[i - di, j - dj][0]
                    + cost
                    + mismatch(
                        pair.source.ids[source[i - di] : position],
                        pair.target.ids[target[j - dj] : target[j]],
                    ),
                    (i - di, j - dj),
                )
                for (di, dj), cost in _BEADS.items()
                if (i - di, j - dj) in best
            ]
            if options:
                best[i, j] = min(options)
    path = [(len(source) - 1, len(target) - 1)]
    if path[0] not in best:  # one side has no sentence marks to speak of
        return []
    while path[-1] != (0, 0):
        path.append(best[path[-1]][1])
    return [(source[i], target[j]) for i, j in reversed(path)]


def _even_cuts(start: Cut, stop: Cut, room: int) -> list[Cut]:
    sources, targets = stop[0] - start[0], stop[1] - start[1]
    parts = max(1, math.ceil((sources + targets) / room))
    return [
        (start[0] + sources * part // parts, start[1] + targets * part // parts)
        for part in range(parts + 1)
    ]


def _window(pair: Pair, start: Cut, stop: Cut, is_guessed: bool) -> Window:
    source, first_source_word = _slice(pair.source, start[0], stop[0])
    target, first_target_word = _slice(pair.target, start[1], stop[1])
    return Window(Pair(source, target), first_source_word, first_target_word, is_guessed)


def _slice(side: Subwords, start: int, stop: int) -> tuple[Subwords, int]:
    """The subwords with their words counted from 0, and the number of the first word."""
    owners = side.words[start:stop]
    words = [word for word in owners if word != NO_WORD]
    first, count = (words[0], words[-1] - words[0] + 1) if words else (0, 0)
    shifted = [word if word == NO_WORD else word - first for word in owners]
    return Subwords(side.ids[start:stop], shifted, count), first
