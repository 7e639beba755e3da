"""Calibration of a student's or an ensemble's risks and thresholds, on dev."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from qelens.atomic import atomic_output
from qelens.attribution.signal import risks
from qelens.attribution.word_head import WordHead
from qelens.corpus.tables import read_table, sample
from qelens.errors import QelensError
from qelens.evaluation.metrics import mean_auc, pearson
from qelens.evaluation.protocols import da_below_70
from qelens.evaluation.selection import fit_calibration
from qelens.model.folder import copy_model
from qelens.model.int8 import measuring_ranges
from qelens.model.manifest import AttributorSettings, Manifest
from qelens.model.model import Model, write_weights
from qelens.release.thresholds import BAD_DA, choose_thresholds
from qelens.stages.settings import ReleaseSettings
from qelens.stages.train import encode

_RANGE_ROWS = 30  # translations of each pair; more would only add rare extremes
_CLEAN_ROWS = 100  # post-edits of each pair


def calibrate(data: Path, student: Path, settings: ReleaseSettings, out: Path) -> None:
    """Copy the model to `out`, with calibration, thresholds, dev metrics and ranges for int8."""
    model = Model.load(student)
    scored = partial(_scored, model, data, settings.pairs)
    with measuring_ranges(model.network.encoder) as ranges:
        scored(_RANGE_ROWS)
        clean = scored(_CLEAN_ROWS, "post_edit")
    manifest = _fitted(model.manifest, scored(settings.calibration_rows), clean)
    with atomic_output(out) as draft:
        copy_model(student, draft, manifest)
        write_weights(model.weights | ranges, draft)


def join(data: Path, members: Sequence[Path], settings: ReleaseSettings, out: Path) -> None:
    """Write the folder `out`: a manifest for the mean of some models, calibrated as one."""
    first, *others = models = [Model.load(member) for member in members]
    if any(other.vocabulary.subwords() != first.vocabulary.subwords() for other in others):
        raise QelensError("The members of an ensemble must have the same subwords.")
    scored = partial(_scored, replace(first, partners=others), data, settings.pairs)
    manifest = _fitted(
        first.manifest, scored(settings.calibration_rows), scored(_CLEAN_ROWS, "post_edit")
    )
    manifests = [model.manifest for model in models]
    update = {
        "members": [
            m.resolve().relative_to(out.resolve(), walk_up=True).as_posix() for m in members
        ],
        "supervision": "; ".join(dict.fromkeys(own.supervision for own in manifests)),
        "pairs": list(dict.fromkeys(pair for own in manifests for pair in own.pairs)),
        "data_digests": dict(item for own in manifests for item in own.data_digests.items()),
    }
    with atomic_output(out) as draft:
        draft.mkdir()
        manifest.model_copy(update=update).write(draft)


def _fitted(manifest: Manifest, dev: pd.DataFrame, clean: pd.DataFrame) -> Manifest:
    calibrations = {
        side: fit_calibration(dev[f"{side}_logits"], dev["predicted_hter"], dev[tags])
        for side, tags in (("source", "source_tags"), ("target", "tags"))
    }

    def word_risks(rows: pd.DataFrame, side: str) -> list[np.ndarray]:
        scores = zip(rows[f"{side}_logits"], rows["predicted_hter"], strict=True)
        return [risks(logits, hter, calibrations[side]) for logits, hter in scores]

    def peaks_and_scores(rows: pd.DataFrame) -> np.ndarray:
        sides = zip(word_risks(rows, "source"), word_risks(rows, "target"), strict=True)
        peaks = [max(source.max(), target.max()) for source, target in sides]
        return np.column_stack([peaks, rows["predicted_da"]])

    thresholds = choose_thresholds(
        np.concatenate(word_risks(dev, "target")),
        np.concatenate(dev["tags"].to_list()),
        [peaks_and_scores(rows) for _, rows in clean.groupby(level="pair")],
        peaks_and_scores(dev[dev["da"] < BAD_DA]),
    )
    metrics = {}
    for pair, rows in dev.groupby(level="pair", sort=False):
        low = rows[da_below_70(rows)]
        metrics[f"{pair}.auc"] = round(mean_auc(low["tags"], low["target_logits"]), 4)
        metrics[f"{pair}.pearson"] = round(pearson(rows["predicted_da"], rows["da"]), 4)
    word_head = AttributorSettings(
        source_calibration=calibrations["source"], target_calibration=calibrations["target"]
    )
    update = {
        "attributors": {"word_head": word_head},
        "thresholds": thresholds,
        "dev_metrics": metrics,
    }
    return manifest.model_copy(update=update)


def _scored(
    model: Model, data: Path, pairs: list[str], size: int | None, translations: str = "translation"
) -> pd.DataFrame:
    tables = {pair: sample(read_table(data, pair, "dev"), size) for pair in pairs}
    rows = pd.concat(tables, names=["pair", "row"])
    outputs = WordHead(model).score(encode(model, rows, translations), "Scoring dev")
    return rows.assign(
        predicted_da=[scores[0] for scores, _ in outputs],
        predicted_hter=[scores[1] for scores, _ in outputs],
        source_logits=[words.source[0] for _, words in outputs],
        target_logits=[words.target[0] for _, words in outputs],
    )
