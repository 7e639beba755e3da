"""Mean scores of translation systems on the same sources, and how sure their gaps are."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.stats import t

from qelens.errors import QelensError
from qelens.text.language_tags import base_language

_LEAST_FOR_GAPS = 30  # scores are far from normal, so a t-test on fewer is not to be trusted

# By source and target language, a row for each translation: its score, its HTER, and 1 if it has
# a major span.
Outcomes = Mapping[tuple[str, str], list[tuple[float, float, float]]]


@dataclass(frozen=True)
class Standing:
    system: str
    sources: int
    score: float
    hter: float
    major: float  # the share with a major span
    gap: float | None = None  # to the best system's score
    gap_interval: tuple[float, float] | None = None  # at 95%
    p_value: float | None = None


def standings(systems: Mapping[str, Outcomes]) -> list[Standing]:
    """Best first. A source counts once, as its repeats are no new evidence."""
    systems = _with_languages(_without_varieties(systems))
    first, *rest = systems.values()
    sources = [source for source in first if all(source in other for other in rest)]
    if not sources:
        raise QelensError("There is no source that every system has, in the same language.")
    tables = {
        name: np.array([np.mean(outcomes[source], 0) for source in sources])
        for name, outcomes in systems.items()
    }
    best, *others = sorted(tables, key=lambda name: -tables[name][:, 0].mean())

    def standing(name: str) -> Standing:
        score, hter, major = tables[name].mean(0).tolist()
        gap = _paired_test(tables[name][:, 0] - tables[best][:, 0]) if name != best else ()
        return Standing(name, len(sources), score, hter, major, *gap)

    return list(map(standing, (best, *others)))


def _without_varieties(systems: Mapping[str, Outcomes]) -> Mapping[str, Outcomes]:
    """Systems may tag a language differently, but a source's pt-BR and pt-PT stay apart."""
    divided = {
        base
        for own in systems.values()
        for (_, base), tags in Counter((source, base_language(tag)) for source, tag in own).items()
        if tags > 1
    }
    return {
        name: {
            (source, tag if base_language(tag) in divided else base_language(tag)): rows
            for (source, tag), rows in own.items()
        }
        for name, own in systems.items()
    }


def _with_languages(systems: Mapping[str, Outcomes]) -> Mapping[str, Outcomes]:
    """A system that names no language has the one that the others name, if they agree."""
    languages = {name: {language for _, language in own} for name, own in systems.items()}
    named = set().union(*languages.values()) - {""}
    if len(named) != 1:
        return systems
    (language,) = named
    return dict(systems) | {
        name: {(source, language): rows for (source, _), rows in own.items()}
        for name, own in systems.items()
        if languages[name] == {""}
    }


def _paired_test(gaps: np.ndarray) -> tuple[float, tuple[float, float] | None, float | None]:
    """Spelt out, as scipy's test gives NaN for two systems that agree everywhere."""
    mean, freedom = float(gaps.mean()), len(gaps) - 1
    if len(gaps) < _LEAST_FOR_GAPS:
        return mean, None, None
    error = max(float(gaps.std(ddof=1)) / len(gaps) ** 0.5, 1e-12)
    reach = float(t.ppf(0.975, freedom)) * error
    return mean, (mean - reach, mean + reach), float(2 * t.sf(abs(mean) / error, freedom))
