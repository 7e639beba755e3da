"""Word alignment with a pretrained multilingual encoder, for labels and synthetic cases."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch.nn import functional

from qelens.model.batch import length_groups, padded
from qelens.model.hardware import Hardware
from qelens.progress import track

_CHUNK = 1000  # pairs whose vectors are held at once


class Alignment(NamedTuple):
    cosines: np.ndarray  # [source words, target words], of their nearest subwords
    source_distance: np.ndarray  # [words]: 1 − the best cosine of the least matched subword
    target_distance: np.ndarray


class _Side(NamedTuple):
    vectors: np.ndarray  # [subwords, width], of unit length
    owners: np.ndarray  # [words, subwords], true where the subword is the word's


class Aligner:
    def __init__(self, folder: Path, layer: int) -> None:
        from transformers import AutoModel  # takes seconds, and most stages do without it
        from transformers.utils import logging

        logging.set_verbosity_error()  # it would list the layers that are left out
        logging.disable_progress_bar()
        self._hardware = Hardware.detect()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._encoder = AutoModel.from_pretrained(
            folder, num_hidden_layers=layer, add_pooling_layer=False, dtype=self._hardware.dtype
        ).to(self._hardware.device)
        self._tokenizer.enable_truncation(self._encoder.config.max_position_embeddings - 2)

    def align(self, sources: Iterable[str], targets: Iterable[str]) -> list[Alignment]:
        """Words are as split by spaces. Each side is encoded alone."""
        sides = [[text.split() for text in texts] for texts in (sources, targets)]
        alignments: list[Alignment] = []
        for start in track(range(0, len(sides[0]), _CHUNK), "Aligning words"):
            alignments += map(
                _align, *(self._encode(side[start:][:_CHUNK]) for side in sides), strict=True
            )
        return alignments

    @torch.inference_mode()
    def _encode(self, sentences: list[list[str]]) -> list[_Side]:
        encodings = self._tokenizer.encode_batch(sentences, is_pretokenized=True)
        pad, sides = self._encoder.config.pad_token_id, {}
        for group in length_groups(list(map(len, encodings)), self._hardware.batch_subwords):
            ids = padded([encodings[at].ids for at in group], pad).to(self._hardware.device)
            hidden = self._encoder(ids, attention_mask=ids != pad).last_hidden_state
            units = functional.normalize(hidden.float(), dim=-1).cpu().numpy()
            for at, vectors in zip(group, units, strict=True):
                sides[at] = _side(vectors, encodings[at], len(sentences[at]))
        return [sides[at] for at in range(len(sentences))]


def _side(vectors: np.ndarray, encoding: Encoding, words: int) -> _Side:
    kept = [at for at, word in enumerate(encoding.word_ids) if word is not None]
    owners = np.array(encoding.word_ids, dtype=float)[kept] == np.arange(words)[:, None]
    return _Side(vectors[kept], owners)


def _align(source: _Side, target: _Side) -> Alignment:
    # torch's threads, as numpy's would fight them for the cores.
    cosines = (torch.from_numpy(source.vectors) @ torch.from_numpy(target.vectors).T).numpy()
    by_source_word = _word_maxima(cosines.T, source)
    return Alignment(
        _word_maxima(by_source_word.T, target),
        _word_maxima(1 - cosines.max(1, initial=0), source),
        _word_maxima(1 - cosines.max(0, initial=0), target),
    )


def _word_maxima(values: np.ndarray, side: _Side) -> np.ndarray:
    """[..., subwords] to [..., words]. A word that the tokenizer drops gets 0."""
    return np.where(side.owners, values[..., None, :], 0).max(-1, initial=0)
