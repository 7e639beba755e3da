"""Contenders, each in a process of its own, timed in turns on the same rows and threads."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

Rows = Sequence[tuple[str, str]]
Run = Callable[[Rows], object]

_started: list[Run] = []  # in a contender's process


@dataclass(frozen=True)
class Contender:
    name: str
    start: Callable[[], Run]  # called in its process, so it must pickle
    rows: int  # in a turn
    limit: float | None = None  # pairs a second, if it did only its matrix products
    same_as: str | None = None  # the contender whose scores its own should equal


def peak_megabytes(process: int | str = "self") -> float:
    """Unlike getrusage, this leaves out the parent's memory. Linux only."""
    return int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def in_calls(size: int, start: Callable[[], Run]) -> Run:
    """The same contender, given `size` rows at a time."""
    run = start()
    return lambda rows: [run(rows[at : at + size]) for at in range(0, len(rows), size)]


def race(title: str, contenders: Sequence[Contender], rows: Rows, turns: int) -> None:
    """Each takes new rows in each turn. The first contender is the yardstick."""
    stride = max(contender.rows for contender in contenders)
    assert len(rows) >= stride * (turns + 1), "there are too few rows"
    rates: dict[str, list[float]] = {contender.name: [] for contender in contenders}
    outputs, peaks = {}, {}
    with ExitStack() as stack:
        processes = [stack.enter_context(new_process()) for _ in contenders]
        for contender, process in zip(contenders, processes, strict=True):
            process.submit(_start, contender.start, rows[-max(1, contender.rows // 4) :]).result()
        for turn in range(turns):
            for contender, process in zip(contenders, processes, strict=True):
                chosen, name = rows[turn * stride :][: contender.rows], contender.name
                seconds, outputs[name], peaks[name] = process.submit(_time, chosen).result()
                rates[name].append(len(chosen) / seconds)

    ours = statistics.median(rates[contenders[0].name])
    columns = "Rows a turn | Pairs/s | Range | qelens is | Peak MB | Of the matrix rate | Agreement"
    print(f"\n### {title}\n\n| | {columns} |\n|{' --- |' * 8}")
    for contender in contenders:
        name, values = contender.name, rates[contender.name]
        median, share, agreement = statistics.median(values), "", ""
        if contender.limit:
            share = f"{median / contender.limit:.0%}"
        if contender.same_as:
            agreement = f"{np.corrcoef(outputs[name], outputs[contender.same_as])[0, 1]:.3f}"
        print(
            f"| {name} | {contender.rows} | {_rate(median)} | "
            f"{_rate(min(values))}–{_rate(max(values))} | "
            f"{ours / median:.2f}× | {peaks[name]:,.0f} | {share} | {agreement} |",
            flush=True,
        )


def _rate(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _start(start: Callable[[], Run], warm_up: Rows) -> None:
    _started.append(start())
    _started[0](warm_up)


def _time(rows: Rows) -> tuple[float, object, float]:
    started = time.perf_counter()
    output = _started[0](rows)
    return time.perf_counter() - started, output, peak_megabytes()
