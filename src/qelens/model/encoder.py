"""An XLM-R or MiniLM encoder that can start and stop at any layer, with low-rank adapters.

Layer k is the input of block k, as in transformers' `hidden_states[k]`. Attribution reruns
only the blocks above a layer, which the stock model cannot do.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from qelens.errors import QelensError, reading
from qelens.model.batch import NO_PACKING, Packing
from qelens.model.subword_table import SubwordTable
from qelens.text.subwords import PAD

_FIRST_POSITION = {"xlm-roberta": PAD + 1, "bert": 0}  # all that sets the two apart
_ADAPTER_SCALE = 2.0


@dataclass(frozen=True)
class AttentionTrace:
    weights: Tensor  # [pairs, heads, queries, subwords]
    values: Tensor  # [pairs, heads, subwords, head width]


class Linear(nn.Module):
    """Trainable weights stay in fp32 and are cast to the input's precision for each call."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight, requires_grad=False)
        self.bias = nn.Parameter(bias, requires_grad=False)
        self.adapter: nn.ParameterDict | None = None
        # A faster stand-in for the frozen weight and bias, used only while gradients are on.
        self.training_product: Callable[[Tensor], Tensor] | None = None

    def add_adapter(self, rank: int) -> None:
        outputs, inputs = self.weight.shape
        down = torch.empty(rank, inputs).uniform_(-(inputs**-0.5), inputs**-0.5)
        self.adapter = nn.ParameterDict({"down": down, "up": torch.zeros(outputs, rank)})

    def merged(self) -> Linear:
        """With the adapter folded into the weights, where it costs nothing."""
        if self.adapter is None:
            return self
        up, down = self.adapter["up"].data, self.adapter["down"].data
        return Linear(self.weight.addmm(up, down, alpha=_ADAPTER_SCALE), self.bias.data)

    def forward(self, inputs: Tensor) -> Tensor:
        dtype = inputs.dtype
        if self.training_product and torch.is_grad_enabled():
            outputs = self.training_product(inputs)
        else:
            outputs = functional.linear(inputs, self.weight.to(dtype), self.bias.to(dtype))
        if self.adapter is None:
            return outputs
        low_rank = functional.linear(inputs, self.adapter["down"].to(dtype)) * _ADAPTER_SCALE
        return outputs.addmm_(low_rank, self.adapter["up"].to(dtype).T)


class Norm(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, epsilon: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight.clone(), requires_grad=False)
        self.bias = nn.Parameter(bias.clone(), requires_grad=False)
        self.epsilon = epsilon

    def forward(self, inputs: Tensor) -> Tensor:
        weight, bias = self.weight.to(inputs.dtype), self.bias.to(inputs.dtype)
        return functional.layer_norm(inputs, weight.shape, weight, bias, self.epsilon)


class Block(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str, heads: int, epsilon: float) -> None:
        super().__init__()

        def join(names: tuple[str, ...], part: str) -> Tensor:
            tensors = [weights[f"{prefix}.{name}.{part}"] for name in names]
            return (torch.cat(tensors) if len(tensors) > 1 else tensors[0]).float()

        def take(*names: str) -> tuple[Tensor, Tensor]:
            return join(names, "weight"), join(names, "bias")

        self.heads = heads
        self.qkv = Linear(*take(*(f"attention.self.{n}" for n in ("query", "key", "value"))))
        self.mix = Linear(*take("attention.output.dense"))
        self.mix_norm = Norm(*take("attention.output.LayerNorm"), epsilon)
        self.expand = Linear(*take("intermediate.dense"))
        self.shrink = Linear(*take("output.dense"))
        self.shrink_norm = Norm(*take("output.LayerNorm"), epsilon)

    def forward(
        self,
        hidden: Tensor,
        visible: Tensor,
        first_only: bool = False,
        traces: list[AttentionTrace] | None = None,
        packing: Packing = NO_PACKING,
    ) -> Tensor:
        """[pairs, subwords, width] to the same, or to the first subword alone.

        `visible` is [pairs, 1 or subwords, subwords]: what each subword may attend to.
        """
        pairs, subwords, width = hidden.shape
        inputs = packing.pack(hidden.reshape(-1, width))
        projected = packing.unpack(self.qkv(inputs)).view(pairs, subwords, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4).contiguous().unbind()
        if first_only:
            query, inputs, visible = query[:, :, :1], hidden[:, 0], visible[:, :1]
            packing = NO_PACKING
        visible = visible[:, None]
        if hidden.is_cuda and traces is None:
            context = functional.scaled_dot_product_attention(query, key, value, visible)
        else:
            # On a CPU this beats the fused kernel: twice as fast forward, six times backward.
            logits = (query @ key.transpose(2, 3)).mul_(query.shape[-1] ** -0.5)
            masked = logits.float().add_(torch.where(visible, 0, -torch.inf))
            weights = masked.softmax(-1).to(value.dtype)  # which is slower in bf16
            context = weights @ value
            if traces is not None:
                traces.append(AttentionTrace(weights, value))
        mixed = self.mix(packing.pack(context.transpose(1, 2).reshape(-1, width)))
        mixed = self.mix_norm(mixed.add_(inputs))
        expanded = functional.gelu(self.expand(mixed))
        outputs = self.shrink_norm(self.shrink(expanded).add_(mixed))
        return packing.unpack(outputs).view(pairs, -1, width)


class Encoder(nn.Module):
    def __init__(self, folder: Path, blocks: int | None = None) -> None:
        """Read a Hugging Face checkpoint, or only its first `blocks`."""
        super().__init__()
        with reading(folder / "config.json"):
            config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if config["model_type"] not in _FIRST_POSITION:
            raise QelensError(
                f"The encoder in {folder} is a {config['model_type']} model. "
                "Use one with XLM-R's or BERT's architecture."
            )
        depth = config["num_hidden_layers"]
        if blocks is not None and blocks > depth:
            raise QelensError(f"The encoder has {depth} blocks, and {blocks} were asked for.")
        with reading(folder / "model.safetensors"):
            stored = load_file(folder / "model.safetensors")
        weights = {name.removeprefix("roberta."): tensor for name, tensor in stored.items()}
        epsilon = config["layer_norm_eps"]
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.subword_table = SubwordTable(folder / "model.safetensors")
        first_position = _FIRST_POSITION[config["model_type"]]
        positions = weights["embeddings.position_embeddings.weight"][first_position:]
        self.position_table = positions + weights["embeddings.token_type_embeddings.weight"][0]
        norm = (weights[f"embeddings.LayerNorm.{part}"].float() for part in ("weight", "bias"))
        self.norm = Norm(next(norm), next(norm), epsilon)
        self.blocks = nn.ModuleList(
            Block(weights, f"encoder.layer.{index}", self.heads, epsilon)
            for index in range(blocks or depth)
        )

    @property
    def window(self) -> int:
        """The most subwords that one input can hold."""
        return len(self.position_table)

    def linears(self) -> dict[str, Linear]:
        return {name: module for name, module in self.named_modules() if isinstance(module, Linear)}

    def embed(self, ids: Tensor, positions: Tensor | None = None) -> Tensor:
        """Layer 0, in the encoder's precision and on its device."""
        device = self.norm.weight.device
        places = slice(ids.shape[1]) if positions is None else positions
        summed = self.subword_table.rows(ids, device) + self.position_table.to(device)[places]
        return self.norm(summed.to(self.norm.weight))

    def forward(
        self, hidden: Tensor, mask: Tensor, start: int = 0, stop: int | None = None
    ) -> Tensor:
        """Carry layer `start` up to layer `stop`."""
        for block in list(self.blocks)[start:stop]:
            hidden = block(hidden, mask[:, None])
        return hidden
