"""Training examples, and the loss that covers whichever targets each one has."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from qelens.model.batch import Batch, padded
from qelens.model.network import Network, to_quality
from qelens.text.subwords import Pair

_SOURCE_WEIGHT = 0.5
_SPOILT_WEIGHT = 3.0  # one spoilt word would otherwise be drowned by the clean ones around it


@dataclass(frozen=True)
class Example:
    """A pair with its targets. NaN marks a target that is not known."""

    pair: Pair
    da: float = math.nan
    hter: float = math.nan
    word_labels: np.ndarray | None = None  # 0 to 1: the source's words, then the target's
    # Synthetic damage: its place is certain, but not its size, so any lower DA is right too.
    is_spoilt: bool = False
    score_weight: float = 1.0  # of the DA's and the HTER's loss


def loss(network: Network, batch: Batch, examples: Sequence[Example], word_weight: float) -> Tensor:
    top = network(batch)
    wanted = to_quality(torch.tensor([[e.da, e.hter] for e in examples])).to(top)
    errors = torch.where(wanted.isnan(), 0, network.quality(top, batch) - wanted.nan_to_num())
    ceiling = torch.tensor([[e.is_spoilt, False] for e in examples], device=top.device)
    weights = torch.tensor([e.score_weight for e in examples]).to(top)
    total = (torch.where(ceiling, errors.relu(), errors).square().sum(1) * weights).mean()
    if network.word_head is not None:
        logits = batch.word_maxima(network.subword_logits(top))
        total = total + word_weight * _word_loss(logits, examples)
    return total


def _word_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    def rows(values: list[np.ndarray], fill: float) -> Tensor:
        return padded(values, fill).to(logits)

    in_target = rows(
        [np.arange(e.pair.word_count) >= e.pair.source.word_count for e in examples], 0.0
    )
    labels = rows([np.asarray(e.word_labels) for e in examples], np.nan)
    weights = ~labels.isnan() * torch.where(in_target > 0, 1.0, _SOURCE_WEIGHT)
    is_spoilt = torch.tensor([[e.is_spoilt] for e in examples], device=logits.device)
    weights = weights * torch.where(is_spoilt & (labels == 1), _SPOILT_WEIGHT, 1.0)
    by_word = functional.binary_cross_entropy_with_logits(
        logits, labels.nan_to_num(), weights, reduction="none"
    )
    return (by_word.sum(1) / weights.sum(1).clamp(min=1)).mean()
