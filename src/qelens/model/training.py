"""The training loop: seeded, resumable, and keeping the epoch that is best on dev."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from qelens.atomic import atomic_output
from qelens.errors import QelensError
from qelens.model.batch import Batch
from qelens.model.int8_training import train_through_int8
from qelens.model.losses import Example, loss
from qelens.model.model import Model
from qelens.model.recipe import Recipe
from qelens.progress import track

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 60.0
_BATCHES_PER_BUCKET = 100
_RANGE_BATCHES = 4


def fit(
    model: Model,
    examples: Sequence[Example],
    recipe: Recipe,
    dev_score: Callable[[], float],
    checkpoint: Path,
) -> float:
    """Train in place, going on from `checkpoint` if it exists. Returns the final dev score."""
    network, hardware = model.network, model.hardware
    weights = network.trained_weights()
    start = {name: w.detach().clone() for name, w in weights.items() if recipe.start_share}
    batches = _shuffled_batches([len(example.pair) for example in examples], recipe)
    if hardware.int8 and hardware.dtype == torch.float32:
        # Before a checkpoint is loaded, so that a resumed run measures the same ranges.
        pairs = ([examples[index].pair for index in batch] for batch in batches[:_RANGE_BATCHES])
        train_through_int8(network, (Batch.of(chosen, hardware.device) for chosen in pairs))
    optimizer = torch.optim.AdamW(weights.values(), recipe.learning_rate, (0.9, 0.98), fused=True)
    scaler = torch.amp.GradScaler(hardware.device.type, enabled=hardware.dtype == torch.float16)
    done, best_score, best_weights = 0, -math.inf, {}
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=hardware.device, weights_only=True)
        done, best_score, best_weights = saved["done"], saved["best_score"], saved["best_weights"]
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        scaler.load_state_dict(saved["scaler"])
        log.info("Resuming at step %d of %d", done, len(batches))

    saved_at = time.monotonic()
    for step in track(range(done, len(batches)), f"Training ({model.manifest.objective})"):
        optimizer.param_groups[0]["lr"] = _learning_rate(step, len(batches), recipe)
        chosen = [examples[index] for index in batches[step]]
        batch = Batch.of([example.pair for example in chosen], hardware.device)
        scaler.scale(loss(network, batch, chosen, recipe.word_weight)).backward()
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()

        epoch, step_in_epoch = divmod(step + 1, len(batches) // recipe.epochs)
        if step_in_epoch == 0:
            score = dev_score()
            log.info("Epoch %d of %d: dev %.4f", epoch, recipe.epochs, score)
            if score > best_score:
                best_score = score
                best_weights = {name: weight.detach().clone() for name, weight in weights.items()}
        if step_in_epoch == 0 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            state = {
                "done": step + 1,
                "best_score": best_score,
                "best_weights": best_weights,
                "weights": weights,
                "optimizer": optimizer.state_dict(),
                "scaler": scaler.state_dict(),
            }
            with atomic_output(checkpoint) as draft:
                torch.save(state, draft)
            saved_at = time.monotonic()
    if not best_weights:
        raise QelensError("Training diverged: no epoch had a dev score. Lower the learning rate.")
    for name, weight in start.items():
        best_weights[name].lerp_(weight, recipe.start_share)
    network.load_state_dict(best_weights, strict=False)
    return dev_score() if start else best_score


def _learning_rate(step: int, steps: int, recipe: Recipe) -> float:
    progress = (step + 0.5) / steps
    if progress < recipe.warmup:
        return recipe.learning_rate * progress / recipe.warmup
    return recipe.learning_rate * (1 - progress) / (1 - recipe.warmup)


def _shuffled_batches(lengths: Sequence[int], recipe: Recipe) -> list[list[int]]:
    """Every epoch's batches. Sorting within large buckets leaves almost no padding."""
    random = np.random.default_rng(recipe.seed)
    bucket_size = recipe.batch_size * _BATCHES_PER_BUCKET
    batches: list[list[int]] = []
    for _ in range(recipe.epochs):
        order = random.permutation(len(lengths)).tolist()
        epoch = []
        for start in range(0, len(order), bucket_size):
            bucket = sorted(order[start : start + bucket_size], key=lengths.__getitem__)
            epoch += [
                bucket[first : first + recipe.batch_size]
                for first in range(0, len(bucket), recipe.batch_size)
            ]
        batches += [epoch[index] for index in random.permutation(len(epoch))]
    return batches
