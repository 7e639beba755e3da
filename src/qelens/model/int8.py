"""Linear layers in int8, for a CPU's forward pass.

XLM-R's activations have a few huge channels, which ruin one scale for a whole tensor. So each
channel is centred and scaled from its measured range, with part of that scale moved into the
weights, as in SmoothQuant (Xiao et al., 2023). The ranges are fixed, so batches do not matter.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from qelens.model.encoder import Encoder, Linear

_SMOOTHING = 0.5
_ZERO = 128


class Int8Linear(nn.Module):
    def __init__(self, linear: Linear, ranges: Tensor, dtype: torch.dtype) -> None:
        """`ranges` is [2, inputs]: each input channel's lowest and highest value."""
        super().__init__()
        weight = linear.weight.data
        centre, radius = ranges.mean(0), (ranges[1] - ranges[0]).clamp(min=1e-3) / 2
        smoothing = radius**_SMOOTHING / weight.abs().amax(0).clamp(min=1e-4) ** (1 - _SMOOTHING)
        # Rounded to the activations' precision first, so that the weights undo them exactly.
        self.gain = (127 / (radius / smoothing).max() / smoothing).to(dtype)
        self.offset = (-centre * self.gain).round().to(dtype)
        weight = weight / self.gain
        self.bias = linear.bias.data - weight @ self.offset.float()
        # Without VNNI, pairs of products are summed in 16 bits, which full-range weights overflow.
        self.scales = weight.abs().amax(1) / (127 if torch.cpu._is_vnni_supported() else 63)
        levels = weight.div_(self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def forward(self, inputs: Tensor) -> Tensor:
        levels = torch.addcmul(self.offset, inputs, self.gain).round_().clamp_(-127, 127)
        unsigned = levels.add_(_ZERO).to(torch.uint8)
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, _ZERO, self.packed, self.scales, self.zeros, self.bias,
            1.0, 0, inputs.dtype, "none", [], "",
        )  # fmt: skip


def _linears(encoder: Encoder) -> dict[str, Linear]:
    return {name: module for name, module in encoder.named_modules() if isinstance(module, Linear)}


def quantise(encoder: Encoder, ranges: dict[str, Tensor], dtype: torch.dtype) -> None:
    for name in list(_linears(encoder)):
        encoder.set_submodule(name, Int8Linear(encoder.get_submodule(name), ranges[name], dtype))


@contextmanager
def measuring_ranges(encoder: Encoder) -> Iterator[dict[str, Tensor]]:
    """Yield a dictionary that fills with each linear layer's input ranges as the encoder runs."""
    ranges: dict[str, Tensor] = {}

    def widen(name: str, inputs: Tensor) -> None:
        seen = torch.stack([inputs.amin(0), inputs.amax(0)]).float().cpu()
        seen = torch.cat([seen, ranges.get(name, seen)])
        ranges[name] = torch.stack([seen.amin(0), seen.amax(0)])

    hooks = [
        linear.register_forward_pre_hook(lambda _, inputs, name=name: widen(name, inputs[0]))
        for name, linear in _linears(encoder).items()
    ]
    try:
        yield ranges
    finally:
        for hook in hooks:
            hook.remove()
