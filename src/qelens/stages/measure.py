"""Measuring a student through the Highlighter, so that the figures are what users get."""

from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from qelens.atomic import atomic_output
from qelens.corpus import eval4nlp
from qelens.corpus.tables import EVAL4NLP, MLQE_PE, read_table, sample, table_path
from qelens.evaluation.protocols import all_errors
from qelens.evaluation.stored import Origin, Stored
from qelens.highlight.highlighter import Highlighter
from qelens.records import Word
from qelens.release.behaviour import run_suite
from qelens.release.span_quality import calibration_bins, span_figures, word_outcomes
from qelens.release.synthetic import align_post_edits, by_direction
from qelens.stages.baselines import untrained_baselines
from qelens.stages.label import load_aligner
from qelens.stages.settings import ReleaseSettings

SPANS_FILE, CALIBRATION_FILE = "spans.csv", "calibration.csv"


def measure(data: Path, model: Path, settings: ReleaseSettings, out: Path) -> None:
    """Store the scores on every test set in the folder `out`, with the quality of the spans."""
    highlighter = Highlighter.load(model)
    learned = highlighter.manifest.model_dump(include={"objective", "supervision"})
    test_sets = [(MLQE_PE, pair) for pair in settings.pairs] + [
        (EVAL4NLP, pair)
        for pair in eval4nlp.PAIR_ROWS
        if table_path(data, pair, "test", EVAL4NLP).exists()
    ]
    spans, words = [], []
    with atomic_output(out) as draft:
        for dataset, pair in test_sets:
            gold = read_table(data, pair, "test", dataset)
            results = highlighter.highlight(gold["source"], gold["translation"], pretokenized=True)
            origin = Origin(dataset=dataset, pair=pair, split="test", **learned)
            scores = [(result["score"], result["hter"]) for result in results]
            risks = [(_risks(r["source_words"]), _risks(r["words"])) for r in results]
            for_words = {
                "method": "student",
                "views": [str(highlighter.model.forward_network.depth)],
                "absolute": True,
            }
            stored = [
                Stored(origin, pd.DataFrame(scores, gold.index, ["da", "hter"])),
                Stored.of_words(origin.model_copy(update=for_words), gold.index, risks),
            ]
            spans.append({"dataset": dataset, "pair": pair, **span_figures(results, gold)})
            if dataset == MLQE_PE:
                stored += untrained_baselines(gold[all_errors(gold)], pair)
                words.append(word_outcomes(results, gold))
            for item in stored:
                item.write(draft / f"{dataset}.{pair}.{item.origin.method or 'sentences'}.parquet")
        for name, table in (
            (SPANS_FILE, pd.DataFrame(spans)),
            (CALIBRATION_FILE, calibration_bins(pd.concat(words, ignore_index=True))),
        ):
            table.to_csv(draft / name, index=False, float_format="%.4f")


def behaviour(data: Path, model: Path, settings: ReleaseSettings, split: str, out: Path) -> None:
    """Run the behaviour suite on a split's post-edits, and write its table to `out`."""
    highlighter = Highlighter.load(model)
    # The corpus repeats some sources between splits and between pairs.
    seen = set(pd.concat(read_table(data, pair, "train")["source"] for pair in settings.pairs))
    aligner, sentences = load_aligner(settings), []
    for pair in settings.pairs:
        table = read_table(data, pair, split)
        rows = sample(table[~table["source"].isin(seen)], settings.behaviour_rows, seed=1)
        sentences += align_post_edits(aligner, pair, rows)
    table = run_suite(highlighter, by_direction(sentences, Random(0)))
    with atomic_output(out) as draft:
        table.to_csv(draft, index=False, float_format="%.4f")


def _risks(words: list[Word]) -> np.ndarray:
    return np.array([[word["risk"] for word in words]])
