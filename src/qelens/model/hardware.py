"""Device, precision and batch size, chosen from the hardware."""

import os
import sys
import threading
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

import torch

from qelens.errors import QelensError

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
_KERNELS_PER_BATCH = 24

if sys.platform != "win32":
    # A forked process would wait for ever on the OpenMP threads that only its parent has.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    int8: bool = False  # for the forward pass of a model that has the ranges for it

    def __post_init__(self) -> None:
        keep_kernels_for(batches=1)

    @classmethod
    def detect(cls, device: str | None = None, precision: str | None = None) -> Hardware:
        """Arguments win over QELENS_DEVICE and QELENS_PRECISION, which win over detection."""
        default_device = "cuda" if torch.cuda.is_available() else "cpu"
        name = device or os.environ.get("QELENS_DEVICE") or default_device
        try:
            chosen = torch.device(name)
            torch.empty(0, device=chosen)
        except (RuntimeError, AssertionError) as error:
            raise QelensError(f"Cannot use the device {name!r}: {error}") from error
        precision = precision or os.environ.get("QELENS_PRECISION")
        if not precision:
            is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
            has_int8 = chosen.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()
            return cls(chosen, PRECISIONS[_fastest_precision(chosen)], has_int8)
        if precision not in PRECISIONS:
            raise QelensError(f"Unknown precision {precision!r}. Use {', '.join(PRECISIONS)}.")
        return cls(chosen, PRECISIONS[precision])

    @property
    def batch_subwords(self) -> int:
        """A CPU is fastest while activations fit its cache; a GPU needs far more to be busy."""
        return 32_768 if self.device.type == "cuda" else 512


def keep_kernels_for(batches: int) -> None:
    """On a CPU torch keeps kernels for each shape of batch, and by default gigabytes of them.

    The first call decides, and only if it comes before any model runs.
    """
    each_thread = batches * _KERNELS_PER_BATCH
    os.environ.setdefault("LRU_CACHE_CAPACITY", str(each_thread))
    shared = each_thread * max(2, torch.get_num_threads())
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(shared))


def core_threads(threads: int) -> Executor:
    """A thread for each of torch's, which keeps its work to itself.

    Cores that share one batch wait for each other after every operation, and for Python between.
    """
    return _start_threads(threads, os.getpid())


@lru_cache(maxsize=1)  # each new thread costs the allocator memory; a forked process has none
def _start_threads(threads: int, _process: int) -> Executor:
    pool, all_started = ThreadPoolExecutor(threads), threading.Barrier(threads)

    def keep_to_one_core(_: int) -> None:
        torch.get_num_threads()  # a thread takes the default on its first call, whatever it has set
        torch.set_num_threads(1)
        all_started.wait()

    list(pool.map(keep_to_one_core, range(threads)))
    torch.set_num_threads(threads)  # it is also the default for threads to come
    return pool


def _fastest_precision(device: torch.device) -> str:
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    # Emulated bf16 is slower than fp32.
    native = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return "bf16" if native and torch.cpu._is_avx512_bf16_supported() else "fp32"
