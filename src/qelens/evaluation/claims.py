"""The paper's claims, each as a difference with its interval."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from qelens.evaluation.by_layer import attribution_by_kind, late_layers, source_shares
from qelens.evaluation.comparison import REFERENCE, Setting, estimate
from qelens.evaluation.metrics import bootstrap_means, percentile_interval
from qelens.evaluation.study import SIDES, TOY, Study

Claim = tuple[str, str, dict[str, float]]  # what is measured, on which pair, and the estimate


def claims_table(study: Study) -> pd.DataFrame:
    claims = [claim for pair in study.pairs for claim in _of_pair(study, pair)]
    claims += [_bad_over_ok(study, TOY), *_gains_between_pairs(study)]
    table = pd.DataFrame([{"measure": name, "pair": pair, **found} for name, pair, found in claims])
    return pd.concat(rows for _, rows in table.groupby("measure", sort=False))


def _of_pair(study: Study, pair: str) -> Iterator[Claim]:
    on_dev, on_test = study.layer_aucs(pair)
    late = late_layers(len(on_dev))
    best_late, best_early = late.start + on_dev[late].argmax(), on_dev[: late.start].argmax()
    lead = estimate(on_test[:, best_late] - on_test[:, best_early])
    yield "AUC: dev's best late layer − its best earlier one", pair, lead

    main = study.settings[Setting(pair, "da", "da_below_70")]
    for first, second in (
        *((REFERENCE, other) for other in ("lime", "glassbox", "supervised", "random")),
        *((other, "random") for other in ("information_bottleneck", "lime")),
    ):
        if first in main and second in main:
            gap = estimate(main[first]["auc"] - main[second]["auc"])
            yield f"AUC: {first} − {second}", pair, gap
    da, hter = (study.settings[Setting(pair, model, "all_errors")] for model in ("da", "hter"))
    gap = estimate(da[REFERENCE]["auc"] - hter[REFERENCE]["auc"])
    yield "AUC: DA model − HTER model", pair, gap

    yield _bad_over_ok(study, pair)
    shares = (_late(source_shares(*study.at_layers[name])) for name in (pair, TOY))
    yield "Late attribution: the source's share − the toy task's", pair, _between(*shares)
    for side in SIDES:
        high, low = map(_late, study.top_frequencies[pair, side].values())
        yield f"Top {side} word's log frequency: high − low quality", pair, _between(high, low)


def _gains_between_pairs(study: Study) -> Iterator[Claim]:
    gains = {}
    for pair in study.pairs:
        main = study.settings[Setting(pair, "da", "da_below_70")]
        gains[pair] = (main[REFERENCE]["auc"] - main["random"]["auc"]).dropna().to_numpy()
    if (least := gains.pop("ne-en", None)) is not None:
        for pair, gain in gains.items():
            yield "AUC gain over random, − ne-en's", pair, _between(gain, least)


def _bad_over_ok(study: Study, pair: str) -> Claim:
    _, ok, bad = _late(attribution_by_kind(*study.at_layers[pair])).T
    return "Late attribution: BAD − OK words", pair, estimate(bad - ok)


def _late(by_layer: np.ndarray) -> np.ndarray:
    return by_layer[..., late_layers(by_layer.shape[-1])].mean(-1)


def _between(first: np.ndarray, second: np.ndarray) -> dict[str, float]:
    """The difference of two means over different rows, each resampled on its own."""
    low, high = percentile_interval(bootstrap_means(first) - bootstrap_means(second, seed=1))
    difference = first.mean() - second.mean()
    return {"n": len(first) + len(second), "mean": difference, "low": low, "high": high}
