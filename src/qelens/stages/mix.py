"""The release's teacher signals: weighted on dev, then used to label the train split."""

from pathlib import Path

import pandas as pd

from qelens.atomic import atomic_output
from qelens.attribution.attention_x_gradient import AttentionTimesGradient
from qelens.corpus.tables import read_table, sample
from qelens.evaluation.protocols import all_errors
from qelens.evaluation.selection import best_views
from qelens.model.manifest import AttributorSettings, Strict
from qelens.model.model import Model
from qelens.release.mixture import Mixture, ablation, error_share
from qelens.release.signals import teacher_signals
from qelens.stages.settings import ReleaseSettings
from qelens.stages.train import encode

ROUNDS = 2  # the first round's student is the second's teacher
MIXTURES_FILE, ABLATION_FILE = "mixtures.json", "signals.csv"
_HEAD_BLOCKS = 3  # the top blocks, where attention finds errors and gradients are cheap
_HEAD_ROWS = 60  # of each pair


class Mixtures(Strict):
    heads: list[str]
    pairs: dict[str, Mixture]


def mix(data: Path, teacher: Path, settings: ReleaseSettings, out: Path) -> None:
    """Write each pair's weights, and what each signal adds, into the folder `out`."""
    model = Model.load(teacher)
    dev = {pair: read_table(data, pair, "dev") for pair in settings.pairs}
    dev = {pair: table[all_errors(table)] for pair, table in dev.items()}
    heads = _choose_heads(model, pd.concat(sample(table, _HEAD_ROWS) for table in dev.values()))
    mixtures, additions = {}, []
    for pair, table in dev.items():
        rows = sample(table, settings.mixture_rows)
        signals = teacher_signals(model, heads, encode(model, rows), f"Signals on {pair} dev")
        mixtures[pair] = Mixture.fit(signals, rows)
        additions += [{"pair": pair, **row} for row in ablation(signals, rows)]
    with atomic_output(out) as draft:
        draft.mkdir()
        (draft / MIXTURES_FILE).write_text(
            Mixtures(heads=heads, pairs=mixtures).model_dump_json(indent=1), encoding="utf-8"
        )
        pd.DataFrame(additions).to_csv(draft / ABLATION_FILE, index=False, float_format="%.4f")


def label(
    data: Path,
    teacher: Path,
    mixtures: Path,
    pair: str,
    round_: int,
    settings: ReleaseSettings,
    out: Path,
) -> None:
    """Write soft word labels for a round's share of a pair's train rows, never reading tags."""
    model = Model.load(teacher)
    chosen = Mixtures.model_validate_json((mixtures / MIXTURES_FILE).read_bytes())
    table = read_table(data, pair, "train")[
        ["source", "translation", "da", "hter", "surprisal_sum"]
    ]
    # Rounds take turns at the rows, so that no student labels a row that it learned words from.
    rows = sample(table[round_ - 1 :: ROUNDS], settings.label_rows.get(pair))
    signals = teacher_signals(model, chosen.heads, encode(model, rows), f"Labelling {pair}")
    labels = [
        chosen.pairs[pair].labels(
            words, row.surprisal_sum, error_share(row.hter, row.da), settings.sharpness
        )
        for words, row in zip(signals, rows.itertuples(), strict=True)
    ]
    with atomic_output(out) as draft:
        pd.DataFrame({"labels": labels}, rows.index).to_parquet(draft)


def _choose_heads(teacher: Model, dev: pd.DataFrame) -> list[str]:
    every_head = AttentionTimesGradient(teacher).all_views()
    views = every_head[-_HEAD_BLOCKS * teacher.network.encoder.heads :]
    attributor = AttentionTimesGradient(teacher, AttributorSettings(views=views))
    targets = [words.target for words in attributor.attribute(encode(teacher, dev))]
    return best_views(views, dev["tags"], targets, attributor.views_to_choose)
