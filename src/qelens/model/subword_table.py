"""The encoder's subword embeddings, left on disk.

They are 70% of XLM-R-base. With a memory map, each row that is read would bring its
neighbours into the process for good, and a long job would end up holding the whole table.
"""

import json
import os
import threading
import weakref
from pathlib import Path

import torch
from torch import Tensor

_NAME = "embeddings.word_embeddings.weight"
_DTYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}


class SubwordTable:
    def __init__(self, safetensors_file: Path) -> None:
        self._path = safetensors_file.resolve()
        self._open()
        header = json.loads(self._file.read(int.from_bytes(self._file.read(8), "little")))
        (entry,) = (entry for name, entry in header.items() if name.endswith(_NAME))
        self._start = self._file.tell() + entry["data_offsets"][0]
        self._dtype, self._width = _DTYPES[entry["dtype"]], entry["shape"][1]

    def _open(self) -> None:
        self._file, self._lock = self._path.open("rb", buffering=0), threading.Lock()
        self._process = os.getpid()
        weakref.finalize(self, self._file.close)

    def rows(self, ids: Tensor, device: torch.device) -> Tensor:
        """[...] to [..., width]. Only distinct rows travel to the device."""
        distinct, places = ids.to(device).unique(return_inverse=True)
        rows = torch.empty(len(distinct), self._width, dtype=self._dtype)
        if self._process != os.getpid():  # forked processes would move each other's position
            self._open()
        with self._lock:
            for id_, row in zip(distinct.tolist(), rows.view(torch.uint8).numpy(), strict=True):
                self._file.seek(self._start + id_ * len(row))
                self._file.readinto(row)
        return rows.to(device)[places]
