"""How reading and writing scale, and how the model does on real localisation files.

    python benchmarks/files.py scaling [--model M]
    python benchmarks/files.py samples FOLDER [--model M] [--show]

`scaling` runs each format in a process of its own, with results replayed from a real model, so
that only reading, keeping and writing are timed. It sets that time against the model's own.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from race import new_process, peak_megabytes

from qelens.formats import open_document
from qelens.formats.base import ReadOptions
from qelens.formats.findings import describe, sided_spans
from qelens.formats.plain import ParallelText
from qelens.highlight.jobs import Job
from qelens.records import Result, Segment
from qelens.reports.review_outputs import WRITERS

ROOT = Path(__file__).parent.parent
SHUFFLES = 10  # on files this small, one shuffle's share is off by about two points


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with new_process() as pool:
        return pool.submit(function, *arguments).result()


def distinct_rows(count: int) -> list[tuple[str, str]]:
    examples = [
        unit.segment for unit in open_document(ROOT / "examples/translations.jsonl").units()
    ]
    chosen = ((n, examples[n % len(examples)]) for n in range(count))
    return [(f"{n}: {pair.source}", f"{n}: {pair.translation}") for n, pair in chosen]


def time_model(model: str | None) -> tuple[float, list[Result]]:
    """Seconds for a segment, and some results."""
    from qelens import Highlighter

    highlighter = Highlighter.load(model)
    segments = [Segment(*row) for row in distinct_rows(1024)]
    highlighter.highlight_segments(segments[:64])
    started = time.perf_counter()
    results = highlighter.highlight_segments(segments)
    return (time.perf_counter() - started) / len(segments), results


def time_file(path: Path, output: str, results: list[Result]) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""

    def replay(segments: Sequence[Segment]) -> list[Result]:
        return results[: len(segments)]

    started = time.perf_counter()
    out, is_parallel = path.with_name("out"), path.suffix == ".txt"
    document = (
        ParallelText(path.with_stem("sources"), path, ReadOptions())
        if is_parallel
        else open_document(path)
    )
    with closing(Job(replay)) as job:
        if output == "annotated":
            document.annotate(job.run(document.units()), out)
        else:
            with out.open("wb") as file:
                WRITERS[output]([(path.name, job.run(document.units()))], file)
    return time.perf_counter() - started, peak_megabytes()


def write_parallel(folder: Path, _: str, rows: list[tuple[str, str]]) -> Path:
    for name, texts in zip(("sources", "translations"), zip(*rows, strict=True), strict=True):
        (folder / f"{name}.txt").write_text("\n".join(texts), encoding="utf-8")
    return folder / "translations.txt"


def scaling(model: str | None, sizes: list[int]) -> None:
    sys.path.append(str(ROOT / "tests"))
    import sample_files

    model_seconds, results = in_new_process(time_model, model)
    print(f"The model scores {1 / model_seconds:,.0f} segments a second.")
    print("input  output     segments  seconds  µs each      MB  share of a run")
    cases = [("jsonl", "jsonl"), ("jsonl", "html"), ("txt", "jsonl")]
    cases += [(ending, "annotated") for ending in sample_files.WRITERS]
    for ending, output in cases:
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                write = write_parallel if ending == "txt" else sample_files.write
                path = write(Path(folder), ending, distinct_rows(size))
                seconds, peak = in_new_process(time_file, path, output, results)
            share = seconds / (seconds + size * model_seconds)
            print(
                f"{ending:<7}{output:<10}{size:>9,}{seconds:>9.2f}{seconds / size * 1e6:>9.0f}"
                f"{peak:>8.0f}{share:>16.1%}"
            )


def shuffled(segments: list[Segment]) -> list[Segment]:
    """Each source with the translation of another source, SHUFFLES times over."""
    generator = random.Random(0)
    return [
        replace(one, translation=generator.choice(others).translation)
        for one in segments * SHUFFLES
        if (
            others := [
                s for s in segments if s.source != one.source and s.translation != one.translation
            ]
        )
    ]


def samples(folder: Path, model: str | None, show: bool) -> None:
    from qelens import Highlighter

    def has(result: Result, field: str, *values: str) -> bool:
        return any(span[field] in values for span, _ in sided_spans(result))

    highlighter = Highlighter.load(model)
    for path in sorted(folder.glob("*.*l*f")):
        units = list(open_document(path).units())
        segments = [unit.segment for unit in units if not unit.problem]
        # A sample may hold its English source where a translation should be.
        translated = [s for s in segments if s.source.split() != s.translation.split()]
        figures: dict[str, object] = {
            "file": path.name,
            "units": len(units),
            "untranslated": len(units) - len(segments),
            "copies": len(segments) - len(translated),
            "translations": len(translated),
        }
        if translated:
            right, wrong = map(highlighter.highlight_segments, (translated, shuffled(translated)))
            figures["no_major_span"] = sum(not has(r, "severity", "major") for r in right)
            rules = "empty", "number", "url", "placeholder"
            figures["rule_findings"] = sum(has(r, "kind", *rules) for r in right)
            figures["shuffled"] = len(wrong)
            figures["shuffled_with_major_span"] = sum(has(r, "severity", "major") for r in wrong)
            for result in filter(describe, right if show else []):
                print(" ", result["source"], "=>", result["translation"], describe(result))
        print(json.dumps(figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["scaling", "samples"])
    parser.add_argument("folder", nargs="?", type=Path, default=Path())
    parser.add_argument("--model")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--show", action="store_true", help="print each finding")
    arguments = parser.parse_args()
    if arguments.what == "scaling":
        scaling(arguments.model, arguments.sizes)
    else:
        samples(arguments.folder, arguments.model, arguments.show)


if __name__ == "__main__":
    main()
