"""The service under load, against the library on the same segments.

    python benchmarks/service.py [--model M] [--segments FILE] [--seconds 120]

Clients send requests without a pause, and one in ten is malformed. At the end the server gets
SIGTERM while every client has a request open. Exits with 1 if a check fails.
"""

import argparse
import http.client
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
import psutil

from qelens import Highlighter
from qelens.formats import open_document
from qelens.highlight.locate import locate_model
from qelens.records import Result

ROOT = Path(__file__).parent.parent
MALFORMED = ['{"segments": [{"source', '{"segments": [{"source": 1}]}', "[" * 5000, ""]
SCORE_TOLERANCE = 2  # of 100: in bf16, a score depends a little on its batch's shape
MEMORY_GROWTH = 0.05


@dataclass
class Load:
    address: str
    expected: list[Result]
    per_request: int
    last_requests: threading.Barrier
    stopping: threading.Event = field(default_factory=threading.Event)

    def client(self, number: int) -> list[tuple[str, float]]:
        """Each request's outcome and seconds."""
        connection, draw = http.client.HTTPConnection(self.address), random.Random(number)
        outcomes = []
        for turn in count():
            is_last = self.stopping.is_set()
            is_malformed = not is_last and draw.random() < 0.1
            chosen = draw.choices(self.expected, k=self.per_request)
            segments = [
                {
                    "id": f"{number}.{turn}.{at}",
                    "source": r["source"],
                    "translation": r["translation"],
                }
                for at, r in enumerate(chosen)
            ]
            body = draw.choice(MALFORMED) if is_malformed else json.dumps({"segments": segments})
            if is_last:
                self.last_requests.wait()
                connection.close()  # the server may have timed it out during the wait
            start = time.perf_counter()
            connection.request("POST", "/highlight", body, {"Content-Type": "application/json"})
            if is_last:
                self.last_requests.wait()
            response = connection.getresponse()
            answer, seconds = json.load(response), time.perf_counter() - start
            if response.status in (429, 503):
                outcome = "busy"
            elif is_malformed:
                outcome = "refused" if response.status in (400, 422) else "wrong"
            elif response.status == 200 and is_own(answer["results"], segments, chosen):
                outcome = "finished after SIGTERM" if is_last else "answered"
            else:
                outcome = "wrong"
            outcomes.append((outcome, seconds))
            if is_last:
                break
        return outcomes


def is_own(results: list[Result], segments: list[dict], expected: list[Result]) -> bool:
    return len(results) == len(segments) and all(
        sent.items() <= result.items() and abs(result["score"] - known["score"]) < SCORE_TOLERANCE
        for result, sent, known in zip(results, segments, expected, strict=True)
    )


def library(model: Path, file: Path, seconds: float) -> tuple[list[Result], float]:
    """Each segment's result, and segments a second in calls of 1,024."""
    highlighter = Highlighter.load(model)
    units = islice(open_document(file).units(), 1024)
    segments = [unit.segment for unit in units if not unit.problem]
    pairs = list(islice(cycle((s.source, s.translation) for s in segments), 1024))
    sources, translations = zip(*pairs, strict=True)
    highlighter.highlight(sources[:32], translations[:32])
    start, results = time.perf_counter(), []
    while time.perf_counter() - start < seconds:
        results += highlighter.highlight(sources, translations)
    rate = len(results) / (time.perf_counter() - start)
    return [result for result in results[:1024] if not result["error"]], rate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--segments", type=Path, default=ROOT / "examples/translations.jsonl")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--per-request", type=int, default=1)
    options = parser.parse_args()
    sys.path.append(str(ROOT / "tests"))
    from servers import serving

    model = locate_model(options.model).resolve()
    expected, library_rate = library(model, options.segments, options.seconds / 8)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(Path(scratch), ROOT, QELENS_MODEL=model) as (url, server),
        ThreadPoolExecutor(options.clients) as pool,
    ):
        barrier = threading.Barrier(options.clients + 1, timeout=120)
        load = Load(url.removeprefix("http://"), expected, options.per_request, barrier)
        workers, memory = psutil.Process(server.pid).children(recursive=True), []
        start = time.perf_counter()
        clients = [pool.submit(load.client, number) for number in range(options.clients)]
        for _ in range(8):
            time.sleep(options.seconds / 8)
            memory.append(sum(worker.memory_info().rss for worker in workers) / 2**20)
        load.stopping.set()
        barrier.wait()
        elapsed = time.perf_counter() - start
        barrier.wait()
        time.sleep(0.05)  # for the server to accept the connections
        server.terminate()
        outcomes = [outcome for client in clients for outcome in client.result()]
        exit_code = server.wait(120)

    counts = Counter(name for name, _ in outcomes)
    rate = counts["answered"] * options.per_request / elapsed
    p50, p99 = 1000 * np.percentile([s for name, s in outcomes if name == "answered"], [50, 99])
    print(f"Requests: {dict(counts)}")
    print(f"Segments a second: service {rate:.1f}, library {library_rate:.1f}")
    print(f"Latency: p50 {p50:.0f} ms, p99 {p99:.0f} ms")
    print("Resident MB after each eighth:", *(f"{size:.0f}" for size in memory))
    checks = {
        "every request got its own answer, a refusal or busy": not counts["wrong"],
        "throughput is at least half the library's": rate >= library_rate / 2,
        "memory is flat after the first quarter": memory[-1] <= memory[1] * (1 + MEMORY_GROWTH),
        "SIGTERM let open requests finish": counts["finished after SIGTERM"] == options.clients,
        "the server exited with 0": exit_code == 0,
    }
    for check, passed in checks.items():
        print("ok    " if passed else "FAILED", check)
    return int(not all(checks.values()))


if __name__ == "__main__":
    sys.exit(main())
