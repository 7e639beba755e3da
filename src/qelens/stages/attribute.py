"""Attribution: every candidate layer on dev, then the chosen one on test."""

import time
from pathlib import Path

import pandas as pd

from qelens.attribution import attributor_class
from qelens.attribution.base import Attributor
from qelens.corpus.tables import MLQE_PE, read_table, sample, shuffled
from qelens.errors import QelensError
from qelens.evaluation.protocols import all_errors, protocols_for
from qelens.evaluation.selection import Choice
from qelens.evaluation.stored import Origin, Stored
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.stages.settings import MethodSettings
from qelens.stages.train import encode


def attribute_dev(
    data: Path, model: Model, pair: str, method: str, settings: MethodSettings, out: Path
) -> None:
    rows = rows_with_errors(data, pair, "dev", settings.dev_rows)
    attribute_rows(at_each_layer(model, method, settings), method, rows, pair, "dev").write(out)


def attribute_test(
    data: Path,
    model: Model,
    choice: Path,
    settings: MethodSettings,
    out: Path,
    dataset: str = MLQE_PE,
) -> None:
    chosen = Choice.read(choice)
    attributor = attributor_class(chosen.method)(
        model, chosen.settings.model_copy(update={"steps": settings.steps})
    )
    table = read_table(data, chosen.pair, "test", dataset)
    rows = shuffled(table[all_errors(table)])[: settings.test_rows]
    if settings.protocol_rows:
        protocols = protocols_for(dataset, model.manifest.objective).values()
        earlier = pd.concat(
            [selects(rows).cumsum() - selects(rows) for selects in protocols], axis=1
        )
        rows = rows[earlier.min(axis=1) < settings.protocol_rows]
    rows = rows.sort_index()
    attribute_rows(attributor, chosen.method, rows, chosen.pair, "test", dataset).write(out)


def at_each_layer(model: Model, method: str, settings: MethodSettings) -> Attributor:
    kind = attributor_class(method)
    views = kind(model).all_views()
    if settings.layers is not None:
        views = [view for view in views if view.split(".")[0] in map(str, settings.layers)]
        if not views:
            raise QelensError(f"{method} works on none of the layers {settings.layers}.")
    return kind(model, AttributorSettings(views=views, steps=settings.dev_steps or settings.steps))


def rows_with_errors(
    data: Path, pair: str, split: str, limit: int | None = None, dataset: str = MLQE_PE
) -> pd.DataFrame:
    table = read_table(data, pair, split, dataset)
    return sample(table[all_errors(table)], limit)


def attribute_rows(
    attributor: Attributor,
    method: str,
    rows: pd.DataFrame,
    pair: str,
    split: str,
    dataset: str = MLQE_PE,
) -> Stored:
    manifest, pairs = attributor.model.manifest, encode(attributor.model, rows)
    started = time.perf_counter()
    scores = attributor.attribute(pairs, f"{method} on {pair} {split}")
    origin = Origin(
        dataset=dataset,
        pair=pair,
        split=split,
        objective=manifest.objective,
        supervision=manifest.supervision if attributor.uses_training else "nothing",
        method=method,
        views=attributor.views,
        views_to_choose=attributor.views_to_choose,
        absolute=attributor.absolute,
        steps=attributor.steps,
        seconds=(time.perf_counter() - started) / len(rows),
    )
    return Stored.of_words(origin, rows.index, scores)
