"""A sentence model from a user's own table, which needs no word tags."""

import logging
import re
import tempfile
import zlib
from pathlib import Path

import pandas as pd

from qelens.corpus.tables import table_path, write_table
from qelens.errors import QelensError
from qelens.formats import open_document
from qelens.formats.base import ReadOptions, naming
from qelens.formats.judgements import given_score, refuse_own_scores
from qelens.model.folder import copy_model
from qelens.model.manifest import Manifest
from qelens.model.recipe import Recipe
from qelens.stages.settings import OwnSettings
from qelens.stages.train import train
from qelens.text.words import split_segment

log = logging.getLogger(__name__)

OWN = "own"
MIN_ROWS = 100
SUPERVISION = "a user's sentence scores; layers and thresholds are the defaults"
_OPTION = re.compile(r"--([a-z-]+-(?:column|lang)|encoding|input-format|no-header|sheet)\b")


def train_own(settings: OwnSettings, recipe: Recipe, out: Path, checkpoints: Path) -> None:
    try:
        rows = _read_rows(settings)
    except QelensError as error:  # the readers name the command line's options
        raise QelensError(_OPTION.sub(_as_setting, str(error))) from error
    # By source, so that two translations of one source never fall on both sides.
    is_dev = rows["source"].map(lambda text: zlib.crc32(text.encode()) / 2**32) < settings.dev_share
    splits = {"train": rows[~is_dev], "dev": rows[is_dev]}
    if min(part["da"].nunique() for part in splits.values()) < 2:
        raise QelensError(
            f"{settings.table} has too few different sources or scores to learn from."
        )
    with tempfile.TemporaryDirectory() as scratch:
        data, model = Path(scratch, "data"), Path(scratch, "model")
        for split, part in splits.items():
            write_table(part.to_dict("list"), table_path(data, OWN, split))
        train(data, [OWN], "da", recipe, model, checkpoints)
        manifest = Manifest.read(model)
        copy_model(model, out, manifest.model_copy(update={"supervision": SUPERVISION}))
    log.info(
        "Pearson is %.3f on the dev rows, which were held back but chose the epoch.\n"
        "With no word tags to choose by, %s uses the default layer and thresholds. "
        "`qelens calibrate` fits thresholds to your post-edits or scores.",
        manifest.dev_metrics["checkpoint_score"],
        out,
    )


def _as_setting(option: re.Match[str]) -> str:
    return f"own.reading.{option[1].replace('-', '_')}"


def _read_rows(settings: OwnSettings) -> pd.DataFrame:
    with naming("own.reading"):
        options = ReadOptions.from_settings(settings.reading)
    document, rows, left_out = open_document(settings.table, options), [], 0
    refuse_own_scores(document, "--score-column")
    for notice in document.notices:
        log.warning("%s: %s", document.name, _OPTION.sub(_as_setting, notice))
    for unit in document.units():
        source, translation = (" ".join(side.pieces) for side in split_segment(unit.segment))
        if (score := given_score(unit, document.name)) is None or not (source and translation):
            left_out += 1
        else:
            rows.append((source, translation, score))
    if len(rows) < MIN_ROWS:
        raise QelensError(
            f"{document.name} has {len(rows)} rows with a source, a translation and a score, and "
            f"training needs {MIN_ROWS}. own.reading.score_column names the scores' column."
        )
    if left_out:
        log.warning("Left out %d rows that lack a source, a translation or a score.", left_out)
    table = pd.DataFrame(rows, columns=["source", "translation", "score"])
    quality = (table["score"] - settings.worst_score) / (settings.best_score - settings.worst_score)
    # As when scores from 0 to 1 meet a scale to 100, whichever end of it is the best.
    from_lowest = quality if settings.best_score > settings.worst_score else 1 - quality
    if not quality.between(0, 1).all() or from_lowest.max() <= 0.1:
        raise QelensError(
            f"The scores run from {table['score'].min():g} to {table['score'].max():g}. Give the "
            "ends of their scale as own.worst_score and own.best_score."
        )
    # Every result has an HTER, and this table has none, so it mirrors the score.
    return table.assign(da=100 * quality, hter=1 - quality)
