"""The ways in, each from a new process: against the library, and against a stock script."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from race import Rows, new_process, peak_megabytes

QELENS = (sys.executable, "-m", "qelens")
_SHARDS = 2
_STOCK_SCRIPT = """
import sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
encoder, *pair = sys.argv[1:]
inputs = AutoTokenizer.from_pretrained(encoder)(*pair, return_tensors="pt")
with torch.inference_mode():
    print(AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=1)(**inputs))
"""


def run(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        while process.poll() is None:
            try:
                peak = peak_megabytes(process.pid)
            except IndexError:  # it has just ended
                process.wait()
            time.sleep(0.05)
        log.seek(0)
        assert not process.returncode, log.read().decode()
    return time.perf_counter() - started, peak


def cold_start(model: Path, encoder: Path, rows: Rows, turns: int) -> None:
    seconds: dict[str, list[float]] = {"qelens": [], "a stock transformers script": []}
    for source, translation in rows[:turns]:
        texts = (f"--source={source}", f"--translation={translation}")
        ours, theirs = seconds.values()
        ours.append(run(*QELENS, "highlight", "--model", model, *texts)[0])
        theirs.append(run(sys.executable, "-c", _STOCK_SCRIPT, encoder, source, translation)[0])
    print("\n### First result from a cold process\n\n| | Seconds | Range |\n| --- | --- | --- |")
    for name, values in seconds.items():
        print(f"| {name} | {statistics.median(values):.1f} | {min(values):.1f}–{max(values):.1f} |")


def against_library(model: Path, rows: Rows) -> None:
    """The others' times include starting and loading. The library's does not."""
    with new_process() as process:
        library = process.submit(_library, model, rows).result()
    with _corpus(rows) as file:
        command = _highlight(model, file)
        settings = {"corpus": file, "output": file.with_stem("merged"), "shards": _SHARDS}
        assignments = [f"-S{name}={value}" for name, value in settings.items()]
        seconds, _ = run(*QELENS, "pipeline", "run", "batch", "--root", file.parent, *assignments)
    pipeline = f"Batch pipeline with the shipped model, {_SHARDS} shards"
    _print(len(rows), {"Library": library, "Command": command, pipeline: (seconds, None)})


def large_file(model: Path, rows: Rows) -> None:
    with _corpus(rows) as file:
        # A target language loads the language rule's identifier too.
        _print(len(rows), {"Command": _highlight(model, file, "--target-lang=en")})


@contextmanager
def _corpus(rows: Rows) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "corpus.jsonl")
        lines = (json.dumps({"source": row[0], "translation": row[1]}) for row in rows)
        file.write_text("\n".join(lines), encoding="utf-8")
        yield file


def _highlight(model: Path, file: Path, *options: str) -> tuple[float, float]:
    out = file.with_stem("scored")
    return run(*QELENS, "highlight", file, "--model", model, "-o", out, *options)


def _print(segments: int, runs: dict[str, tuple[float, float | None]]) -> None:
    print(f"\n### {segments:,} segments\n\n| | Seconds | Pairs/s | Peak MB |\n|" + " --- |" * 4)
    for name, (seconds, peak) in runs.items():
        memory = f"{peak:,.0f}" if peak else ""
        print(f"| {name} | {seconds:.0f} | {segments / seconds:.1f} | {memory} |", flush=True)


def _library(model: Path, rows: Rows) -> tuple[float, float]:
    from qelens import Highlighter

    highlighter, started = Highlighter.load(model), time.perf_counter()
    highlighter.highlight(*zip(*rows, strict=True))
    return time.perf_counter() - started, peak_megabytes()
