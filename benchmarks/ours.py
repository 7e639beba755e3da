"""qelens as a contender, and the CPU's rate of matrix products."""

import tempfile
import time
from pathlib import Path

import torch
from race import Rows, Run

from qelens import Highlighter
from qelens.attribution import attributor_class
from qelens.model.hardware import PRECISIONS
from qelens.model.losses import Example
from qelens.model.model import Model
from qelens.model.recipe import Recipe
from qelens.model.training import fit
from qelens.stages.train import new_model


def highlighting(model: Path, precision: str | None = None) -> Run:
    highlighter = Highlighter.load(model, precision=precision)
    return lambda rows: [r["score"] for r in highlighter.highlight(*zip(*rows, strict=True))]


def attribution(folder: Path, method: str) -> Run:
    """With the method's defaults, which for XLM-R-base include layer 10."""
    model = Model.load(folder)
    attributor, encode = attributor_class(method)(model), model.vocabulary.encode_pretokenized
    return lambda rows: attributor.attribute(encode(*zip(*rows, strict=True)))


def training(recipe: Recipe) -> Run:
    scratch = tempfile.TemporaryDirectory()
    model = new_model(["ro-en"], "da", recipe, Path(scratch.name))

    def run(rows: Rows) -> None:
        pairs = model.vocabulary.encode_pretokenized(*zip(*rows, strict=True))
        checkpoint = Path(scratch.name, "checkpoint")
        fit(model, [Example(pair, da=50) for pair in pairs], recipe, lambda: 0, checkpoint)
        checkpoint.unlink()

    return run


def matrix_rate(precision: str) -> float:
    """Operations a second, at best, for a product of the shape of XLM-R's largest."""
    inputs, weight = torch.rand(1024, 768) * 60, torch.rand(3072, 768) * 60
    if precision == "int8":
        operator, ones = torch.ops.onednn, torch.ones(len(weight))
        packed = operator.qlinear_prepack(weight.to(torch.int8), None)
        multiply, scales = operator.qlinear_pointwise, (ones, (ones * 0).long())
        output = (None, 1.0, 0, torch.float32, "none", [], "")
        arguments = (inputs.to(torch.uint8), 1.0, 0, packed, *scales, *output)
    else:
        multiply = torch.nn.functional.linear
        arguments = (inputs.to(PRECISIONS[precision]), weight.to(PRECISIONS[precision]))
    seconds = []
    for _ in range(30):
        started = time.perf_counter()
        multiply(*arguments)
        seconds.append(time.perf_counter() - started)
    return 2 * len(inputs) * weight.numel() / min(seconds)
