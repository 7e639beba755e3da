"""A trained model in memory, ready to run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from qelens.errors import QelensError
from qelens.model.batch import Batch, length_groups
from qelens.model.encoder import Encoder
from qelens.model.folder import find_encoder
from qelens.model.hardware import Hardware
from qelens.model.manifest import WEIGHTS_FILE, Manifest
from qelens.model.network import DA, HTER, Network, to_scores
from qelens.progress import track
from qelens.text.subwords import Pair, Vocabulary

Output = TypeVar("Output")


@dataclass
class Model:
    manifest: Manifest
    network: Network
    encoder_folder: Path
    hardware: Hardware

    @classmethod
    def load(cls, folder: Path, hardware: Hardware | None = None) -> "Model":
        manifest = Manifest.read(folder)
        encoder_folder = find_encoder(manifest.encoder, folder)
        network = Network(encoder_folder, manifest.architecture)
        load_weights(network, folder)
        network.freeze()
        hardware = hardware or Hardware.detect()
        network.place(hardware)
        return cls(manifest, network, encoder_folder, hardware)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.encoder_folder / "tokenizer.json")

    @cached_property
    def pretrained_encoder(self) -> Encoder:
        """The encoder as it was before fine-tuning."""
        return Encoder(self.encoder_folder).to(self.hardware.device, self.hardware.dtype)

    @property
    def explained_output(self) -> int:
        return HTER if self.manifest.objective == "hter" else DA

    def map_batches(
        self,
        function: Callable[[Batch], Sequence[Output]],
        pairs: Sequence[Pair],
        progress: str | None = None,
    ) -> list[Output]:
        """Run `function` on batches of like length, and return its outputs in input order."""
        groups = list(length_groups([len(pair) for pair in pairs], self.hardware.batch_subwords))
        outputs: dict[int, Output] = {}
        for group in track(groups, progress) if progress else groups:
            batch_outputs = self._run_group(function, [pairs[index] for index in group])
            outputs.update(zip(group, batch_outputs, strict=True))
        return [outputs[index] for index in range(len(pairs))]

    def _run_group(
        self, function: Callable[[Batch], Sequence[Output]], pairs: Sequence[Pair]
    ) -> Sequence[Output]:
        try:
            with torch.no_grad():
                return function(Batch.of(pairs, self.hardware.device))
        except torch.OutOfMemoryError:
            if len(pairs) == 1:
                raise
        # Outside the handler, whose traceback would keep the failed batch's memory.
        half = len(pairs) // 2
        return [*self._run_group(function, pairs[:half]), *self._run_group(function, pairs[half:])]

    def quality(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """[pairs, 2], on the sentence head's scale."""
        rows = self.map_batches(
            lambda batch: self.network.quality(self.network(batch), batch).cpu().unbind(), pairs
        )
        return torch.stack(rows)

    def scores(self, pairs: Sequence[Pair]) -> np.ndarray:
        """[pairs, 2]: DA and HTER."""
        return to_scores(self.quality(pairs)).numpy()


def load_weights(network: Network, folder: Path) -> None:
    path = folder / WEIGHTS_FILE
    try:
        weights = load_file(path)
    except (OSError, SafetensorError) as error:
        raise QelensError(f"Could not read {path}: {error}") from error
    expected = {name: weight.shape for name, weight in network.trained_weights().items()}
    if {name: weight.shape for name, weight in weights.items()} != expected:
        raise QelensError(f"{path} does not fit the architecture that its manifest names.")
    network.load_state_dict(weights, strict=False)
