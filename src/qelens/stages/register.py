"""Registration: a run's best objective and attributor, with each pair's model for it."""

import logging
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from qelens.atomic import PARTIAL_PREFIX, atomic_output
from qelens.errors import QelensError
from qelens.evaluation.metrics import corpus_metrics, pearson
from qelens.evaluation.selection import Choice
from qelens.evaluation.stored import Stored, files_of_run, read_all
from qelens.model.folder import copy_model
from qelens.model.manifest import MANIFEST_FILE, Manifest
from qelens.registry.record import Record, RowAucs, beats, fingerprint, mean_over_pairs, row_count
from qelens.registry.versions import Version, open_registry
from qelens.stages.settings import Settings

logger = logging.getLogger(__name__)

Candidate = tuple[str, str]  # an objective and a method


def register(
    data: Path,
    models: Sequence[Path],
    results: Sequence[Path],
    choices: Sequence[Path],
    settings: Settings,
    out: Path,
    data_commit: str | None = None,
) -> list[Version]:
    """Register the winners, and copy each into `out` under its registered name.

    `models`, `results` and `choices` are folders to search. Loads no model.
    """
    chosen = [
        choice
        for choice in map(Choice.read, _find(choices, "*.json"))
        if choice.pair in settings.pairs and choice.method in settings.methods
    ]
    dev = {
        (stored.origin.pair, stored.origin.objective, stored.origin.method): stored
        for stored in read_all(files_of_run(results, settings.pairs, settings.methods))
        if stored.origin.split == "dev"
    }
    measured: dict[Candidate, RowAucs] = defaultdict(dict)
    for choice in chosen:
        scores = dev.get((choice.pair, choice.objective, choice.method))
        if not scores or (choice.pair, choice.objective, None) not in dev:
            raise QelensError(
                f"The results lack dev scores of the {choice.objective} model for {choice.pair}, "
                f"for sentences or by {choice.method}."
            )
        aucs = _row_aucs(data, scores, choice.settings.views)
        measured[choice.objective, choice.method][choice.pair] = aucs
    objective, method = winner(measured, settings.pairs)

    versions = []
    with atomic_output(out) as draft:
        for pair in settings.pairs:
            attributors = {
                choice.method: choice.settings
                for choice in sorted(chosen, key=lambda choice: choice.method)
                if (choice.pair, choice.objective) == (pair, objective)
            }
            folder = _model_of(models, pair, objective)
            update = {"attributor": method, "attributors": attributors}
            versions.append(
                _register_copy(
                    folder,
                    Manifest.read(folder).model_copy(update=update),
                    {pair: measured[objective, method][pair]},
                    _pearson(data, dev[pair, objective, None]),
                    settings,
                    draft / f"{settings.registry.name}-{pair}",
                    data_commit,
                )
            )
    return versions


def register_student(
    data: Path, model: Path, settings: Settings, out: Path, data_commit: str | None = None
) -> Version:
    """Measure a distilled model on its pairs' dev data, and register it under its own name."""
    from qelens.attribution.word_head import WordHead
    from qelens.corpus.tables import read_table
    from qelens.model.model import Model
    from qelens.stages.attribute import attribute_rows, rows_with_errors
    from qelens.stages.train import encode

    student = Model.load(model)
    aucs, correlations = {}, []
    for pair in student.manifest.pairs:
        rows, table = rows_with_errors(data, pair, "dev"), read_table(data, pair, "dev")
        scores = attribute_rows(WordHead(student), "word_head", rows, pair, "dev")
        aucs[pair] = _row_aucs(data, scores)
        correlations.append(pearson(student.scores(encode(student, table))[:, 0], table["da"]))
    with atomic_output(out) as draft:
        copy = draft / f"{settings.registry.name}-student"
        correlation = float(np.mean(correlations))
        return _register_copy(
            model, student.manifest, aucs, correlation, settings, copy, data_commit
        )


def winner(measured: dict[Candidate, RowAucs], pairs: Sequence[str]) -> Candidate:
    """The best mean AUC. Those measured on the most rows set the mark for the others."""
    complete = [name for name, aucs in sorted(measured.items()) if set(aucs) == set(pairs)]
    if not complete:
        raise QelensError(f"No method has dev scores for all of {', '.join(pairs)}.")
    complete.sort(key=lambda name: (-row_count(measured[name]), -mean_over_pairs(measured[name])))
    best, *challengers = complete
    for challenger in challengers:
        if beats(measured[challenger], measured[best]):
            best = challenger
    return best


def _register_copy(
    model: Path,
    manifest: Manifest,
    aucs: RowAucs,
    correlation: float,
    settings: Settings,
    copy: Path,
    data_commit: str | None,
) -> Version:
    correlation = round(float(np.nan_to_num(correlation)), 4)  # constant scores have none
    metrics = {
        "auc": round(mean_over_pairs(aucs), 4),
        "auc_rows": float(row_count(aucs)),
        "pearson": correlation,
    }
    update = {"dev_metrics": manifest.dev_metrics | metrics}
    copy_model(model, copy, manifest.model_copy(update=update))
    record = Record(
        fingerprint=fingerprint(copy),
        objective=manifest.objective,
        method=manifest.attributor,
        pearson=correlation,
        row_aucs=aucs,
        data_digests=manifest.data_digests,
        # A mirror's address can hold a password.
        settings=settings.model_dump(mode="json", exclude={"data": {"mirror"}}),
        commit=_code_commit(),
        data_commit=data_commit,
    )
    with open_registry(create=True) as registry:
        version = registry.register(copy.name, copy, record, settings.registry.pearson_margin)
    logger.info("%s", describe(version))
    return version


def describe(version: Version) -> str:
    record = version.record
    return (
        f"{version} is {record.method} on the {record.objective} model: dev AUC {record.auc:.4f} "
        f"on {record.rows} rows, Pearson {record.pearson:.4f}. On arrival it was {version.verdict}."
    )


def _row_aucs(data: Path, scores: Stored, views: Sequence[str] | None = None) -> dict[int, float]:
    aucs = corpus_metrics(scores.gold(data)["tags"], scores.signals("target", views))[:, 0]
    return dict(zip(scores.frame.index.tolist(), aucs.round(4).tolist(), strict=True))


def _pearson(data: Path, sentences: Stored) -> float:
    return pearson(sentences.frame["da"], sentences.gold(data)["da"])


def _model_of(models: Sequence[Path], pair: str, objective: str) -> Path:
    for path in _find(models, MANIFEST_FILE):
        manifest = Manifest.read(path.parent)
        if (manifest.pairs, manifest.objective) == ([pair], objective):
            return path.parent
    raise QelensError(f"The run has no {objective} model for {pair}.")


def _find(folders: Sequence[Path], pattern: str) -> Iterator[Path]:
    for folder in folders:
        for path in sorted(folder.rglob(pattern)):
            if not any(part.startswith(PARTIAL_PREFIX) for part in path.parts):
                yield path


def _code_commit() -> str | None:
    """An image has no git history, so its build sets QELENS_COMMIT."""
    if commit := os.environ.get("QELENS_COMMIT"):
        return commit
    command = ["git", "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
