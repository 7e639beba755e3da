"""qelens and its peers, timed in turns on the same rows and threads.

    python benchmarks/speed.py              # every part
    python benchmarks/speed.py highlight lime

It needs `dvc repro`'s data and DA model. ONNX Runtime and OpenVINO take part if you have
installed them, with onnx.
"""

import argparse
import os
import random
import tempfile
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import interfaces
import ours
import torch
from race import Contender, Rows, in_calls, new_process, race

from qelens.attribution.lime import Lime
from qelens.corpus.mlqe_pe import PAIRS
from qelens.corpus.tables import read_table
from qelens.model.hardware import Hardware
from qelens.model.manifest import NAMED_MODELS, SHIPPED_MODEL
from qelens.model.model import Model
from qelens.stages.settings import load_settings

LAYER = 10
_STOCK_BLOCKS, _BLOCK_OPERATIONS = 12, 2 * 12 * 768**2  # the latter for one subword
_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
PARTS = (
    "highlight",
    "calls",
    "avx2",
    "gradients",
    "models",
    "lime",
    "training",
    "cold",
    "jsonl",
    "memory",
    "precision",
    "steps",
)


class Benchmark:
    """Each part is a method. Peers are imported late, to keep them out of our own processes."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.model = options, Model.load(options.model)
        self.encoder, self.hardware = self.model.encoder_folder, Hardware.detect()
        self.best = "bf16" if self.hardware.dtype == torch.bfloat16 else "fp32"
        self.on_cpu = self.hardware.device.type == "cpu"
        self.precisions = sorted({"fp32", self.best})

    @cached_property
    def sentences(self) -> Rows:
        tables = (read_table(self.options.data, pair, "train") for pair in PAIRS)
        columns = ["raw_source", "raw_translation"]
        rows = sorted({tuple(row) for table in tables for row in table[columns].to_numpy()})
        return random.Random(0).sample(rows, len(rows))

    @cached_property
    def short_strings(self) -> Rows:
        """A quarter of each side, from its start, its middle and its end."""

        def part(text: str, at: int) -> str:
            return text[len(text) * at // 8 : len(text) * (at + 2) // 8].strip()

        rows = ((part(a, at), part(b, at)) for at in (0, 3, 6) for a, b in self.sentences)
        return [row for row in dict.fromkeys(rows) if all(row)]

    @cached_property
    def paragraphs(self) -> Rows:
        """Four sentences each, which fit a stock model's window."""
        fours = zip(*[iter(self.sentences)] * 4, strict=False)
        return [tuple(map(" ".join, zip(*four, strict=True))) for four in fours]

    def highlight(self) -> None:
        import peers

        with tempfile.TemporaryDirectory() as scratch:
            folder, exported = Path(scratch), {}
            if self.on_cpu and all(map(find_spec, ("onnx", "onnxruntime", "openvino"))):
                with new_process() as process:
                    process.submit(peers.export_onnx, self.encoder, folder).result()
                exported = {
                    f"OpenVINO {self.best}": (peers.openvino_score, folder / "fp32.onnx"),
                    "ONNX Runtime fp32": (peers.onnx_runtime_score, folder / "fp32.onnx"),
                    "ONNX Runtime int8": (peers.onnx_runtime_score, folder / "int8.onnx"),
                }
            stock = {f"transformers {p}": (peers.transformers_score, p) for p in self.precisions}
            self._scoring_race("Sentences", self.sentences, 256, stock | exported)
            fastest = {name: peer for name, peer in (stock | exported).items() if self.best in name}
            self._scoring_race("Short strings", self.short_strings, 640, fastest)
            self._scoring_race("Paragraphs", self.paragraphs, 64, fastest)

    def calls(self) -> None:
        """A few segments at a time, as an editor or a service sends them."""
        import peers

        starts = {
            "qelens": partial(ours.highlighting, self.options.model),
            f"transformers {self.best}": partial(peers.transformers_score, self.encoder, self.best),
        }
        for size in (1, 16):
            entries = ((name, partial(in_calls, size, start), 48) for name, start in starts.items())
            self._race(f"Sentences, {size} a call", *entries)

    def avx2(self) -> None:
        import peers

        stock = {"transformers fp32": (peers.transformers_score, "fp32")}
        with patch.dict(os.environ, _AVX2):
            self._scoring_race("Sentences, limited to AVX2", self.sentences, 96, stock)

    def gradients(self) -> None:
        import peers

        model = self.options.da_model
        self._race(
            "Integrated gradients",
            ("qelens, 32 steps", partial(ours.attribution, model, "integrated_gradients"), 32),
            ("qelens, the word head", partial(ours.highlighting, self.options.model), 256),
            *(
                (f"Captum {p}, 50 steps", partial(peers.captum_gradients, model, LAYER, p), rows)
                for p, rows in {"fp32": 2, self.best: 8}.items()
            ),
        )

    def models(self) -> None:
        """The shipped models against each other and the peers, in speed and accuracy."""
        import accuracy
        import peers

        fast = NAMED_MODELS["fast"]
        encoders = {"XLM-R": self.encoder, "MiniLM": Model.load(fast).encoder_folder}
        captum = partial(peers.captum_gradients, self.options.da_model, LAYER, self.best)
        self._race(
            "The shipped models",
            ("qelens, fast", partial(ours.highlighting, fast), 768),
            ("qelens, default", partial(ours.highlighting, self.options.model), 256),
            ("qelens, strict", partial(ours.highlighting, NAMED_MODELS["strict"]), 256),
            ("qelens, ensemble", partial(ours.highlighting, NAMED_MODELS["ensemble"]), 128),
            *(
                (
                    f"transformers {self.best}, {name}",
                    partial(peers.transformers_score, encoder, self.best),
                    128,
                )
                for name, encoder in encoders.items()
            ),
            (f"Captum {self.best}, 50 steps", captum, 8),
        )
        accuracy.of_models({"default": self.options.model} | NAMED_MODELS, self.options.data, 400)

    def lime(self) -> None:
        import peers

        stock = partial(peers.captum_lime, self.encoder, self.best, Lime.default_steps)
        self._race(
            f"LIME, {Lime.default_steps} samples",
            ("qelens", partial(ours.attribution, self.options.da_model, "lime"), 2),
            (f"Captum {self.best}", stock, 2),
        )

    def training(self) -> None:
        import peers

        recipe = load_settings(self.options.params).training.model_copy(update={"epochs": 1})
        self._race(
            "Training",
            ("qelens", partial(ours.training, recipe), 1024),
            *(
                (
                    f"transformers {p}",
                    partial(peers.transformers_training, self.encoder, p == "bf16"),
                    32,
                )
                for p in self.precisions
            ),
        )

    def cold(self) -> None:
        interfaces.cold_start(self.options.model, self.encoder, self.sentences, self.options.turns)

    def jsonl(self) -> None:
        interfaces.against_library(self.options.model, self.sentences[:10_000])

    def memory(self) -> None:
        rows = [*self.sentences[:10_000], *self.short_strings[:90_000]]
        interfaces.large_file(self.options.model, rows)

    def precision(self) -> None:
        import accuracy

        accuracy.of_precision(self.options.model, self.options.data, 200)

    def steps(self) -> None:
        import accuracy

        accuracy.of_fewer_steps(self.options.da_model, self.options.data, LAYER)

    def _race(self, title: str, *entries: tuple[str, partial, int]) -> None:
        scale = self.options.scale
        contenders = [Contender(name, start, rows * scale) for name, start, rows in entries]
        race(title, contenders, self.sentences, self.options.turns)

    def _scoring_race(self, title: str, rows: Rows, count: int, peers: dict[str, tuple]) -> None:
        """A peer's name ends in its precision."""
        count *= self.options.scale
        timed = rows[: count * self.options.turns]
        pairs = self.model.vocabulary.encode_pretokenized(*zip(*timed, strict=True))
        subwords = sum(map(len, pairs)) / len(pairs)
        own = "int8" if self.hardware.int8 else self.best
        needed = {own, *(name.split()[-1] for name in peers)} if self.on_cpu else set()
        with new_process() as process:
            rates = {name: process.submit(ours.matrix_rate, name).result() for name in needed}

        def limit(precision: str, blocks: int) -> float | None:
            operations = subwords * blocks * _BLOCK_OPERATIONS
            return rates[precision] / operations if self.on_cpu else None

        start = partial(ours.highlighting, self.options.model)
        depth = self.model.manifest.architecture.blocks or _STOCK_BLOCKS
        contenders = [Contender(f"qelens {own}", start, count, limit(own, depth))]
        exact = "transformers fp32" if "transformers fp32" in peers else None
        for name, (peer, argument) in peers.items():
            start, most = (
                partial(peer, self.encoder, argument),
                limit(name.split()[-1], _STOCK_BLOCKS),
            )
            contenders.append(Contender(name, start, count, most, exact))
        race(f"{title}: {subwords:.0f} subwords a pair", contenders, rows, self.options.turns)
        for name, rate in rates.items():
            print(f"\nMatrix rate in {name}: {rate / 1e9:.0f} GOP/s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--data", type=Path, default="runs/default/data")
    parser.add_argument("--params", type=Path, default="params.yaml")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--da-model", type=Path, default="runs/default/models/ro-en/da")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the rows, for a GPU")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    benchmark = Benchmark(arguments)
    print(f"{benchmark.hardware}, {torch.get_num_threads()} threads")
    for part in arguments.parts or PARTS:
        getattr(benchmark, part)()
