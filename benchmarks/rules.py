"""How often the rules fire on MLQE-PE dev post-edits, which people have corrected.

python benchmarks/rules.py TABLES [--show]
"""

import argparse
from collections import Counter
from pathlib import Path

import pyarrow.parquet

from qelens.highlight.rules import check_rules
from qelens.records import Segment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the folder with <pair>.dev.parquet")
    parser.add_argument("--show", action="store_true", help="print each finding")
    arguments = parser.parse_args()
    print("pair   source     rows  minor  major")
    for path in sorted(arguments.tables.glob("*.dev.parquet")):
        pair = path.name.split(".")[0]
        rows = pyarrow.parquet.read_table(path).to_pylist()
        for column in ("source", "raw_source"):
            worst: Counter[str] = Counter()
            for row in rows:
                sides = check_rules(Segment(row[column], row["post_edit"], None, *pair.split("-")))
                if spans := [span for side in sides for span in side.spans]:
                    worst[min(span["severity"] for span in spans)] += 1
                    if arguments.show and column == "raw_source":
                        found = [(span["severity"], span["text"]) for span in spans]
                        print(" ", found, row[column], "=>", row["post_edit"])
            print(f"{pair}  {column:<11}{len(rows):>4}{worst['minor']:>7}{worst['major']:>7}")


if __name__ == "__main__":
    main()
