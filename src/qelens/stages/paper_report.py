"""The report of the paper's study, from stored scores alone."""

from pathlib import Path

import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from qelens.atomic import atomic_output
from qelens.corpus.toy import CLEAN_SCORE, SPOILT_SCORE
from qelens.evaluation.claims import claims_table
from qelens.evaluation.comparison import same_rows_table
from qelens.evaluation.stored import Stored, files_of_run, read_all
from qelens.evaluation.study import TOY, Study
from qelens.evaluation.tables import layer_table
from qelens.reports import paper_sections as sections
from qelens.reports.document import Section, write_report
from qelens.reports.heatmap import Heatmap
from qelens.stages.benchmark import benchmark
from qelens.stages.settings import PaperSettings


def results_of(run: Path, settings: PaperSettings) -> list[Path]:
    methods = [*settings.methods, *settings.da_methods, "student"]
    return files_of_run([run / "scores"], settings.pairs, methods) + sorted(
        (run / "outside").glob("*.parquet")
    )


def paper_report(run: Path, settings: PaperSettings, out: Path) -> None:
    """Write the folder `out`, from the folder that paper/dvc.yaml fills."""
    data, results = run / "data", results_of(run, settings)
    layers = {pair: Stored.read(run / f"layers/{pair}.parquet") for pair in (*settings.pairs, TOY)}
    study = Study(data, run / "toy/data", read_all(results), layers, settings.frequencies)
    example = Heatmap.model_validate_json((run / "example.json").read_bytes())
    tables = {
        "claims": claims_table(study),
        "same_rows": same_rows_table(study.settings),
        "test_layers": layer_table(data, [layers[pair] for pair in study.pairs], "test"),
        "faithfulness": pd.concat(
            pd.read_csv(run / f"faithfulness/{pair}.csv") for pair in study.pairs
        ),
        "toy": _toy_figures(Stored.read(run / "toy/sentences/test.parquet"), study.toy_data),
    }
    with atomic_output(out) as draft:
        benchmark(data, results, draft)
        for name, table in tables.items():
            table.to_csv(draft / f"{name}.csv", index=False, float_format="%.4f")
        words = pd.read_csv(draft / "benchmark.csv", dtype={"layer": str})
        counts, sentences = (
            pd.read_json(run / "validation.json"),
            pd.read_csv(draft / "sentences.csv"),
        )
        content = [
            sections.claims_section(tables["claims"]),
            *sections.numbered_tables(counts, words, sentences),
            sections.same_rows_section(tables["same_rows"]),
            sections.kinds_section(study),
            sections.metrics_section(tables["test_layers"]),
            Section("Figure 4: an example", example.legend, heatmap=example),
            sections.frequency_section(study),
            sections.toy_section(tables["toy"]),
            sections.mixture_section(study),
            *sections.eval4nlp_sections(words),
            sections.faithfulness_section(tables["faithfulness"]),
        ]
        write_report("Translation error detection as rationale extraction", content, draft)


def _toy_figures(predicted: Stored, data: Path) -> pd.DataFrame:
    cut = (CLEAN_SCORE + SPOILT_SCORE) / 2
    precision, recall, f1, _ = precision_recall_fscore_support(
        predicted.gold(data)["da"] < cut,
        predicted.frame["da"] < cut,
        average="binary",
        zero_division=0,
    )
    figures = {"n": len(predicted.frame), "precision": precision, "recall": recall, "F1": f1}
    return pd.DataFrame([figures])
