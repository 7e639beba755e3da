"""Fits the word matcher's projection, so that a word points the same way as its translation."""

from collections.abc import Callable, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from qelens.release.word_links import WordLinks

_PASSES, _LEAST_STEPS = 3, 100
_BATCH, _LEARNING_RATE, _DROPOUT = 384, 2e-3, 0.1
_TEMPERATURE, _SWAP_WEIGHT = 0.06, 4.0


def fit_projection(projection: nn.Linear, pairs: Sequence[WordLinks], random: Random) -> None:
    vectors = torch.cat([links.vectors for links in pairs])
    spread, mean = torch.std_mean(vectors, dim=(0, 1))
    swaps = [links.swaps(random) for links in pairs]
    steps = max(_LEAST_STEPS, _PASSES * len(vectors) // _BATCH)
    linear = nn.Linear(projection.in_features, projection.out_features)
    optimizer = torch.optim.AdamW(linear.parameters(), _LEARNING_RATE, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)

    def project(vectors: Tensor) -> Tensor:
        return linear(functional.dropout((vectors - mean) / spread, _DROPOUT))

    for step in range(steps):
        at = step % len(pairs)
        matching_loss(project, pairs[at], swaps[at]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    weight = linear.weight / spread
    projection.load_state_dict({"weight": weight, "bias": linear.bias - weight @ mean})


def matching_loss(project: Callable[[Tensor], Tensor], links: WordLinks, swaps: Tensor) -> Tensor:
    """Each word should find its own translation, and any true link beat any swapped one."""

    def units(vectors: Tensor) -> tuple[Tensor, ...]:
        return functional.normalize(project(vectors), dim=-1).unbind(1)

    rows = torch.randperm(len(links.vectors))[:_BATCH]
    source, target = units(links.vectors[rows])
    also_right = links.share_a_stem(rows, rows).fill_diagonal_(False)
    logits = (source @ target.T / _TEMPERATURE).masked_fill(also_right, -torch.inf)
    finding = -sum(logits.log_softmax(axis).diagonal().mean() for axis in (0, 1))

    word, right, wrong = units(swaps[torch.randperm(len(swaps))[:_BATCH]])
    leads = (word * wrong).sum(1)[:, None] - (word * right).sum(1)
    return finding + _SWAP_WEIGHT * functional.softplus(leads / _TEMPERATURE).mean()
