"""qelens and its peers, timed in turns on the same rows and threads.

    python benchmarks/speed.py highlight [--exported]   # the shipped model
    python benchmarks/speed.py training
    python benchmarks/speed.py gradients                # needs `dvc repro`'s DA model

`--exported` adds ONNX Runtime and OpenVINO, which you install yourself with onnx.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import captum.attr
import numpy as np
import pandas as pd
import peers
import torch
from peers import Rows, Run

from qelens import Highlighter
from qelens.attribution.base import by_word
from qelens.attribution.integrated_gradients import IntegratedGradients
from qelens.corpus.mlqe_pe import PAIRS
from qelens.corpus.tables import read_table, sample
from qelens.evaluation.metrics import mean_auc
from qelens.evaluation.protocols import da_below_70
from qelens.model.batch import Batch
from qelens.model.hardware import PRECISIONS, Hardware
from qelens.model.losses import Example
from qelens.model.manifest import AttributorSettings
from qelens.model.model import Model
from qelens.model.training import fit
from qelens.stages.settings import load_settings
from qelens.stages.train import encode, new_model

LAYER = 10


def race(contenders: dict[str, tuple[Run, int]], rows: Rows, turns: int) -> None:
    """Each contender takes its number of new rows in each turn. The first is the yardstick."""
    stride = max(count for _, count in contenders.values())
    assert len(rows) >= stride * turns + stride // 4, "there are too few rows"
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for run, count in contenders.values():
        run(rows[-max(1, count // 4) :])  # warm-up
    for turn in range(turns):
        for name, (run, count) in contenders.items():
            started = time.perf_counter()
            run(rows[turn * stride :][:count])
            rates[name].append(count / (time.perf_counter() - started))
    ours = statistics.median(next(iter(rates.values())))
    print("| | Rows a turn | Pairs/s | Range | Ours is |\n| --- | --- | --- | --- | --- |")
    for name, values in rates.items():
        median = statistics.median(values)
        spread = f"{min(values):.4g}–{max(values):.4g}"
        print(
            f"| {name} | {contenders[name][1]} | {median:.4g} | {spread} | {ours / median:.2f}× |"
        )


def stock_precisions() -> list[str]:
    """fp32, and bf16 only where the hardware has it."""
    return ["fp32", "bf16"] if Hardware.detect().dtype == torch.bfloat16 else ["fp32"]


def highlight(options: argparse.Namespace, rows: Rows) -> None:
    def ours(highlighter: Highlighter) -> Run:
        return lambda rows: highlighter.highlight(*zip(*rows, strict=True))

    highlighter, count = Highlighter.load(options.model), 192 * options.scale
    encoder, precision = highlighter.model.encoder_folder, stock_precisions()[-1]
    contenders = {"qelens, score and highlights": (ours(highlighter), count)}
    if highlighter.model.hardware.int8:
        floating = Highlighter.load(options.model, precision=precision)
        contenders[f"qelens in {precision}"] = (ours(floating), count)
    for name in stock_precisions():
        run = peers.transformers_score(encoder, PRECISIONS[name])
        contenders[f"transformers {name}, score alone"] = (run, count)
    with tempfile.TemporaryDirectory() as scratch:
        if options.exported:
            file = Path(scratch, "model.onnx")
            peers.export_onnx(encoder, file)
            contenders["ONNX Runtime fp32, score alone"] = (
                peers.onnx_runtime_score(encoder, file),
                count,
            )
            contenders["OpenVINO, score alone"] = (peers.openvino_score(encoder, file), count)
        race(contenders, rows, options.turns)


def training(options: argparse.Namespace, rows: Rows) -> None:
    recipe = load_settings(options.params).training.model_copy(update={"epochs": 1})
    with tempfile.TemporaryDirectory() as scratch:
        model = new_model(["ro-en"], "da", recipe, Path(scratch))

        def ours(rows: Rows) -> None:
            pairs = model.vocabulary.encode_pretokenized(*zip(*rows, strict=True))
            checkpoint = Path(scratch, "checkpoint")
            fit(model, [Example(pair, da=50) for pair in pairs], recipe, lambda: 0, checkpoint)
            checkpoint.unlink()

        contenders = {"qelens": (ours, 256 * options.scale)}
        for name in stock_precisions():
            run = peers.transformers_training(model.encoder_folder, name == "bf16")
            contenders[f"transformers {name}"] = (run, 32 * options.scale)
        race(contenders, rows, options.turns)


def gradients(options: argparse.Namespace, rows: Rows) -> None:
    folder = options.model or Path("runs/default/models/ro-en/da")
    model, exact = Model.load(folder), Model.load(folder, Hardware.detect(precision="fp32"))
    ours = IntegratedGradients(model, AttributorSettings(views=[str(LAYER)]))
    thorough = IntegratedGradients(exact, AttributorSettings(views=[str(LAYER)], steps=50))

    def encoded(rows: Rows) -> list:
        return model.vocabulary.encode_pretokenized(*zip(*rows, strict=True))

    def with_captum(precision: str) -> Run:
        stock = peers.StockCopy(exact, LAYER, PRECISIONS[precision])
        method, device = (
            captum.attr.LayerIntegratedGradients(stock, stock.tap),
            exact.hardware.device,
        )

        def one(batch: Batch) -> np.ndarray:
            scale = torch.ones(1, device=device)
            scores = method.attribute(
                scale, scale * 0, additional_forward_args=batch.ids.to(device)
            )
            return by_word(-scores.detach().sum(-1)[None], batch)[0].target

        return lambda rows: [one(Batch.of([pair], device)) for pair in encoded(rows)]

    contenders = {"qelens": (lambda rows: ours.attribute(encoded(rows)), 32 * options.scale)}
    for name in stock_precisions():
        contenders[f"Captum {name}, 50 steps"] = (with_captum(name), 2 * options.scale)
    race(contenders, rows, options.turns)

    # Captum is too slow for a dev set, so show that our own 50 steps in fp32 can stand in for it.
    (theirs,) = contenders["Captum fp32, 50 steps"][0](rows[:1])
    gap = abs(thorough.attribute(encoded(rows[:1]))[0].target - theirs).max() / abs(theirs).max()
    print(f"\nOur 50 steps in fp32 differ from Captum's by {gap:.1e} of its largest score.")
    dev = read_table(options.data, "ro-en", "dev")
    dev = sample(dev[da_below_70(dev)], 100)
    for name, attributor in ((f"{ours.steps} steps", ours), ("50 steps in fp32", thorough)):
        scores = [words.target[0] for words in attributor.attribute(encode(model, dev))]
        print(f"Dev AUC on {len(dev)} rows, {name}: {mean_auc(dev['tags'], scores):.4f}")


if __name__ == "__main__":
    races = {race.__name__: race for race in (highlight, training, gradients)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("race", choices=races)
    parser.add_argument("--data", type=Path, default="runs/default/data")
    parser.add_argument("--params", type=Path, default="params.yaml")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the rows, for a GPU")
    parser.add_argument("--exported", action="store_true")
    arguments = parser.parse_args()
    table = pd.concat(read_table(arguments.data, pair, "train") for pair in PAIRS)
    shuffled = table.sample(frac=1, random_state=0)
    texts = list(zip(shuffled["raw_source"], shuffled["raw_translation"], strict=True))
    print(f"{Hardware.detect()}, {torch.get_num_threads()} threads\n")
    races[arguments.race](arguments, texts)
