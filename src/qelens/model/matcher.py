"""Tells each subword how well the other side matches it.

XLM-R never saw a sentence beside its translation, so its attention is slow to learn this. Its
middle layers already put a word near its translation, if each side is encoded alone.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qelens.model.batch import Batch

_RANK = 64
# For each usual distance, 1 − cosine, between a subword and its best match.
_SHARPNESS, _COSINE_SCALE, _LEAD_SCALE = 7.5, 2.25, 3.75


class Matcher(nn.Module):
    def __init__(self, width: int, usual_cosine: float) -> None:
        super().__init__()
        self.usual_cosine = usual_cosine
        self.gain = nn.Parameter(torch.zeros(width))
        self.from_measures = nn.Parameter(torch.randn(width, 3) * 0.04)
        self.down = nn.Parameter(torch.empty(_RANK, width).uniform_(-(width**-0.5), width**-0.5))
        self.up = nn.Parameter(torch.zeros(width, 2 * _RANK))

    def forward(self, hidden: Tensor, batch: Batch) -> Tensor:
        """[pairs, subwords, width] to the same."""
        is_text, same_side = batch.is_text, batch.same_side
        # In fp32, as bf16 cannot tell cosines near 1 apart.
        units = functional.normalize(hidden * (1 + self.gain), dim=-1)
        cosines = (units @ units.mT).masked_fill(same_side | ~is_text[:, None], -1)
        nearness = (cosines - self.usual_cosine) / (1 - self.usual_cosine)
        best = nearness.amax(-1, keepdim=True)
        own_side = (same_side & is_text[:, None]).float()
        usual = own_side @ best / own_side.sum(-1, keepdim=True).clamp(min=1)
        links = (nearness * _SHARPNESS).softmax(-1) * is_text[..., None]
        claims = links.sum(1)[..., None]  # from the other side: few for an addition or a repetition
        measures = [best * _COSINE_SCALE, (best - usual) * _LEAD_SCALE, (claims + 0.1).log()]

        dtype = hidden.dtype
        own = functional.linear(hidden, self.down.to(dtype))
        linked = links.to(dtype) @ own
        features = torch.cat([*(m.to(dtype) for m in measures), own - linked, own * linked], -1)
        weight = torch.cat([self.from_measures, self.up], 1).to(dtype)
        return hidden + functional.linear(features * is_text[..., None], weight)
