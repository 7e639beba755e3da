"""Students of 8, 10 and 12 blocks, each trained briefly from the encoder on the same labels.

    python benchmarks/depth.py    # needs the release pipeline's first round of labels

They train on the paper's three pairs, so the other four show how a depth carries over.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from qelens.attribution.word_head import WordHead
from qelens.corpus.mlqe_pe import PAIRS
from qelens.corpus.tables import read_table, sample
from qelens.evaluation.metrics import mean_auc, pearson
from qelens.evaluation.protocols import da_below_70
from qelens.model.losses import Example
from qelens.model.model import Model
from qelens.model.training import fit
from qelens.stages.distil import labelled_examples, labelled_rows
from qelens.stages.settings import load_settings
from qelens.stages.train import encode, new_model

TRAINED, UNSEEN = PAIRS[:3], PAIRS[3:]
TRAIN_ROWS, DEV_ROWS = 800, 200  # of each pair


def dev_figures(model: Model, data: Path, pair: str) -> tuple[float, float]:
    dev = sample(read_table(data, pair, "dev"), DEV_ROWS)
    outputs = WordHead(model).score(encode(model, dev))
    low = dev.assign(logits=[words.target[0] for _, words in outputs])[da_below_70(dev)]
    return mean_auc(low["tags"], low["logits"]), pearson([s[0] for s, _ in outputs], dev["da"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--run", type=Path, default="runs/release")
    run = parser.parse_args().run
    student = load_settings(Path("params.yaml")).release.student
    print("| Blocks | AUC, trained pairs | Pearson | AUC, other pairs | Pearson |")
    print("| --- | --- | --- | --- | --- |")
    for blocks in (8, 10, 12):
        recipe = student.model_copy(update={"blocks": blocks, "frozen_blocks": blocks // 4})
        with tempfile.TemporaryDirectory() as scratch:
            model = new_model(TRAINED, "student", recipe, Path(scratch))
            examples: list[Example] = []
            for pair in TRAINED:
                rows = labelled_rows(run / "data", pair, run / "labels-1" / f"{pair}.parquet")
                examples += labelled_examples(model, sample(rows, TRAIN_ROWS))
            fit(model, examples, recipe, lambda: 0, Path(scratch, "checkpoint"))
        figures = [
            np.mean([dev_figures(model, run / "data", pair) for pair in pairs], axis=0)
            for pairs in (TRAINED, UNSEEN)
        ]
        print(f"| {blocks} | {' | '.join(f'{value:.3f}' for value in np.ravel(figures))} |")
