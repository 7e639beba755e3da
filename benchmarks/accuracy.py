"""What speed costs in accuracy, on dev."""

from pathlib import Path

import numpy as np
import pandas as pd
import peers

from qelens.attribution.integrated_gradients import IntegratedGradients
from qelens.attribution.word_head import WordHead
from qelens.corpus.mlqe_pe import PAIRS
from qelens.corpus.tables import read_table, sample
from qelens.evaluation.metrics import mean_auc, pearson
from qelens.evaluation.protocols import da_below_70
from qelens.model.hardware import Hardware
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.stages.train import encode


def of_precision(folder: Path, data: Path, count: int) -> None:
    """The default against fp32. Turned round, a pair is a direction with no scores in train."""
    hardware = {"default": Hardware.detect(), "fp32": Hardware.detect(precision="fp32")}
    heads = {name: WordHead(Model.load(folder, chosen)) for name, chosen in hardware.items()}
    turned = {"source": "translation", "translation": "source", "source_tags": "tags"}
    dev = [sample(read_table(data, pair, "dev"), count) for pair in PAIRS]
    unseen = [table.drop(columns="tags").rename(columns=turned) for table in dev[:3]]
    print(f"\n### Accuracy\n\n| {count} dev rows a pair | Precision | Word AUC | Pearson |")
    print("|" + " --- |" * 4)
    for title, tables in (("Seven pairs", dev), ("en-ro, en-et and en-ne", unseen)):
        for name, head in heads.items():
            figures = [_auc_and_pearson(head, table) for table in tables]
            print("| {} | {} | {:.4f} | {:.4f} |".format(title, name, *np.mean(figures, 0)))

    model = heads["default"].model
    pairs = [pair for table in dev for pair in encode(model, table[:30])]
    alone = np.concatenate([model.scores([pair]) for pair in pairs])
    gap = abs(alone - model.scores(pairs))[:, 0].max()
    print(f"\nAlone or in a batch, {len(pairs)} scores differ by at most {gap:.2f} points.")


def of_models(folders: dict[str, Path], data: Path, count: int) -> None:
    heads = [WordHead(Model.load(folder)) for folder in folders.values()]
    print(f"\n### Word AUC, Pearson\n\n| {count} dev rows | {' | '.join(folders)} |")
    print("|" + " --- |" * (1 + len(heads)))
    for pair in PAIRS:
        table = sample(read_table(data, pair, "dev"), count)
        cells = ("{:.3f}, {:.3f}".format(*_auc_and_pearson(head, table)) for head in heads)
        print(f"| {pair} | {' | '.join(cells)} |")


def of_fewer_steps(folder: Path, data: Path, layer: int) -> None:
    """Captum is too slow for a dev set, so show that our 50 steps in fp32 can stand in for it."""
    model, exact = Model.load(folder), Model.load(folder, Hardware.detect(precision="fp32"))
    ours = IntegratedGradients(model, AttributorSettings(views=[str(layer)]))
    thorough = IntegratedGradients(exact, AttributorSettings(views=[str(layer)], steps=50))
    dev = read_table(data, model.manifest.pairs[0], "dev")
    dev = sample(dev[da_below_70(dev)], 100)
    found = {method: method.attribute(encode(model, dev)) for method in (ours, thorough)}
    first = dev[["source", "translation"]][:1].to_numpy()
    (theirs,) = peers.captum_gradients(folder, layer, "fp32")(first)
    gap = abs(found[thorough][0].target - theirs).max() / abs(theirs).max()
    print(f"\nOur 50 steps in fp32 differ from Captum's by {gap:.1e} of its largest score.")
    for name, method in ((f"{ours.steps} steps", ours), ("50 steps in fp32", thorough)):
        auc = mean_auc(dev["tags"], [words.target[0] for words in found[method]])
        print(f"Dev AUC on {len(dev)} rows, {name}: {auc:.4f}")


def _auc_and_pearson(head: WordHead, table: pd.DataFrame) -> tuple[float, float]:
    scores, words = zip(*head.score(encode(head.model, table)), strict=True)
    auc = mean_auc(table["tags"], [row.target[0] for row in words])
    return auc, pearson(np.array(scores)[:, 0], table["da"])
