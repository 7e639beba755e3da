"""The ways in, each from a new process: against the library, and against a stock script."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from race import Rows, new_process, peak_megabytes

QELENS = (sys.executable, "-m", "qelens")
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


def command_line(model: Path, sentences: Rows, short_strings: Rows) -> None:
    """The command's times include starting and loading. The library's does not."""
    with new_process() as process:
        times = {"Library": (sentences, process.submit(_library, model, sentences).result())}
    for name, rows in (
        ("Command", sentences),
        ("Command, mostly short", [*sentences, *short_strings]),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            file, out = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")
            lines = (json.dumps({"source": row[0], "translation": row[1]}) for row in rows)
            file.write_text("\n".join(lines), encoding="utf-8")
            times[name] = rows, run(*QELENS, "highlight", file, "--model", model, "-o", out)
    print("\n### JSONL\n\n| | Segments | Seconds | Pairs/s | Peak MB |\n|" + " --- |" * 5)
    for name, (rows, (seconds, peak)) in times.items():
        print(
            f"| {name} | {len(rows):,} | {seconds:.0f} | {len(rows) / seconds:.0f} | {peak:,.0f} |"
        )


def _library(model: Path, rows: Rows) -> tuple[float, float]:
    from qelens import Highlighter

    highlighter, started = Highlighter.load(model), time.perf_counter()
    highlighter.highlight(*zip(*rows, strict=True))
    return time.perf_counter() - started, peak_megabytes()
