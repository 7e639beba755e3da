"""The rules that corpus tables must meet, checked with Great Expectations."""

import os
import re
from dataclasses import dataclass

import great_expectations as gx
import numpy as np
import pandas as pd
from great_expectations import expectations as expect
from great_expectations.data_context.types.base import ProgressBarsConfig

from qelens.corpus.tables import SCHEMA

# Tokenisation changed the characters of under 1% of rows; shifted lines change nearly all.
_MATCHING_TEXT_SHARE = 0.98
_ROWS_NAMED = 5


@dataclass(frozen=True)
class Rule:
    description: str
    column: str  # whose file is at fault
    expectation: expect.Expectation


@dataclass(frozen=True)
class Failure:
    rule: Rule
    rows: list[int]  # counted from 1; empty when the whole table is at fault
    observed: object


def rules_for(columns: list[str], rows: int) -> list[Rule]:
    """The rules for a table of `rows` rows that should fill `columns`."""

    def equal(first: str, second: str, mostly: float = 1.0) -> expect.Expectation:
        return expect.ExpectColumnPairValuesToBeEqual(
            column_A=first, column_B=second, mostly=mostly
        )

    def between(column: str, low: float, high: float) -> expect.Expectation:
        return expect.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high)

    rules = [
        Rule(
            "the table has the schema's columns",
            "source",
            expect.ExpectTableColumnsToMatchSet(column_set=SCHEMA.names, exact_match=False),
        ),
        Rule(f"there are {rows} rows", "source", expect.ExpectTableRowCountToEqual(value=rows)),
        # Range checks skip missing values, so those are a rule of their own.
        *(
            Rule(f"{name} has a value", name, expect.ExpectColumnValuesToNotBeNull(column=name))
            for name in columns
        ),
        Rule("the source has words", "source", between("source_words", 1, 1000)),
        Rule("the translation has words", "translation", between("words", 1, 1000)),
        Rule("DA is from 0 to 100", "da", between("da", 0, 100)),
        Rule("HTER is from 0 to 1", "hter", between("hter", 0, 1)),
        Rule("each word has one tag", "tags", equal("words", "tags_count")),
        Rule(
            "each source word has one tag",
            "source_tags",
            equal("source_words", "source_tags_count"),
        ),
        Rule("tags are OK or BAD", "tags", between("tags_lowest", 0, 1)),
        Rule("source tags are OK or BAD", "source_tags", between("source_tags_lowest", 0, 1)),
        Rule("each gap has one tag", "gap_tags", equal("gaps", "gap_tags_count")),
        Rule(
            "DA rows match post-editing lines",
            "raw_translation",
            equal("characters", "raw_characters", _MATCHING_TEXT_SHARE),
        ),
    ]
    return [rule for rule in rules if rule.column in columns]


class Validator:
    def __init__(self) -> None:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("corpus").add_dataframe_asset("table")
        self._definition = asset.add_batch_definition_whole_dataframe("whole")

    def failures(self, table: pd.DataFrame, rules: list[Rule]) -> list[Failure]:
        batch = self._definition.get_batch({"dataframe": with_measures(table)})
        suite = gx.ExpectationSuite(
            "rules",
            [rule.expectation.copy(update={"meta": {"rule": at}}) for at, rule in enumerate(rules)],
        )
        outcome = batch.validate(
            suite,
            result_format={"result_format": "SUMMARY", "partial_unexpected_count": _ROWS_NAMED},
        )
        return [
            Failure(
                rules[result.expectation_config.meta["rule"]],
                [row + 1 for row in result.result.get("partial_unexpected_index_list", [])],
                result.result.get("observed_value"),
            )
            for result in outcome.results
            if not result.success and result.expectation_config
        ]


def with_measures(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the counts that the rules compare."""
    table = table.copy()
    for name, column in (("words", "translation"), ("source_words", "source")):
        table[name] = table[column].map(lambda text: len(text.split()), na_action="ignore")
    table["gaps"] = table["words"] + 1
    for column in ("tags", "source_tags", "gap_tags"):
        table[f"{column}_count"] = table[column].map(len, na_action="ignore")
        table[f"{column}_lowest"] = table[column].map(
            lambda tags: int(np.min(tags, initial=0)), na_action="ignore"
        )
    for name, column in (("characters", "translation"), ("raw_characters", "raw_translation")):
        table[name] = table[column].str.replace(re.compile(r"\s"), "", regex=True)
    return table
