"""Attribution: every candidate layer on dev, then the chosen one on test."""

from pathlib import Path

import pandas as pd

from qelens.attribution import attributor_class
from qelens.attribution.base import Attributor
from qelens.corpus.tables import read_table, sample
from qelens.errors import QelensError
from qelens.evaluation.protocols import all_errors
from qelens.evaluation.selection import Choice
from qelens.evaluation.stored import Origin, Stored
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.stages.settings import MethodSettings
from qelens.stages.train import encode


def attribute_dev(
    data: Path, model: Path, pair: str, method: str, settings: MethodSettings, out: Path
) -> None:
    loaded, kind = Model.load(model), attributor_class(method)
    views = kind(loaded).all_views()
    if settings.layers is not None:
        views = [view for view in views if view.split(".")[0] in map(str, settings.layers)]
        if not views:
            raise QelensError(f"{method} works on none of the layers {settings.layers}.")
    attributor = kind(loaded, AttributorSettings(views=views, steps=settings.steps))
    rows = rows_with_errors(data, pair, "dev", settings.dev_rows)
    attribute_rows(attributor, method, rows, pair, "dev").write(out)


def attribute_test(
    data: Path, model: Path, choice: Path, settings: MethodSettings, out: Path
) -> None:
    chosen = Choice.read(choice)
    attributor = attributor_class(chosen.method)(Model.load(model), chosen.settings)
    rows = rows_with_errors(data, chosen.pair, "test", settings.test_rows)
    attribute_rows(attributor, chosen.method, rows, chosen.pair, "test").write(out)


def rows_with_errors(data: Path, pair: str, split: str, limit: int | None = None) -> pd.DataFrame:
    table = read_table(data, pair, split)
    return sample(table[all_errors(table)], limit)


def attribute_rows(
    attributor: Attributor, method: str, rows: pd.DataFrame, pair: str, split: str
) -> Stored:
    manifest = attributor.model.manifest
    origin = Origin(
        pair=pair,
        split=split,
        objective=manifest.objective,
        supervision=manifest.supervision if attributor.uses_training else "nothing",
        method=method,
        views=attributor.views,
        views_to_choose=attributor.views_to_choose,
        absolute=attributor.absolute,
        steps=attributor.steps,
    )
    scores = attributor.attribute(encode(attributor.model, rows), f"{method} on {pair} {split}")
    return Stored.of_words(origin, rows.index, scores)
