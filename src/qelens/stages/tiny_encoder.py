"""A tiny encoder for the smoke corpus, as a Hugging Face checkpoint with seeded weights."""

import json
import string
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from qelens.corpus.smoke import INTRUDERS, LEXICON
from qelens.text.subwords import UNKNOWN

_WIDTH, _BLOCKS, _HEADS, _POSITIONS = 32, 3, 4, 130
_LINEARS = {  # outputs and inputs
    "attention.self.query": (_WIDTH, _WIDTH),
    "attention.self.key": (_WIDTH, _WIDTH),
    "attention.self.value": (_WIDTH, _WIDTH),
    "attention.output.dense": (_WIDTH, _WIDTH),
    "intermediate.dense": (2 * _WIDTH, _WIDTH),
    "output.dense": (_WIDTH, 2 * _WIDTH),
}


def write_tiny_encoder(folder: Path) -> Path:
    words = [f"▁{word}" for word in (*LEXICON, *LEXICON.values(), *INTRUDERS)]
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *words, *characters]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], UNKNOWN))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))

    generator = torch.Generator().manual_seed(0)

    def draw(*shape: int, spread: float = 0.05) -> torch.Tensor:
        return torch.randn(shape, generator=generator) * spread

    table = draw(len(pieces), _WIDTH, spread=1.0)
    # In place of multilingual pretraining, a word starts near its translation.
    for source, target in LEXICON.items():
        table[pieces.index(f"▁{target}")] = table[pieces.index(f"▁{source}")] + draw(_WIDTH)
    weights = {
        "embeddings.word_embeddings.weight": table,
        "embeddings.position_embeddings.weight": draw(_POSITIONS, _WIDTH),
        "embeddings.token_type_embeddings.weight": draw(1, _WIDTH),
    }
    norms = ["embeddings.LayerNorm"]
    for block in (f"encoder.layer.{index}" for index in range(_BLOCKS)):
        norms += [f"{block}.attention.output.LayerNorm", f"{block}.output.LayerNorm"]
        for name, shape in _LINEARS.items():
            weights[f"{block}.{name}.weight"] = draw(*shape)
            weights[f"{block}.{name}.bias"] = draw(shape[0])
    for norm in norms:
        weights[f"{norm}.weight"], weights[f"{norm}.bias"] = 1 + draw(_WIDTH), draw(_WIDTH)
    save_file(weights, folder / "model.safetensors")

    config = {
        "model_type": "xlm-roberta",
        "vocab_size": len(pieces),
        "hidden_size": _WIDTH,
        "intermediate_size": 2 * _WIDTH,
        "num_hidden_layers": _BLOCKS,
        "num_attention_heads": _HEADS,
        "max_position_embeddings": _POSITIONS,
        "type_vocab_size": 1,
        "layer_norm_eps": 1e-5,
    }
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    return folder
