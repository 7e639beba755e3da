"""The stages of the paper's study that run a model. The report reads what they store."""

from pathlib import Path

import pandas as pd

from qelens.atomic import atomic_output
from qelens.attribution.word_head import WordHead
from qelens.corpus.tables import EVAL4NLP, MLQE_PE, read_table, sample, table_path
from qelens.evaluation.comparison import REFERENCE, estimate
from qelens.evaluation.faithfulness import MEASURES, faithfulness
from qelens.evaluation.metrics import mean_auc
from qelens.evaluation.protocols import all_errors
from qelens.evaluation.stored import Stored, files_of_run, read_all
from qelens.evaluation.study import TOY
from qelens.model.model import Model
from qelens.reports.heatmap import Heatmap
from qelens.stages.attribute import (
    at_each_layer,
    attribute_dev,
    attribute_rows,
    attribute_test,
    rows_with_errors,
)
from qelens.stages.select import select
from qelens.stages.settings import Example, Settings
from qelens.stages.train import encode


def explain(
    data: Path, model: Path, predictions: Path, method: str, settings: Settings, out: Path
) -> None:
    """One method from dev to test, into the folder `out`. One process saves loading it thrice."""
    loaded, chosen = Model.load(model), settings.for_method(method)
    (pair,) = loaded.manifest.pairs
    both = method in settings.paper.eval4nlp_methods and loaded.manifest.objective == "da"
    with atomic_output(out) as draft:
        dev, choice = draft / "dev.parquet", draft / "choice.json"
        attribute_dev(data, loaded, pair, method, chosen, dev)
        select(data, dev, predictions, choice)
        for dataset in _test_sets(data, pair) if both else [MLQE_PE]:
            attribute_test(data, loaded, choice, chosen, draft / f"{dataset}.parquet", dataset)


def score_student(data: Path, model: Path, pair: str, out: Path) -> None:
    """A one-pass model's test scores, into the folder `out`."""
    attributor = WordHead(Model.load(model))
    with atomic_output(out) as draft:
        for dataset in _test_sets(data, pair):
            rows = rows_with_errors(data, pair, "test", dataset=dataset)
            stored = attribute_rows(attributor, "student", rows, pair, "test", dataset)
            stored.write(draft / f"{dataset}.parquet")


def attribute_layers(data: Path, model: Path, settings: Settings, out: Path) -> None:
    """The reference method at every layer, on a sample of test rows with and without errors."""
    loaded = Model.load(model)
    (pair,) = loaded.manifest.pairs
    attributor = at_each_layer(loaded, REFERENCE, settings.for_method(REFERENCE))
    rows = sample(read_table(data, pair, "test"), settings.sample_size(settings.paper.layer_rows))
    if pair == TOY:  # only Figure 5 reads rows without errors, and it leaves the toy task out
        rows = rows[all_errors(rows)]
    attribute_rows(attributor, REFERENCE, rows, pair, "test").write(out)


def draw_example(model: Path, example: Example, out: Path) -> None:
    heatmap = Heatmap.of(Model.load(model), example.source, example.translation, REFERENCE)
    with atomic_output(out) as draft:
        draft.write_text(heatmap.model_dump_json(), encoding="utf-8")


def measure_faithfulness(
    data: Path, model: Path, results: Path, settings: Settings, out: Path
) -> None:
    """Write a CSV file with each method's faithfulness, AUC and cost on the same test rows."""
    loaded = Model.load(model)
    (pair,) = loaded.manifest.pairs
    files = files_of_run([results], [pair], [*settings.paper.methods, *settings.paper.da_methods])
    methods = [stored for stored in read_all(files) if _explains_da_model(stored)]
    rows = rows_with_errors(
        data, pair, "test", settings.sample_size(settings.paper.faithfulness_rows)
    )
    for stored in methods:
        rows = rows[rows.index.isin(stored.frame.index)]
    pairs, table = encode(loaded, rows), []
    for stored in methods:
        scores = stored.signals("target")[rows.index]
        line: dict[str, object] = {"pair": pair, "method": stored.origin.method, "n": len(rows)}
        line |= {"auc": mean_auc(rows["tags"], scores), "seconds": stored.origin.seconds}
        for name, values in zip(MEASURES, faithfulness(loaded, pairs, scores).T, strict=True):
            found = estimate(values)
            line |= {
                name: found["mean"],
                f"{name}_low": found["low"],
                f"{name}_high": found["high"],
            }
        table.append(line)
    with atomic_output(out) as draft:
        pd.DataFrame(table).to_csv(draft, index=False, float_format="%.5g")


def _explains_da_model(stored: Stored) -> bool:
    origin = stored.origin
    is_test = (origin.dataset, origin.split) == (MLQE_PE, "test")
    return bool(
        is_test and origin.method and (origin.objective == "da" or origin.method == "random")
    )


def _test_sets(data: Path, pair: str) -> list[str]:
    return [name for name in (MLQE_PE, EVAL4NLP) if table_path(data, pair, "test", name).exists()]
