"""Real translations, given the traits of synthetic cases so that none says anything of quality."""

from random import Random
from statistics import fmean

import numpy as np
import pandas as pd

from qelens.release.cases import without_closing_mark
from qelens.release.synthetic import UNMARKED_SHARE, VARIABLE_SHARE
from qelens.text.words import VARIABLE

_GROUP_SIZES = {1: 94, 2: 4, 3: 1, 4: 1}  # and their odds


def some_with_variables(rows: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Some rows get a variable for a name or number that was carried over."""

    def varied(source: str, translation: str) -> tuple[str, ...]:
        sides = source.split(), translation.split()
        carried = [word for word in sides[0] if word.isalnum() and word in sides[1]]
        if not carried or random.random() > VARIABLE_SHARE:
            return source, translation
        chosen = random.choice(carried)
        return tuple(" ".join(VARIABLE if w == chosen else w for w in side) for side in sides)

    sources, translations = zip(
        *map(varied, rows["source"], rows["translation"], strict=True), strict=True
    )
    return rows.assign(source=sources, translation=translations)


def some_joined(rows: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Some rows are run together, and take the mean of their scores."""
    left, joined = random.sample(list(rows.itertuples()), len(rows)), []
    while left:
        (size,) = random.choices(list(_GROUP_SIZES), list(_GROUP_SIZES.values()))
        group = [left.pop() for _ in range(min(size, len(left)))]
        words: tuple[list[str], ...] = ([], [])
        labels: tuple[list[float], ...] = ([], [])
        for row in group:
            sides = [row.source.split(), row.translation.split()]
            starts = (0, len(sides[0]))
            if row is not group[-1] and random.random() < UNMARKED_SHARE:
                sides = list(map(without_closing_mark, sides))
            for side, (kept, start) in enumerate(zip(sides, starts, strict=True)):
                words[side].extend(kept)
                labels[side].extend(row.labels[start : start + len(kept)])
        scores = fmean(row.da for row in group), fmean(row.hter for row in group)
        joined.append((*map(" ".join, words), *scores, np.concatenate(labels)))
    return pd.DataFrame(joined, columns=["source", "translation", "da", "hter", "labels"])
