"""Tells each subword and each word how well the other side matches it.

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
_MEASURES = 3
_USUAL_WORD_COSINE = 0.5


class Matcher(nn.Module):
    def __init__(self, width: int, usual_cosine: float) -> None:
        super().__init__()
        self.usual_cosine = usual_cosine
        self.gain = nn.Parameter(torch.zeros(width))
        self.from_measures = nn.Parameter(torch.randn(width, _MEASURES) * 0.04)
        self.down = nn.Parameter(torch.empty(_RANK, width).uniform_(-(width**-0.5), width**-0.5))
        self.up = nn.Parameter(torch.zeros(width, 2 * _RANK))

    def forward(self, hidden: Tensor, batch: Batch) -> Tensor:
        """What to add to `hidden`, which is [pairs, subwords, width]."""
        is_text, dtype = batch.is_text, hidden.dtype
        # In fp32, as bf16 cannot tell cosines near 1 apart.
        vectors = hidden * (1 + self.gain)
        measures, links = _match(vectors, is_text, batch.same_side, self.usual_cosine)
        own = functional.linear(hidden, self.down.to(dtype))
        linked = links.to(dtype) @ own
        features = torch.cat([measures.to(dtype), own - linked, own * linked], -1)
        weight = torch.cat([self.from_measures, self.up], 1).to(dtype)
        return functional.linear(features * is_text[..., None], weight)


class WordMatcher(nn.Module):
    """Compares whole words, through a projection that was fitted to linked ones beforehand.

    Subwords of a wrong word often match something by chance, and plain cosines mostly measure
    what all of a sentence's words share.
    """

    def __init__(self, width: int, rank: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, rank)
        self.from_measures = nn.Parameter(torch.zeros(width, _MEASURES))

    def forward(self, hidden: Tensor, batch: Batch) -> Tensor:
        """What to add to `hidden`, which is [pairs, subwords, width]."""
        members = batch.word_members()
        means = word_means(hidden, members)
        # Detached, as a step would be far too large for the weights of XLM-R's huge channels.
        weight, bias = self.projection.weight.detach(), self.projection.bias.detach()
        in_target = members @ batch.in_target[..., None].float() > 0
        measures, _ = _match(
            functional.linear(means, weight, bias),
            members.any(-1),
            in_target == in_target.mT,
            _USUAL_WORD_COSINE,
        )
        return functional.linear(members.mT @ measures, self.from_measures).to(hidden.dtype)


def word_means(hidden: Tensor, members: Tensor) -> Tensor:
    """[pairs, subwords, width] to [pairs, words, width], in fp32."""
    return functional.normalize(members, p=1, dim=-1) @ hidden.float()


def _match(
    vectors: Tensor, is_text: Tensor, same_side: Tensor, usual_cosine: float
) -> tuple[Tensor, Tensor]:
    """For [pairs, items, width]: each item's measures, and its soft links to the other side."""
    units = functional.normalize(vectors, dim=-1)
    cosines = (units @ units.mT).masked_fill(same_side | ~is_text[:, None], -1)
    nearness = (cosines - usual_cosine) / (1 - usual_cosine)
    best = nearness.amax(-1, keepdim=True)
    own_side = (same_side & is_text[:, None]).float()
    usual = own_side @ best / own_side.sum(-1, keepdim=True).clamp(min=1)
    links = (nearness * _SHARPNESS).softmax(-1) * is_text[..., None]
    claims = links.sum(1)[..., None]  # from the other side: few for an addition or a repetition
    measures = [best * _COSINE_SCALE, (best - usual) * _LEAD_SCALE, (claims + 0.1).log()]
    return torch.cat(measures, -1), links
