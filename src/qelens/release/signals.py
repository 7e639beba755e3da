"""The word signals that are mixed into labels. None learned from word tags."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch

from qelens.attribution.attention_x_gradient import AttentionTimesGradient
from qelens.attribution.base import WordScores, by_word
from qelens.model.batch import Batch
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.release.aligner import Aligner
from qelens.release.lexicon import Lexicon
from qelens.text.subwords import Pair

TEXT_SIGNALS = ("aligner", "lexicon", "frequency", "length", "punctuation", "copied")
TEACHER_SIGNALS = ("word_head", "attention_x_gradient")
_FOLDS = 4


def text_signals(aligner: Aligner, train: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """`source` and `target`, each [TEXT_SIGNALS, words], and each source word's nearest `links`.

    A train row's lexicons never saw its own post-edit, which would stand in for its word tags.
    """
    lexicons = []
    for fold in range(_FOLDS):
        own_sources = train["source"][train.index % _FOLDS == fold]
        clean = train[~train["source"].isin(own_sources)]
        texts = clean["source"].to_list(), clean["post_edit"].to_list()
        lexicons.append((Lexicon(*reversed(texts)), Lexicon(*texts)))
    signals = []
    alignments = aligner.align(rows["source"], rows["translation"])
    for row, aligned in zip(rows.itertuples(), alignments, strict=True):
        into_source, into_target = lexicons[row.Index % _FOLDS]
        source = _of_side(row.source, row.translation, aligned.source_distance, into_source)
        target = _of_side(row.translation, row.source, aligned.target_distance, into_target)
        signals.append((source, target, aligned.cosines.argmax(1)))
    return pd.DataFrame(signals, rows.index, ["source", "target", "links"])


def teacher_signals(teacher: Model, heads: list[str], pairs: Sequence[Pair]) -> list[WordScores]:
    """The word head's scores and then each attention head's, from one pass."""
    attention = AttentionTimesGradient(teacher, AttributorSettings(views=heads))

    def run(batch: Batch) -> list[WordScores]:
        top, by_head = attention.top_and_scores(batch)
        return by_word(torch.cat([teacher.network.subword_logits(top)[None], by_head]), batch)

    return teacher.map_batches(run, pairs, "Teacher's signals")


def _of_side(text: str, other: str, distance: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    words, other_words = text.lower().split(), set(other.lower().split())
    return np.array(
        [
            distance,
            -np.log(lexicon.best_probabilities(other, text) + 0.01),
            -np.log1p(lexicon.counts(text)),
            np.log([len(word) for word in words]),
            [not any(map(str.isalnum, word)) for word in words],
            [word in other_words for word in words],
        ],
        dtype=np.float32,
    )
