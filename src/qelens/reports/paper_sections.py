"""The sections of the paper's study, under the paper's own numbers."""

import pandas as pd

from qelens.corpus.tables import EVAL4NLP, MLQE_PE
from qelens.evaluation.by_layer import KINDS, attribution_by_kind
from qelens.evaluation.comparison import REFERENCE, estimate
from qelens.evaluation.faithfulness import MEASURES, SHARES
from qelens.evaluation.study import SIDES, TOY, Study
from qelens.reports.document import Section
from qelens.reports.paper_plots import accuracy_against_cost, curves_by_layer
from qelens.reports.plots import METRIC_TITLES, layer_curves
from qelens.reports.sections import with_intervals, word_section

_DIFFERENCE = "{:+.3f} ({:+.3f} to {:+.3f})"


def numbered_tables(
    counts: pd.DataFrame, words: pd.DataFrame, sentences: pd.DataFrame
) -> list[Section]:
    def of_test(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["dataset"] == MLQE_PE) & (table["split"] == "test")]

    def word_table(title: str, protocol: str, other_model: str) -> Section:
        is_chosen = (words["protocol"] == protocol) & (words["objective"] != other_model)
        return word_section(title, words[is_chosen & (words["dataset"] == MLQE_PE)])

    correlations = of_test(sentences).set_index("pair")
    da, hter = (correlations[correlations["objective"] == name] for name in ("da", "hter"))
    columns = {"rows": "n", "mean_da": "mean DA", "bad_words": "share of BAD words"}
    columns |= {"all_errors": "with errors", "da_below_70": "with errors and DA < 70"}
    statistics = of_test(counts).set_index("pair").loc[da.index, list(columns)]
    pearson = {"n": da["n"], "DA model": da["pearson_da"], "HTER model": hter["pearson_hter"]}
    return [
        Section(
            "Table 1: the test sets",
            "A row with errors has both OK and BAD words.",
            statistics.rename(columns=columns).reset_index(),
        ),
        word_table("Table 2: DA models, rows with DA < 70", "da_below_70", "hter"),
        Section(
            "Table 3: sentence scores",
            "Pearson correlation on test with the score that the model learned.",
            pd.DataFrame(pearson).reset_index(),
        ),
        word_table("Table 4: HTER models, all rows with errors", "all_errors", "da"),
        word_table("Table 5: DA models, all rows with errors", "all_errors", "hter"),
    ]


def eval4nlp_sections(words: pd.DataFrame) -> list[Section]:
    sides = {EVAL4NLP: "target", f"{EVAL4NLP}-source": "source"}
    return [
        word_section(f"Eval4NLP: {sides[dataset]} words", rows)
        for dataset, rows in words.groupby("dataset")
        if dataset in sides
    ]


def same_rows_section(table: pd.DataFrame) -> Section:
    rows = table.sort_values(
        ["objective", "protocol", "pair", "auc"], ascending=[True] + [False] * 3
    )
    shown = rows[["objective", "protocol", "pair", "method", "n", *METRIC_TITLES]]
    return Section(
        "Methods on the same rows",
        "The rows that the sampled methods share. The last column is the difference in AUC from "
        f"{REFERENCE}, with its 95% paired bootstrap interval.",
        shown.rename(columns=METRIC_TITLES | {"objective": "model"}).assign(
            difference=with_intervals(rows, "gain", _DIFFERENCE)
        ),
    )


def claims_section(claims: pd.DataFrame) -> Section:
    bounds = claims[["mean", "low", "high"]].to_numpy()
    return Section(
        "The paper's claims",
        "Differences on test with 95% bootstrap intervals, paired wherever both sides have the "
        "same rows. Late layers are the top quarter. Methods are compared on DA models and rows "
        f"with DA < 70; all else uses {REFERENCE}.",
        claims[["measure", "pair", "n"]].assign(
            difference=[_DIFFERENCE.format(*figures) for figures in bounds]
        ),
    )


def kinds_section(study: Study) -> Section:
    panels = {
        pair: dict(
            zip(KINDS, attribution_by_kind(*study.at_layers[pair]).swapaxes(0, 1), strict=True)
        )
        for pair in (TOY, *study.pairs)
    }
    return Section(
        "Figure 2: attribution to source, OK and BAD words",
        f"Mean of {REFERENCE} on a sample of test rows with errors, in units of the mean "
        "magnitude over the row's words at that layer. A word has its subwords' highest score.",
        figures=[curves_by_layer([panels], "attribution")],
        figure_file="figure-2.png",
    )


def metrics_section(layers: pd.DataFrame) -> Section:
    return Section(
        "Figure 3: metrics by layer",
        f"{REFERENCE} on the DA models, for a sample of test rows with errors. Layer k is the "
        "input of block k. layers.csv has every method's metrics by layer on dev.",
        figures=[layer_curves(layers, "", line_for_each="pair")],
        figure_file="figure-3.png",
    )


def frequency_section(study: Study) -> Section:
    grid = [
        {
            f"{pair} {side}": {
                f"{quartile} quality": rows
                for quartile, rows in study.top_frequencies[pair, side].items()
            }
            for pair in study.pairs
        }
        for side in SIDES
    ]
    named = "".join(f"{code}: {path.name}; " for code, path in study.frequencies.items())
    return Section(
        "Figure 5: frequency of the most attributed word",
        "For sampled test rows in the top and the bottom quartile of predicted DA. The paper "
        "counts words in the MT systems' training data. In its place these counts are from "
        f"{named}{'otherwise ' * bool(named)}the sources and post-edits of the pair's MLQE-PE "
        "train split.",
        figures=[curves_by_layer(grid, "log10(1 + count in a million)")],
        figure_file="figure-5.png",
    )


def mixture_section(study: Study) -> Section:
    rows = []
    for pair in study.pairs:
        (on_dev, on_test), (weights, mixed) = study.layer_aucs(pair), study.mixture(pair)
        best = on_test[:, on_dev.argmax()]
        gain = estimate(mixed - best)
        rows.append(
            {
                "pair": pair,
                "n": gain["n"],
                "best layer": on_dev.argmax(),
                "its AUC": best.mean(),
                "mixture's AUC": mixed.mean(),
                "difference": _DIFFERENCE.format(gain["mean"], gain["low"], gain["high"]),
                "weights from layer 0": " ".join(f"{weight:.2f}" for weight in weights),
            }
        )
    return Section(
        "A mixture of layers",
        f"{REFERENCE} on Figure 3's rows. Each layer's scores are standardised in the sentence, "
        "and weighted by a logistic regression on dev tags. Dev also chose the best layer.",
        pd.DataFrame(rows),
    )


def faithfulness_section(table: pd.DataFrame) -> Section:
    rows = table.sort_values(["pair", "auc"], ascending=False)
    shown = rows[["pair", "method", "n", "auc", "seconds"]].rename(columns=METRIC_TITLES)
    shares = ", ".join(f"{share:.0%}" for share in SHARES)
    return Section(
        "Faithfulness and cost",
        "How many points the DA model's score moves when the translation's most attributed words "
        "are deleted (comprehensiveness: higher is better), or are all that is kept of it "
        f"(sufficiency: lower is better), as a mean over the top {shares} of words. Seconds are "
        "for one sentence at the chosen layer, in batches, on the machine that ran the study.",
        shown.assign(
            **{name: with_intervals(rows, name, "{:.1f} ({:.1f}–{:.1f})") for name in MEASURES}
        ),
        figures=[accuracy_against_cost(table)],
        figure_file="cost.png",
    )


def toy_section(figures: pd.DataFrame) -> Section:
    return Section(
        "The toy task",
        "Half of the human translations are spoilt by inserting, deleting, replacing and swapping "
        "words. The classifier is a sentence model that learned one score for each class, cut "
        "halfway between them. The spoilt class is the positive one.",
        figures,
    )
