"""Distillation: models that give the score and every word's risk in a single pass."""

import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from safetensors.torch import load_file

from qelens.corpus.tables import read_table, sample
from qelens.model.folder import file_digest
from qelens.model.losses import Example
from qelens.model.manifest import WEIGHTS_FILE, Manifest, Objective
from qelens.model.model import Model
from qelens.release.cases import CLEAN_DA, Case, texts_of
from qelens.release.negations import POOR_DA, negation_cases, with_negation, worsened
from qelens.release.projection import fit_projection
from qelens.release.real_rows import some_joined, some_with_variables
from qelens.release.synthetic import align_post_edits, training_cases
from qelens.release.word_links import WordLinks
from qelens.stages.calibrate import calibrate
from qelens.stages.label import LABELS_FILE, label, load_aligner, store_signals
from qelens.stages.settings import ReleaseSettings
from qelens.stages.train import encode, train_on


def first_round(data: Path, settings: ReleaseSettings, signals: Path, out: Path) -> None:
    """Every step up to the teacher, for runners that want them as one."""
    for pair in settings.pairs:
        store_signals(data, pair, settings, signals / f"{pair}.parquet")
    _round(data, signals, None, settings, out)


def second_round(
    data: Path, signals: Path, teacher: Path, settings: ReleaseSettings, out: Path
) -> None:
    """Every step from the teacher to a calibrated student."""
    with tempfile.TemporaryDirectory() as scratch:
        _round(data, signals, teacher, settings, Path(scratch, "student"))
        calibrate(data, Path(scratch, "student"), settings, out)


def train_on_labels(
    data: Path,
    labels: Path,
    teacher: Path | None,
    settings: ReleaseSettings,
    out: Path,
    checkpoints: Path,
) -> None:
    """Train the teacher or, going on from it, the student. `labels` has a folder for each pair."""
    objective: Objective = "student" if teacher else "teacher"
    recipe = settings.student if teacher else settings.teacher
    synthetic_rows, weight = (
        settings.synthetic_rows[objective],
        settings.post_edit_weight[objective],
    )
    copies = settings.real_copies
    files = {pair: labels / pair / LABELS_FILE for pair in settings.pairs}
    # A student with another encoder learns from the teacher through the labels alone.
    taught = Manifest.read(teacher) if teacher else None
    is_alike = taught and taught.encoder == recipe.encoder
    start = [teacher / WEIGHTS_FILE] if teacher and is_alike else []
    # The weights that read a projection would not know a new one.
    has_projection = taught and is_alike and taught.architecture.word_matcher_rank

    def prepare(model: Model) -> list[Example]:
        for weights in start:
            model.network.load_state_dict(load_file(weights), strict=False)
        aligner, matcher = load_aligner(settings), model.network.word_matcher
        reader = Model.load(start[0].parent) if start else model  # the same, with adapters merged
        examples: list[Example] = []
        links = []
        for pair, file in files.items():
            train = read_table(data, pair, "train")
            rows = train.join(pd.read_parquet(file), how="inner")
            rows, random = sample(rows, recipe.rows, recipe.seed), Random(f"{pair} {recipe.seed}")
            rows = pd.concat([rows] * copies)
            real = some_joined(some_with_variables(rows, random), random)
            encoded = encode(model, real)
            examples += map(Example, encoded, real["da"], real["hter"], real["labels"], strict=True)
            clean = align_post_edits(aligner, pair, sample(train, synthetic_rows, recipe.seed + 1))
            if matcher:
                links.append(WordLinks(reader, clean, random))
            cases = training_cases(clean, links[-1].similar_words if matcher else {}, random)
            examples += [_example(model, case, weight) for case in cases]
            if settings.negated_rows:
                rows = sample(with_negation(pair, train), settings.negated_rows, recipe.seed)
                cases = negation_cases(align_post_edits(aligner, pair, rows), random)
                examples += [_example(model, case, weight) for case in cases]
            poor = sample(train[train["da"] < POOR_DA], settings.worsened_rows, recipe.seed)
            examples += [_score_alone(model, case) for case in worsened(pair, poor, random)]
        if matcher and not has_projection:
            fit_projection(matcher.projection, links, Random(recipe.seed))
        return examples

    inputs = [
        repr((synthetic_rows, weight, copies, settings.aligner, settings.aligner_layer)),
        repr((settings.negated_rows, settings.worsened_rows)),
        *map(file_digest, [*start, *files.values()]),
    ]
    train_on(prepare, data, settings.pairs, objective, recipe, out, checkpoints, inputs)


def _round(
    data: Path, signals: Path, teacher: Path | None, settings: ReleaseSettings, out: Path
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        labels = Path(scratch)
        for pair in settings.pairs:
            label(data, signals / f"{pair}.parquet", teacher, pair, settings, labels / pair)
        train_on_labels(data, labels, teacher, settings, out, labels)


def _example(model: Model, case: Case, post_edit_weight: float) -> Example:
    (encoded,) = model.vocabulary.encode_pretokenized(*texts_of([case]))
    weight = post_edit_weight if case.kind == "clean" else 1.0
    return Example(encoded, case.da, case.hter, case.word_labels, case.da < CLEAN_DA, weight)


def _score_alone(model: Model, case: Case) -> Example:
    unknown = np.full_like(case.word_labels, np.nan)
    return replace(_example(model, case, 1), hter=np.nan, word_labels=unknown)
