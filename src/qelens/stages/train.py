"""Fine-tuning: a sentence model or the supervised baseline."""

import hashlib
import logging
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from qelens.atomic import atomic_output
from qelens.attribution.word_head import WordHead
from qelens.corpus.tables import read_table, sample, table_path
from qelens.errors import QelensError
from qelens.evaluation.metrics import mean_auc, pearson
from qelens.model.folder import copy_encoder, file_digest, find_encoder
from qelens.model.hardware import Hardware, keep_kernels_for
from qelens.model.losses import Example
from qelens.model.manifest import Architecture, EncoderName, Manifest, Objective
from qelens.model.model import Model, write_weights
from qelens.model.network import DA, HTER, Network, to_quality
from qelens.model.recipe import Recipe
from qelens.model.training import fit
from qelens.text.subwords import Pair

log = logging.getLogger(__name__)

_DISTILLED = (
    "DA scores, HTER, MT log-probabilities, a pretrained aligner, post-edits as clean text, "
    "synthetic cases"
)
SUPERVISION: dict[Objective, str] = {
    "da": "DA scores",
    "hter": "HTER",
    "tags": "word tags, DA scores, HTER",
    "teacher": _DISTILLED,
    "student": _DISTILLED,
}
TINY_ENCODER = "tiny"


def train(
    data: Path,
    pairs: Sequence[str],
    objective: Objective,
    recipe: Recipe,
    out: Path,
    checkpoints: Path,
) -> None:
    """Write the model folder `out`. A killed run goes on from its file in `checkpoints`."""
    if recipe.word_matcher_rank:
        raise QelensError("word_matcher_rank is for `release train`, which fits the matcher.")
    if objective == "tags" and recipe.tags_learning_rate:
        recipe = recipe.model_copy(update={"learning_rate": recipe.tags_learning_rate})

    def examples(model: Model) -> list[Example]:
        tables = (
            sample(read_table(data, pair, "train"), recipe.rows, recipe.seed) for pair in pairs
        )
        whole = [example for table in tables for example in table_examples(model, table)]
        return whole + ([] if objective == "tags" else partial_copies(whole, recipe))

    train_on(examples, data, pairs, objective, recipe, out, checkpoints)


def train_on(
    prepare: Callable[[Model], list[Example]],
    data: Path,
    pairs: Sequence[str],
    objective: Objective,
    recipe: Recipe,
    out: Path,
    checkpoints: Path,
    inputs: Sequence[str] = (),
) -> None:
    """`prepare` gives a new model its examples; `inputs` identifies what else it reads."""
    digests = {
        f"{pair}.{split}": file_digest(table_path(data, pair, split))
        for pair in pairs
        for split in ("train", "dev")
    }
    # Named by everything that shapes the run, so that no other run's checkpoint is resumed.
    identity = repr((objective, recipe, digests, inputs))
    checkpoint = checkpoints / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.pt"

    with tempfile.TemporaryDirectory() as scratch, atomic_output(out) as draft:
        model = new_model(pairs, objective, recipe, Path(scratch))
        dev = [sample(read_table(data, pair, "dev"), recipe.dev_rows) for pair in pairs]
        examples, dev = _within_window(model, prepare(model), dev)
        best = fit(model, examples, recipe, lambda: _dev_score(model, dev), checkpoint)
        if model.network.word_head is None:
            _derive_other_score(model, pd.concat(dev))
        draft.mkdir()
        weights = {name: w.detach().half() for name, w in model.network.trained_weights().items()}
        write_weights(weights, draft)
        if recipe.encoder.name == TINY_ENCODER or Path(recipe.encoder.name).is_dir():
            copy_encoder(model.encoder_folder, draft)
        update = {"data_digests": digests, "dev_metrics": {"checkpoint_score": best}}
        model.manifest.model_copy(update=update).write(draft)
    checkpoint.unlink()


def encode(model: Model, table: pd.DataFrame, translations: str = "translation") -> list[Pair]:
    return model.vocabulary.encode_pretokenized(table["source"], table[translations])


def new_model(pairs: Sequence[str], objective: Objective, recipe: Recipe, scratch: Path) -> Model:
    has_word_head = objective not in ("da", "hter")
    manifest = Manifest(
        encoder=recipe.encoder,
        architecture=Architecture(
            blocks=recipe.blocks,
            frozen_blocks=recipe.frozen_blocks,
            separate_blocks=recipe.separate_blocks,
            usual_cosine=recipe.usual_cosine,
            word_matcher_rank=recipe.word_matcher_rank,
            adapter_rank=recipe.adapter_rank,
            word_head=has_word_head,
        ),
        objective=objective,
        supervision=SUPERVISION[objective],
        pairs=list(pairs),
        attributor="word_head" if has_word_head else "integrated_gradients",
    )
    encoder_folder = pretrained_folder(recipe.encoder, scratch)
    keep_kernels_for(batches=6)  # training comes back to each shape, and has more kernels for it
    torch.manual_seed(recipe.seed)
    model = Model(manifest, {}, encoder_folder, Hardware.detect())
    model.network = Network(encoder_folder, manifest.architecture)
    if recipe.frozen_blocks > model.network.depth:
        raise QelensError(f"frozen_blocks is more than the {model.network.depth} blocks that run.")
    model.network.place(model.hardware)
    return model


def pretrained_folder(encoder: EncoderName, scratch: Path) -> Path:
    """The tiny encoder, if that is asked for, is made in `scratch`."""
    if encoder.name != TINY_ENCODER:
        return find_encoder(encoder)
    from qelens.stages.tiny_encoder import write_tiny_encoder

    return write_tiny_encoder(scratch)


def table_examples(model: Model, table: pd.DataFrame) -> list[Example]:
    rows = zip(encode(model, table), table.itertuples(), strict=True)
    match model.manifest.objective:
        case "da":
            return [Example(pair, da=row.da) for pair, row in rows]
        case "hter":
            return [Example(pair, hter=row.hter) for pair, row in rows]
        case "tags":
            return [
                Example(pair, row.da, row.hter, np.concatenate([row.source_tags, row.tags]))
                for pair, row in rows
            ]
    raise QelensError("The objective is da, hter or tags.")


def partial_copies(examples: Sequence[Example], recipe: Recipe) -> list[Example]:
    """These teach a model that a missing word is unknown and not an error, as LIME assumes."""
    random = np.random.default_rng(recipe.seed)

    def partial(example: Example) -> Example:
        count = example.pair.word_count
        kept = random.permutation(count) >= random.integers(1, count)
        return replace(example, pair=example.pair.keeping(kept.tolist()))

    return [partial(e) for e in list(examples) * recipe.partial_copies if e.pair.word_count > 1]


def _within_window(
    model: Model, examples: list[Example], dev: list[pd.DataFrame]
) -> tuple[list[Example], list[pd.DataFrame]]:
    window = model.network.encoder.window
    short = [example for example in examples if len(example.pair) <= window]
    short_dev = [rows[[len(pair) <= window for pair in encode(model, rows)]] for rows in dev]
    if not short or min(map(len, short_dev)) < 2:
        raise QelensError(f"Too few rows fit in {window} subwords. Split them into sentences.")
    dev_rows = sum(map(len, short_dev))
    if left_out := len(examples) - len(short) + sum(map(len, dev)) - dev_rows:
        log.warning("Left out %d rows of over %d subwords.", left_out, window)
    log.info("Training on %d rows, with %d dev rows.", len(short), dev_rows)
    return short, short_dev


def _dev_score(model: Model, tables: list[pd.DataFrame]) -> float:
    """Word AUC for the supervised baseline, and otherwise Pearson; the mean over pairs."""
    scores = []
    for table in tables:
        pairs = encode(model, table)
        if model.manifest.objective == "tags":
            targets = [words.target[0] for words in WordHead(model).attribute(pairs)]
            scores.append(mean_auc(table["tags"], targets))
        else:
            output = model.explained_output
            gold = table[["da", "hter"]].to_numpy()
            scores.append(pearson(model.scores(pairs)[:, output], gold[:, output]))
    return float(np.mean(scores))


def _derive_other_score(model: Model, dev: pd.DataFrame) -> None:
    """Every result has DA and HTER, so the untrained one follows the trained one as gold does.

    A fit to a weak model's own predictions could have the wrong sign.
    """
    known = model.explained_output
    other = HTER if known == DA else DA
    gold = to_quality(torch.tensor(dev[["da", "hter"]].to_numpy()))
    slope, intercept = np.polyfit(gold[:, known], gold[:, other], 1)
    head = model.network.sentence_output
    head.weight.data[other] = slope * head.weight.data[known]
    head.bias.data[other] = slope * head.bias.data[known] + intercept
