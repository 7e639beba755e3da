"""Distillation: one student that gives the score and every word's risk in a single pass."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pandas as pd
from safetensors.torch import load_file

from qelens.corpus.tables import read_table, sample
from qelens.model.folder import file_digest
from qelens.model.losses import Example
from qelens.model.manifest import WEIGHTS_FILE
from qelens.model.model import Model
from qelens.release.cases import CLEAN_DA
from qelens.release.synthetic import align_post_edits, training_cases
from qelens.stages.calibrate import calibrate
from qelens.stages.mix import ROUNDS, label, mix
from qelens.stages.settings import ReleaseSettings, Settings
from qelens.stages.train import encode, train_on


def distil(data: Path, teacher: Path, settings: Settings, out: Path, checkpoints: Path) -> None:
    """Every step from a teacher to a calibrated student, for runners that want them as one."""
    release = settings.release
    with tempfile.TemporaryDirectory() as scratch:
        for round_ in range(1, ROUNDS + 1):
            mixtures, labels, student = (
                Path(scratch, f"{name}-{round_}") for name in ("mixtures", "labels", "student")
            )
            mix(data, teacher, release, mixtures)
            for pair in release.pairs:
                label(data, teacher, mixtures, pair, round_, release, labels / f"{pair}.parquet")
            train_student(data, teacher, labels, release, student, checkpoints)
            teacher = student
        calibrate(data, student, release, out)


def train_student(
    data: Path, teacher: Path, labels: Path, settings: ReleaseSettings, out: Path, checkpoints: Path
) -> None:
    """`labels` is a folder with the `label` stage's file for each pair."""
    recipe = settings.student
    files = {pair: labels / f"{pair}.parquet" for pair in settings.pairs}

    def prepare(student: Model) -> list[Example]:
        # Starting from the teacher keeps what that has learned of the sentence scores.
        student.network.load_state_dict(load_file(teacher / WEIGHTS_FILE), strict=False)
        examples: list[Example] = []
        for pair, file in files.items():
            rows = sample(labelled_rows(data, pair, file), recipe.rows, recipe.seed)
            examples += labelled_examples(student, rows)
            clean = sample(rows, settings.synthetic_rows, recipe.seed + 1)
            examples += _synthetic_examples(student, pair, clean, recipe.seed)
        return examples

    inputs = [
        str(settings.synthetic_rows),
        *map(file_digest, [teacher / WEIGHTS_FILE, *files.values()]),
    ]
    train_on(prepare, data, settings.pairs, "student", recipe, out, checkpoints, inputs)


def labelled_rows(data: Path, pair: str, labels: Path) -> pd.DataFrame:
    table = read_table(data, pair, "train").drop(columns=["tags", "source_tags"])
    return table.join(pd.read_parquet(labels), how="inner")


def labelled_examples(model: Model, rows: pd.DataFrame) -> list[Example]:
    return [
        Example(encoded, row.da, row.hter, row.labels)
        for encoded, row in zip(encode(model, rows), rows.itertuples(), strict=True)
    ]


def _synthetic_examples(
    model: Model, pair: str, rows: pd.DataFrame, seed: int
) -> Iterator[Example]:
    for case in training_cases(align_post_edits(model, pair, rows), Random(f"{pair} {seed}")):
        texts = ([" ".join(words)] for words in (case.source, case.target))
        (encoded,) = model.vocabulary.encode_pretokenized(*texts)
        yield Example(encoded, case.da, case.hter, case.word_labels, is_spoilt=case.da < CLEAN_DA)
