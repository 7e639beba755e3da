"""The quality model: an encoder with a sentence head and, if asked for, a word head."""

from pathlib import Path

import torch
from torch import Tensor, nn

from qelens.errors import QelensError
from qelens.model.batch import Batch
from qelens.model.encoder import AttentionTrace, Encoder, Linear
from qelens.model.hardware import Hardware
from qelens.model.manifest import Architecture
from qelens.model.matcher import Matcher, WordMatcher

# The sentence head gives two qualities near unit scale. Both are higher for a better
# translation, so an error lowers either and attributors need no sign for each objective.
DA, HTER = 0, 1
_CENTRE = torch.tensor([65.0, 0.35])
_SPREAD = torch.tensor([25.0, -0.25])


def to_quality(scores: Tensor) -> Tensor:
    """[..., 2] DA and HTER to the sentence head's scale."""
    return (scores - _CENTRE) / _SPREAD


def to_scores(quality: Tensor) -> Tensor:
    scores = quality.cpu() * _SPREAD + _CENTRE
    return scores.clamp(torch.zeros(2), torch.tensor([100.0, 1.0]))


class Network(nn.Module):
    def __init__(self, encoder_folder: Path, architecture: Architecture) -> None:
        super().__init__()
        self.encoder = Encoder(encoder_folder, architecture.blocks)
        for block in list(self.encoder.blocks)[architecture.frozen_blocks :]:
            if architecture.adapter_rank:
                for linear in block.children():
                    if isinstance(linear, Linear):
                        linear.add_adapter(architecture.adapter_rank)
            else:
                block.requires_grad_(True)
        width = self.encoder.width
        # With a word head every position is computed anyway, so the means of both sides
        # join the first subword. The source's mean is what sees an omission.
        summary_width = 3 * width if architecture.word_head else width
        self.sentence_hidden = nn.Linear(summary_width, width // 2)
        self.sentence_output = nn.Linear(width // 2, 2)
        self.word_head = nn.Linear(width, 1) if architecture.word_head else None
        self.separate_blocks = architecture.separate_blocks
        if self.separate_blocks >= self.depth:
            raise QelensError(f"separate_blocks must leave some of the {self.depth} blocks.")
        self.matcher = Matcher(width, architecture.usual_cosine) if self.separate_blocks else None
        rank = architecture.word_matcher_rank
        if rank and not self.separate_blocks:
            raise QelensError("word_matcher_rank needs some separate_blocks.")
        self.word_matcher = WordMatcher(width, rank) if rank else None

    @property
    def depth(self) -> int:
        return len(self.encoder.blocks)

    def trained_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def place(self, hardware: Hardware) -> None:
        """Heads and trainable weights keep fp32; the rest takes the hardware's precision."""
        for weight in self.encoder.parameters():
            if not weight.requires_grad:
                weight.data = weight.data.to(hardware.dtype)
        self.to(hardware.device)

    def layer(self, batch: Batch, index: int) -> Tensor:
        """[pairs, subwords, width]"""
        inputs = batch.apart() if self.separate_blocks else (batch.ids,)
        return self.carry(self.encoder.embed(*inputs), batch, 0, index)

    def carry(
        self,
        hidden: Tensor,
        batch: Batch,
        start: int,
        stop: int,
        traces: list[AttentionTrace] | None = None,
    ) -> Tensor:
        """Carry layer `start` up to layer `stop`. The top keeps only what the heads read."""
        together = batch.mask[:, None]
        apart = together & batch.same_side if start < self.separate_blocks else together
        for index in range(start, stop):
            if index == self.separate_blocks:
                matchers = filter(None, (self.matcher, self.word_matcher))
                hidden = sum((matcher(hidden, batch) for matcher in matchers), hidden)
            visible = apart if index < self.separate_blocks else together
            first_only = self.word_head is None and index == self.depth - 1
            hidden = self.encoder.blocks[index](hidden, visible, first_only, traces, batch.packing)
        return hidden

    def top(
        self, hidden: Tensor, batch: Batch, start: int, traces: list[AttentionTrace] | None = None
    ) -> Tensor:
        return self.carry(hidden, batch, start, self.depth, traces).float()

    def quality(self, top: Tensor, batch: Batch) -> Tensor:
        """[pairs, 2]"""
        summary = top[:, 0]
        if self.word_head is not None:
            sides = torch.stack([batch.mask & ~batch.in_target, batch.in_target], dim=1).float()
            means = sides / sides.sum(-1, keepdim=True) @ top
            summary = torch.cat([summary, means.flatten(1)], dim=1)
        return self.sentence_output(self.sentence_hidden(summary).tanh())

    def subword_logits(self, top: Tensor) -> Tensor:
        """[pairs, subwords], higher for a likelier error."""
        assert self.word_head is not None
        return self.word_head(top).squeeze(-1)

    def forward(self, batch: Batch) -> Tensor:
        return self.top(self.layer(batch, 0), batch, start=0)
