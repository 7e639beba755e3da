"""A trained model in memory, ready to run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from qelens.errors import QelensError, reading
from qelens.model import int8
from qelens.model.batch import Batch, even_groups, length_groups
from qelens.model.encoder import Encoder
from qelens.model.folder import find_encoder
from qelens.model.hardware import Hardware, core_threads
from qelens.model.manifest import WEIGHTS_FILE, Manifest
from qelens.model.network import DA, HTER, Network, to_scores
from qelens.progress import track
from qelens.text.subwords import Pair, Vocabulary

_FEW_BATCHES = 8  # for each thread; with no more, cores would idle long while the last one runs
_LEAST_SUBWORDS = 64  # for each thread; below it, reading the weights takes most of the time


def write_weights(weights: dict[str, Tensor], folder: Path) -> None:
    # Not save_file, whose file only its owner can read.
    (folder / WEIGHTS_FILE).write_bytes(save(weights))


@dataclass
class Model:
    manifest: Manifest
    weights: dict[str, Tensor]  # what training changed, and any ranges for int8
    encoder_folder: Path
    hardware: Hardware
    partners: Sequence[Model] = ()  # the other members of an ensemble

    @classmethod
    def load(cls, folder: Path, hardware: Hardware | None = None) -> Model:
        manifest = Manifest.read(folder)
        first, *others = (cls._alone(path, hardware) for path in manifest.weight_folders(folder))
        return replace(first, manifest=manifest, partners=others)

    @classmethod
    def _alone(cls, folder: Path, hardware: Hardware | None) -> Model:
        manifest = Manifest.read(folder)
        with reading(folder / WEIGHTS_FILE):
            weights = load_file(folder / WEIGHTS_FILE)
        encoder_folder = find_encoder(manifest.encoder, folder)
        return cls(manifest, weights, encoder_folder, hardware or Hardware.detect())

    def unbuilt(self) -> Model:
        """A copy without its networks, whose packed weights cannot be pickled."""
        return replace(self, partners=[partner.unbuilt() for partner in self.partners])

    @cached_property
    def network(self) -> Network:
        return self._build(in_int8=False)

    @cached_property
    def forward_network(self) -> Network:
        """The fastest network for work that needs no gradients."""
        if self.hardware.int8 and any(map(int8.is_range, self.weights)):
            return self._build(in_int8=True)
        return self.network

    @torch.inference_mode(False)  # which a caller may be in, and in which no gradient flows
    def _build(self, in_int8: bool) -> Network:
        network = Network(self.encoder_folder, self.manifest.architecture)
        trained = {name: w for name, w in self.weights.items() if not int8.is_range(name)}
        expected = {name: weight.shape for name, weight in network.trained_weights().items()}
        if {name: weight.shape for name, weight in trained.items()} != expected:
            raise QelensError(f"The model's {WEIGHTS_FILE} does not fit its manifest.")
        network.load_state_dict(trained, strict=False)
        network.requires_grad_(False)
        # A layer at a time, so that the encoder is never held whole in fp32.
        for name in list(network.encoder.linears()):
            linear = network.encoder.linears()[name].merged()
            if in_int8:
                ranges = self.weights[int8.range_name(name)]
                network.encoder.set_submodule(
                    name, int8.Int8Linear(linear, ranges, self.hardware.dtype)
                )
            else:
                network.encoder.set_submodule(name, linear.to(self.hardware.dtype))
        network.place(self.hardware)
        return network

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

    def map_batches[Output](
        self,
        function: Callable[[Batch], Sequence[Output]],
        pairs: Sequence[Pair],
        progress: str | None = None,
        thread_safe: bool = False,
    ) -> list[Output]:
        """Run `function` on batches of like length, and return its outputs in input order."""
        lengths, size = [len(pair) for pair in pairs], self.hardware.batch_subwords
        on_cpu = self.hardware.device.type == "cpu"
        threads = torch.get_num_threads() if thread_safe and on_cpu else 1
        # A large job keeps to few shapes of batch, for which torch has kernels ready.
        is_small = on_cpu and _LEAST_SUBWORDS <= sum(lengths) / threads <= _FEW_BATCHES * size
        groups = list(
            even_groups(lengths, size, threads) if is_small else length_groups(lengths, size)
        )
        batches = ([pairs[index] for index in group] for group in groups)
        run_each = core_threads(threads).map if 1 < threads < 2 * len(groups) else map
        outputs: dict[int, Output] = {}
        # Held by the loop alone, so that an interruption drops it, and cancels what is queued.
        for batch_outputs, group in zip(
            run_each(partial(self._run_group, function), batches),
            track(groups, progress) if progress else groups,
            strict=True,
        ):
            outputs.update(zip(group, batch_outputs, strict=True))
        return [outputs[index] for index in range(len(pairs))]

    def _run_group[Output](
        self, function: Callable[[Batch], Sequence[Output]], pairs: Sequence[Pair]
    ) -> Sequence[Output]:
        try:
            # Whatever modes the caller is in.
            no_autocast = torch.autocast(self.hardware.device.type, enabled=False)
            with torch.inference_mode(False), torch.no_grad(), no_autocast:
                return function(Batch.of(pairs, self.hardware.device))
        except torch.OutOfMemoryError:
            if len(pairs) == 1:
                raise
        # Outside the handler, whose traceback would keep the failed batch's memory.
        half = len(pairs) // 2
        return [*self._run_group(function, pairs[:half]), *self._run_group(function, pairs[half:])]

    def quality(self, pairs: Sequence[Pair]) -> Tensor:
        """[pairs, 2], on the sentence head's scale."""
        network = self.forward_network
        rows = self.map_batches(
            lambda batch: network.quality(network(batch), batch).cpu().unbind(),
            pairs,
            thread_safe=True,
        )
        qualities = [torch.stack(rows), *(other.quality(pairs) for other in self.partners)]
        return torch.stack(qualities).mean(0)

    def scores(self, pairs: Sequence[Pair]) -> np.ndarray:
        """[pairs, 2]: DA and HTER."""
        return to_scores(self.quality(pairs)).numpy()
