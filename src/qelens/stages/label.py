"""The release's word labels: signals, weighted on dev, score the words of the train split."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from qelens.atomic import atomic_output
from qelens.attribution.attention_x_gradient import AttentionTimesGradient
from qelens.attribution.base import WordScores
from qelens.attribution.signal import word_signal
from qelens.attribution.word_head import WordHead
from qelens.corpus.tables import read_table, sample
from qelens.evaluation.selection import best_views
from qelens.model.model import Model
from qelens.release.aligner import Aligner
from qelens.release.mixture import Mixture, Signals, ablation, error_share
from qelens.release.signals import TEACHER_SIGNALS, TEXT_SIGNALS, teacher_signals, text_signals
from qelens.stages.attribute import rows_with_errors
from qelens.stages.settings import ReleaseSettings
from qelens.stages.train import encode, pretrained_folder

LABELS_FILE, MIXTURE_FILE, ABLATION_FILE = "labels.parquet", "mixture.json", "signals.csv"
_HEAD_BLOCKS = 2  # the top blocks, where attention finds errors and gradients are cheap


def load_aligner(settings: ReleaseSettings) -> Aligner:
    with TemporaryDirectory() as scratch:
        return Aligner(pretrained_folder(settings.aligner, Path(scratch)), settings.aligner_layer)


def store_signals(data: Path, pair: str, settings: ReleaseSettings, out: Path) -> None:
    """Write the signals that need no teacher to the Parquet file `out`, for both rounds."""
    train = _without_tags(read_table(data, pair, "train"))
    splits = {
        "train": sample(train, settings.teacher.rows, settings.teacher.seed),
        "dev": rows_with_errors(data, pair, "dev", settings.mixture_rows),
    }
    signals = text_signals(load_aligner(settings), train, pd.concat(splits.values()))
    signals = signals.map(np.ravel).assign(split=np.repeat([*splits], [*map(len, splits.values())]))
    with atomic_output(out) as draft:
        signals.to_parquet(draft)


def label(
    data: Path, signals: Path, teacher: Path | None, pair: str, settings: ReleaseSettings, out: Path
) -> None:
    """Write the folder `out`: soft labels, the mixture's weights, and what each signal adds."""
    stored = dict(iter(pd.read_parquet(signals).groupby("split")))
    dev = read_table(data, pair, "dev").loc[stored["dev"].index]
    train = _without_tags(read_table(data, pair, "train")).loc[stored["train"].index]
    if teacher:
        train = sample(train, settings.student_rows.get(pair))
    names = list(TEXT_SIGNALS)
    on_dev, on_train = _signals(stored["dev"], dev), _signals(stored["train"], train)
    if teacher:
        measure = _with_attention if settings.attention_signal else _word_head_alone
        dev_scores, train_scores = measure(Model.load(teacher), dev, train)
        names += TEACHER_SIGNALS[: len(dev_scores[0].target)]
        on_dev = list(map(_joined, on_dev, dev_scores, strict=True))
        on_train = list(map(_joined, on_train, train_scores, strict=True))
    mixture = Mixture.fit(names, on_dev, dev)
    labels = [
        mixture.labels(words, error_share(row.hter, row.da), settings.sharpness)
        for words, row in zip(on_train, train.itertuples(), strict=True)
    ]
    with atomic_output(out) as draft:
        draft.mkdir()
        pd.DataFrame({"labels": labels}, train.index).to_parquet(draft / LABELS_FILE)
        (draft / MIXTURE_FILE).write_text(mixture.model_dump_json(indent=1), encoding="utf-8")
        additions = ablation(names, on_dev, dev)
        additions.insert(0, "pair", pair)
        additions.to_csv(draft / ABLATION_FILE, index=False, float_format="%.4f")


def _without_tags(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=["tags", "gap_tags", "source_tags"])


def _signals(stored: pd.DataFrame, rows: pd.DataFrame) -> list[Signals]:
    shape = (len(TEXT_SIGNALS), -1)
    return [
        Signals(row.source.reshape(shape), row.target.reshape(shape), row.links, surprisal)
        for row, surprisal in zip(
            stored.loc[rows.index].itertuples(), rows["surprisal_sum"], strict=True
        )
    ]


def _joined(signals: Signals, scores: WordScores) -> Signals:
    return signals._replace(
        source=np.vstack([signals.source, scores.source]),
        target=np.vstack([signals.target, scores.target]),
    )


def _word_head_alone(teacher: Model, *tables: pd.DataFrame) -> list[list[WordScores]]:
    head = WordHead(teacher)
    return [head.attribute(encode(teacher, table), "Teacher's signals") for table in tables]


def _with_attention(
    teacher: Model, dev: pd.DataFrame, train: pd.DataFrame
) -> list[list[WordScores]]:
    """The word head, and the mean of the attention heads that are best on dev."""
    attention = AttentionTimesGradient(teacher)
    views = attention.all_views()[-_HEAD_BLOCKS * teacher.network.encoder.heads :]
    dev_scores = teacher_signals(teacher, views, encode(teacher, dev))
    targets = [words.target[1:] for words in dev_scores]
    heads = best_views(views, dev["tags"], targets, attention.views_to_choose)
    chosen = [1 + views.index(head) for head in heads]

    def averaged(scores: WordScores, rows: list[int] | slice) -> WordScores:
        return WordScores(
            *(np.vstack([side[0], word_signal(side[rows], absolute=False)]) for side in scores)
        )

    train_scores = teacher_signals(teacher, heads, encode(teacher, train))
    return [
        [averaged(scores, chosen) for scores in dev_scores],
        [averaged(scores, slice(1, None)) for scores in train_scores],
    ]
