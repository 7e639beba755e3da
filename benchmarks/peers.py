"""The stock ways to do what qelens does, on the same weights, each with its best settings."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSequenceClassification, PreTrainedTokenizerFast
from transformers.utils import logging

from qelens.model.hardware import Hardware
from qelens.model.model import Model

Rows = Sequence[tuple[str, str]]
Run = Callable[[Rows], object]

logging.set_verbosity_error()
logging.disable_progress_bar()
_NAMES = {"mix": "attention.output.dense", "expand": "intermediate.dense", "shrink": "output.dense"}


def tokenizer_of(encoder: Path) -> PreTrainedTokenizerFast:
    return PreTrainedTokenizerFast(
        tokenizer_file=str(encoder / "tokenizer.json"), pad_token="<pad>"
    )


def sorted_batches(
    tokenizer: PreTrainedTokenizerFast, rows: Rows, size: int
) -> Iterator[dict[str, Tensor]]:
    ids = sorted(tokenizer(*map(list, zip(*rows, strict=True)))["input_ids"], key=len)
    for start in range(0, len(ids), size):
        yield dict(tokenizer.pad({"input_ids": ids[start : start + size]}, return_tensors="pt"))


def classifier(encoder: Path, dtype: torch.dtype = torch.float32) -> nn.Module:
    return AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=1, dtype=dtype)


def _batch_size(hardware: Hardware) -> int:
    return 512 if hardware.device.type == "cuda" else 16


def transformers_score(encoder: Path, dtype: torch.dtype) -> Run:
    hardware, tokenizer = Hardware.detect(), tokenizer_of(encoder)
    stock = classifier(encoder, dtype).to(hardware.device)

    @torch.inference_mode()
    def run(rows: Rows) -> list[Tensor]:
        return [
            stock(**{name: ids.to(hardware.device) for name, ids in batch.items()}).logits.cpu()
            for batch in sorted_batches(tokenizer, rows, _batch_size(hardware))
        ]

    return run


def export_onnx(encoder: Path, file: Path) -> None:
    example = next(sorted_batches(tokenizer_of(encoder), [("a", "b c"), ("d e f", "g")], 2))
    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        classifier(encoder),
        tuple(example[name] for name in names),
        file,
        input_names=names,
        dynamic_axes={name: {0: "rows", 1: "subwords"} for name in names},
        dynamo=False,
    )


def _exported_score(encoder: Path, call: Callable[[dict], object]) -> Run:
    tokenizer = tokenizer_of(encoder)
    return lambda rows: [
        call({name: ids.numpy() for name, ids in batch.items()})
        for batch in sorted_batches(tokenizer, rows, 16)
    ]


def onnx_runtime_score(encoder: Path, file: Path) -> Run:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(file, options)
    return _exported_score(encoder, lambda inputs: session.run(None, inputs))


def openvino_score(encoder: Path, file: Path) -> Run:
    import openvino

    threads = {"INFERENCE_NUM_THREADS": torch.get_num_threads()}
    return _exported_score(encoder, openvino.Core().compile_model(file, "CPU", threads))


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
