"""One minus a subword's best cosine to the other side, from the encoder before fine-tuning."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from qelens.attribution.base import Attributor
from qelens.model.batch import Batch, padded
from qelens.model.encoder import Encoder
from qelens.text.subwords import END, PAD, START, Subwords


class Similarity(Attributor):
    uses_training = False
    needs_gradients = False
    thread_safe = True

    def all_views(self) -> list[str]:
        return [str(layer) for layer in range(len(self.model.pretrained_encoder.blocks) + 1)]

    def default_views(self) -> list[str]:
        return [str(len(self.model.pretrained_encoder.blocks) * 3 // 4)]

    def subword_scores(self, batch: Batch) -> Tensor:
        layers = [int(view) for view in self.views]
        by_layer = {
            layer: at_positions(1 - matrix.amax(2), 1 - matrix.amax(1), batch)
            for layer, matrix in cosines(self.model.pretrained_encoder, batch, layers)
        }
        return torch.stack([by_layer[layer] for layer in layers])


def cosines(encoder: Encoder, batch: Batch, layers: Sequence[int]) -> Iterator[tuple[int, Tensor]]:
    """Each layer's [pairs, source subwords, target subwords], with -1 for padding."""
    sources = _alone(encoder, [pair.source for pair in batch.pairs], layers)
    targets = _alone(encoder, [pair.target for pair in batch.pairs], layers)
    for layer, (source, in_source), (target, in_target) in zip(
        sorted(layers), sources, targets, strict=True
    ):
        real = in_source[:, :, None] & in_target[:, None, :]
        yield layer, (source @ target.transpose(1, 2)).masked_fill(~real, -1)


def at_positions(source: Tensor, target: Tensor, batch: Batch) -> Tensor:
    """Lay each side's [pairs, subwords] out as the joint input has them."""
    scores = source.new_zeros(batch.mask.shape)
    for row, pair in enumerate(batch.pairs):
        sources, targets = len(pair.source.ids), len(pair.target.ids)
        scores[row, 1 : 1 + sources] = source[row, :sources]
        scores[row, 3 + sources : 3 + sources + targets] = target[row, :targets]
    return scores


def _alone(
    encoder: Encoder, sides: list[Subwords], layers: Sequence[int]
) -> Iterator[tuple[Tensor, Tensor]]:
    """Unit vectors of sentences encoded without their other side, and which are real subwords."""
    hidden, reached = encoder.embed(padded([[START, *side.ids, END] for side in sides], PAD)), 0
    lengths = torch.tensor([[len(side.ids)] for side in sides], device=hidden.device)
    positions = torch.arange(hidden.shape[1], device=hidden.device)
    for layer in sorted(layers):
        hidden, reached = encoder(hidden, positions < lengths + 2, reached, layer), layer
        yield functional.normalize(hidden[:, 1:].float(), dim=-1), positions[:-1] < lengths
