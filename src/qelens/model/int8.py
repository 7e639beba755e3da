"""Linear layers in int8, for a CPU's forward pass.

XLM-R's activations have a few huge channels, which ruin one scale for a whole tensor. So the
largest stay in floating point, and each of the rest is centred and scaled from its measured
range, with part of that scale moved into the weights, as in SmoothQuant (Xiao et al., 2023).
The ranges are stored with the model, so a pair's scores do not depend on its batch.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from qelens.model.encoder import Encoder, Linear

_SMOOTHING = 0.6
_FLOAT_CHANNELS = 16
ZERO = 128
_RANGE_SUFFIX = ".input_range"


class Int8Weight:
    def __init__(self, weight: Tensor, bias: Tensor | float, shift: Tensor) -> None:
        """`shift` is the level that stands for zero in each input. `weight` is overwritten."""
        # Without VNNI, pairs of products are summed in 16 bits, which full-range weights overflow.
        has_vnni = (
            torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_vnni_supported()
        )
        self.scales = weight.abs().amax(1).clamp_(min=1e-12) / (127 if has_vnni else 63)
        levels = weight.div_(self.scales[:, None]).round_()
        # From the rounded weights: their error then grows with the input, not with the shift.
        # The kernel could undo the shift as a zero point, but would sum the weights on each call.
        self.bias = bias - self.scales * (levels @ shift)
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def multiply(self, levels: Tensor, dtype: torch.dtype) -> Tensor:
        """`levels` is [rows, inputs], from 0 to 255 in int16."""
        # Through signed integers, as torch vectorises neither a cast to uint8 nor addcmul in bf16.
        unsigned = levels.to(torch.int8).view(torch.uint8)
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 0, self.packed, self.scales, self.zeros, self.bias,
            1.0, 0, dtype, "none", [], "",
        )  # fmt: skip


class Int8Linear(nn.Module):
    def __init__(self, linear: Linear, ranges: Tensor, dtype: torch.dtype) -> None:
        """`ranges` is [2, inputs]: each input channel's lowest and highest value."""
        super().__init__()
        weight, ranges = linear.weight.data, ranges.float()
        centre, radius = ranges.mean(0), (ranges[1] - ranges[0]).clamp(min=1e-2) / 2
        reach = weight.abs().amax(0).clamp(min=1e-4)
        self.float_channels = (radius * reach).topk(_FLOAT_CHANNELS).indices
        self.float_weight = weight[:, self.float_channels].T.to(dtype)

        smoothing = radius**_SMOOTHING / reach ** (1 - _SMOOTHING)
        widest = (radius / smoothing).index_fill(0, self.float_channels, 0).max()
        # Rounded to the activations' precision first, so that the weights undo them exactly.
        self.gain = (127 / widest / smoothing).to(dtype)
        shift = (-centre * self.gain).round().index_fill(0, self.float_channels, 0) + ZERO
        self.shift = shift.to(torch.int16)
        weight = (weight / self.gain).index_fill_(1, self.float_channels, 0)
        self.weight = Int8Weight(weight, linear.bias.data, shift)

    def forward(self, inputs: Tensor) -> Tensor:
        levels = (inputs * self.gain).round_().to(torch.int16).add_(self.shift).clamp_(0, 255)
        outputs = self.weight.multiply(levels, inputs.dtype)
        largest = inputs.gather(1, self.float_channels.expand(len(inputs), -1))  # beats indexing
        return outputs.addmm_(largest, self.float_weight)


def range_name(linear: str) -> str:
    """What a linear layer's ranges are called among a model's weights."""
    return f"encoder.{linear}{_RANGE_SUFFIX}"


def is_range(name: str) -> bool:
    return name.endswith(_RANGE_SUFFIX)


@contextmanager
def measuring_ranges(encoder: Encoder) -> Iterator[dict[str, Tensor]]:
    """Yield a dictionary that fills with each linear layer's input ranges as the encoder runs."""
    ranges: dict[str, Tensor] = {}
    lock = threading.Lock()

    def widen(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        seen = torch.stack([inputs[0].amin(0), inputs[0].amax(0)]).half().cpu()
        with lock:  # batches may run at once
            seen = torch.cat([seen, ranges.get(name, seen)])
            ranges[name] = torch.stack([seen.amin(0), seen.amax(0)])

    hooks = [
        linear.register_forward_pre_hook(partial(widen, range_name(name)))
        for name, linear in encoder.linears().items()
    ]
    try:
        yield ranges
    finally:
        for hook in hooks:
            hook.remove()
