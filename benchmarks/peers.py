"""The stock ways to do what qelens does, on the same weights, each with its best settings."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from race import Rows, Run
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSequenceClassification, PreTrainedTokenizerFast
from transformers.utils import logging

from qelens.attribution.base import by_word
from qelens.model.batch import Batch
from qelens.model.hardware import PRECISIONS, Hardware
from qelens.model.model import Model
from qelens.text.subwords import UNKNOWN

logging.set_verbosity_error()
logging.disable_progress_bar()
_SUBWORDS_FOR_A_CORE = 256
_NAMES = {"mix": "attention.output.dense", "expand": "intermediate.dense", "shrink": "output.dense"}


def tokenizer_of(encoder: Path) -> PreTrainedTokenizerFast:
    return PreTrainedTokenizerFast(
        tokenizer_file=str(encoder / "tokenizer.json"), pad_token="<pad>"
    )


def sorted_batches(
    tokenizer: PreTrainedTokenizerFast, rows: Rows, size: int | None = None
) -> Iterator[dict[str, Tensor]]:
    """By default, as many as suit one core."""
    ids = sorted(tokenizer(*map(list, zip(*rows, strict=True)))["input_ids"], key=len)
    size = size or max(1, _SUBWORDS_FOR_A_CORE * len(ids) // sum(map(len, ids)))
    for start in range(0, len(ids), size):
        yield dict(tokenizer.pad({"input_ids": ids[start : start + size]}, return_tensors="pt"))


def classifier(encoder: Path, precision: str = "fp32") -> nn.Module:
    """With an untrained head, which is the same in every peer."""
    stock = AutoModelForSequenceClassification.from_pretrained(
        encoder, num_labels=1, dtype=PRECISIONS[precision]
    )
    generator = torch.Generator().manual_seed(0)
    for weight in stock.classifier.parameters():
        weight.data = (torch.randn(weight.shape, generator=generator) * 0.02).to(weight.dtype)
    return stock


def _scoring(
    encoder: Path, score: Callable[[dict[str, Tensor]], np.ndarray], size: int | None = None
) -> Run:
    """Scores come in order of length. With no `size`, each core takes batches of its own."""
    tokenizer = tokenizer_of(encoder)
    each = map if size else ThreadPoolExecutor(torch.get_num_threads()).map
    return lambda rows: np.vstack([*each(score, sorted_batches(tokenizer, rows, size))]).ravel()


def transformers_score(encoder: Path, precision: str) -> Run:
    device = Hardware.detect().device
    stock = classifier(encoder, precision).to(device)

    @torch.inference_mode()
    def score(batch: dict[str, Tensor]) -> np.ndarray:
        logits = stock(**{name: ids.to(device) for name, ids in batch.items()}).logits
        return logits.float().cpu().numpy()

    return _scoring(encoder, score, 512 if device.type == "cuda" else 16)


def export_onnx(encoder: Path, folder: Path) -> None:
    """Write fp32.onnx and, for ONNX Runtime, int8.onnx."""
    from onnxruntime.quantization import quantize_dynamic

    example = next(sorted_batches(tokenizer_of(encoder), [("a", "b c"), ("d e f", "g")], 2))
    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        classifier(encoder),
        tuple(example[name] for name in names),
        folder / "fp32.onnx",
        input_names=names,
        dynamic_axes={name: {0: "rows", 1: "subwords"} for name in names},
        dynamo=False,
    )
    quantize_dynamic(
        folder / "fp32.onnx",
        folder / "int8.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=torch.backends.cpu.get_cpu_capability() == "AVX2",  # or its sums overflow
    )


def _arrays(batch: dict[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: ids.numpy() for name, ids in batch.items()}


def onnx_runtime_score(encoder: Path, file: Path) -> Run:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return _scoring(encoder, lambda batch: session.run(None, _arrays(batch))[0])


def openvino_score(encoder: Path, file: Path) -> Run:
    import openvino

    threads = dict.fromkeys(["INFERENCE_NUM_THREADS", "NUM_STREAMS"], torch.get_num_threads())
    compiled = openvino.Core().compile_model(file, "CPU", threads)
    return _scoring(encoder, lambda batch: compiled.create_infer_request().infer(_arrays(batch))[0])


def transformers_training(encoder: Path, mixed_precision: bool) -> Run:
    device, tokenizer = Hardware.detect().device, tokenizer_of(encoder)
    stock = classifier(encoder).to(device).train()
    optimizer = torch.optim.AdamW(stock.parameters(), 2e-5, fused=True)

    def run(rows: Rows) -> None:
        for start in range(0, len(rows), 16):
            (batch,) = sorted_batches(tokenizer, rows[start : start + 16], 16)
            batch["labels"] = torch.zeros(len(batch["input_ids"]))
            with torch.autocast(device.type, torch.bfloat16, enabled=mixed_precision):
                loss = stock(**{name: value.to(device) for name, value in batch.items()}).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        loss.item()  # waits for a GPU

    return run


class StockCopy(nn.Module):
    """A qelens sentence model as a transformers model, with one layer scaled for Captum."""

    def __init__(self, exact: Model, layer: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(exact.encoder_folder, add_pooling_layer=False)
        network = exact.network.requires_grad_(False)
        for ours, theirs in zip(network.encoder.blocks, self.encoder.encoder.layer, strict=True):
            attention = theirs.attention.self
            parts = (attention.query, attention.key, attention.value)
            for part, weight in zip(parts, ours.get_parameter("qkv.weight").chunk(3), strict=True):
                part.weight.data = weight
            for name, stock_name in _NAMES.items():
                theirs.get_submodule(stock_name).weight.data = ours.get_parameter(f"{name}.weight")
        self.encoder.requires_grad_(False).to(exact.hardware.device, dtype)
        self.head = nn.Sequential(network.sentence_hidden, nn.Tanh(), network.sentence_output)
        self.tap, self.scale = nn.Identity(), torch.ones(1)
        self.encoder.encoder.layer[layer - 1].register_forward_hook(
            lambda _, __, hidden: self.tap(hidden * self.scale[:, None, None].to(hidden))
        )

    def forward(self, scale: Tensor, ids: Tensor) -> Tensor:
        self.scale = scale
        return self.head(self.encoder(ids).last_hidden_state[:, 0].float())[:, 0]


def captum_gradients(folder: Path, layer: int, precision: str) -> Run:
    """Gives each pair's target words' scores, from Captum's default of 50 steps."""
    import captum.attr

    exact = Model.load(folder, Hardware.detect(precision="fp32"))
    stock, device = StockCopy(exact, layer, PRECISIONS[precision]), exact.hardware.device
    method = captum.attr.LayerIntegratedGradients(stock, stock.tap)

    def one(batch: Batch) -> np.ndarray:
        scale = torch.ones(1, device=device)
        scores = method.attribute(scale, scale * 0, additional_forward_args=batch.ids.to(device))
        return by_word(-scores.detach().sum(-1)[None], batch)[0].target

    encode = exact.vocabulary.encode_pretokenized
    return lambda rows: [one(Batch.of([pair], device)) for pair in encode(*zip(*rows, strict=True))]


def captum_lime(encoder: Path, precision: str, samples: int) -> Run:
    """A feature for each word. Captum puts a baseline in a word's place, and cannot remove it."""
    import captum.attr

    device, tokenizer = Hardware.detect().device, tokenizer_of(encoder)
    stock = classifier(encoder, precision).to(device)
    method = captum.attr.Lime(lambda ids: stock(ids).logits.float())

    def one(source: str, translation: str) -> Tensor:
        encoded = tokenizer(source, translation)
        words = list(zip(encoded.sequence_ids(), encoded.word_ids(), strict=True))
        features = {word: number for number, word in enumerate(dict.fromkeys(words))}
        return method.attribute(
            torch.tensor([encoded["input_ids"]], device=device),
            baselines=UNKNOWN,
            feature_mask=torch.tensor([[features[word] for word in words]], device=device),
            n_samples=samples,
            perturbations_per_eval=samples if device.type == "cuda" else 20,
        )

    return lambda rows: [one(*row).cpu().numpy() for row in rows]
