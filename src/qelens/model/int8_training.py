"""Products with frozen weights in int8, forward and backward, for a CPU without bf16.

Adapters, heads and their gradients stay in fp32.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from qelens.model import int8
from qelens.model.batch import Batch
from qelens.model.encoder import Linear
from qelens.model.network import Network

_HEADROOM = 1.3  # ranges come from a few batches, and move as the adapters learn


def train_through_int8(network: Network, sample: Iterable[Batch]) -> None:
    with int8.measuring_ranges(network.encoder) as ranges, torch.no_grad():
        for batch in sample:
            network(batch)
    for name, linear in network.encoder.linears().items():
        if not linear.weight.requires_grad:
            measured = ranges[int8.range_name(name)].float()
            linear.training_product = _Product(linear, measured.mean(0).lerp(measured, _HEADROOM))


class _Product:
    def __init__(self, linear: Linear, ranges: Tensor) -> None:
        self.forward = int8.Int8Linear(linear, ranges, torch.float32)
        weight = linear.weight.data
        shift = weight.new_full([len(weight)], int8.ZERO)
        self.transposed = int8.Int8Weight(weight.T.contiguous(), 0, shift)

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Differentiable.apply(inputs, self)

    def backward(self, gradient: Tensor) -> Tensor:
        # A scale for each subword, as their gradients differ by orders of magnitude.
        largest = torch.maximum(gradient.amax(1, keepdim=True), -gradient.amin(1, keepdim=True))
        steps = largest.clamp_(min=1e-20) / 127
        levels = (gradient / steps).add_(int8.ZERO + 0.5).to(torch.int16)
        return self.transposed.multiply(levels, gradient.dtype).mul_(steps)


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, product: _Product) -> Tensor:
        context.product = product
        return product.forward(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.product.backward(gradient), None
