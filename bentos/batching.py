"""Adaptive batching: whatever arrives while the model is busy goes into its next call.

BentoML's own batching counts items, though a segment can cost a thousand times another, and it
sends one caller's exception to everyone in the batch.
"""

import asyncio
import logging
import traceback
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from fastapi import HTTPException
from prometheus_client import CollectorRegistry, Gauge, Histogram

from bentos.settings import Limits
from qelens.attribution import attributor_class, method_names
from qelens.model.manifest import AttributorSettings
from qelens.records import Result, Segment

if TYPE_CHECKING:
    from qelens import Highlighter

logger = logging.getLogger("bentoml.qelens")

_SEGMENT_WORK = 20  # what even an empty segment costs, in characters


@dataclass(frozen=True, eq=False)
class _Piece:
    """Part of one request."""

    segments: list[Segment]
    work: int
    options: tuple[str, bool]  # the method, and whether the text is pretokenized
    answer: asyncio.Future[list[Result] | None]


class Batcher:
    def __init__(self, highlighter: Highlighter, limits: Limits) -> None:
        self.highlighter, self._limits = highlighter, limits
        manifest = highlighter.manifest
        self.passes = {
            method: manifest.attributors.get(method, AttributorSettings()).steps
            or attributor_class(method).default_steps
            for method in method_names()
            if method != "word_head" or manifest.architecture.word_head
            if attributor_class(method).averages_members or not manifest.members
        }
        self._waiting: list[_Piece] = []
        self._admitted_work = 0
        self._worker: asyncio.Task | None = None
        self._thread = ThreadPoolExecutor(1)  # always the same one, whose memory torch reuses
        # BentoML collects metrics from the files of its workers, not from a registry.
        unused = CollectorRegistry()
        self._batch_sizes = Histogram(
            "qelens_batch_segments",
            "Segments in a call of the model",
            buckets=[2**power for power in range(11)],
            registry=unused,
        )
        self._queued = Gauge(
            "qelens_queued_work",
            "Work admitted and not yet answered",
            multiprocess_mode="livesum",
            registry=unused,
        )

    def check(self, segments: Sequence[Segment], method: str | None, most_work: int) -> str:
        """Refuse what would take too long. Returns the method to use."""
        method = method or self.highlighter.method
        if method not in self.passes:
            raise HTTPException(422, f"This model's methods are {', '.join(self.passes)}.")
        allowed = most_work // self.passes[method]
        if sum(map(_size, segments)) > allowed:
            raise HTTPException(
                413,
                f"With {method}, the limit is {allowed:,} characters, counting {_SEGMENT_WORK} "
                "more for each segment. Send less at a time, or use `qelens highlight`.",
            )
        return method

    async def highlight(
        self, segments: Sequence[Segment], method: str, pretokenized: bool = False
    ) -> list[Result]:
        costs = [_size(segment) * self.passes[method] for segment in segments]
        work = sum(costs)
        if self._admitted_work and self._admitted_work + work > self._limits.max_queued_work:
            raise busy()
        self._admit(work)
        try:
            # A piece at a time, so that others get their turn during a long request.
            results = []
            for piece in self._pieces(segments, costs, (method, pretokenized)):
                self._waiting.append(piece)
                if self._worker is None or self._worker.done():
                    self._worker = asyncio.create_task(self._drain())
                if (answer := await piece.answer) is None:
                    raise HTTPException(500, "The model failed on this request.")
                results += answer
            return results
        finally:
            self._admit(-work)

    def _admit(self, work: int) -> None:
        self._admitted_work += work
        self._queued.set(self._admitted_work)

    def _pieces(
        self, segments: Sequence[Segment], costs: list[int], options: tuple[str, bool]
    ) -> Iterator[_Piece]:
        # Numbered here, since a position in the batch would be a position among strangers.
        numbered = [
            replace(segment, id=str(number)) if segment.id is None else segment
            for number, segment in enumerate(segments, start=1)
        ]
        while numbered:
            count = self._fitting(costs)
            answer = asyncio.get_running_loop().create_future()
            yield _Piece(numbered[:count], sum(costs[:count]), options, answer)
            numbered, costs = numbered[count:], costs[count:]

    def _fitting(self, costs: Sequence[int]) -> int:
        """How many from the start make one batch: always at least one."""
        return max(1, bisect_right(list(accumulate(costs)), self._limits.batch_work))

    async def _drain(self) -> None:
        while self._waiting:
            alike = [piece for piece in self._waiting if piece.options == self._waiting[0].options]
            batch = alike[: self._fitting([piece.work for piece in alike])]
            self._waiting = [piece for piece in self._waiting if piece not in batch]
            answers = await asyncio.get_running_loop().run_in_executor(
                self._thread, self._answers, batch
            )
            for piece, answer in zip(batch, answers, strict=True):
                if not piece.answer.cancelled():
                    piece.answer.set_result(answer)

    def _answers(self, batch: list[_Piece]) -> list[list[Result] | None]:
        segments = [segment for piece in batch for segment in piece.segments]
        method, pretokenized = batch[0].options
        self._batch_sizes.observe(len(segments))
        try:
            results = iter(
                self.highlighter.highlight_segments(
                    segments, method=method, pretokenized=pretokenized
                )
            )
            return [list(islice(results, len(piece.segments))) for piece in batch]
        except Exception as error:  # whatever it is, only the request that caused it may fail
            log_failure(error)
        return [None] if len(batch) == 1 else [self._answers([piece])[0] for piece in batch]


def _size(segment: Segment) -> int:
    return len(segment.source or "") + len(segment.translation or "") + _SEGMENT_WORK


def busy() -> HTTPException:
    return HTTPException(503, "The service is busy. Try again.", {"Retry-After": "5"})


def log_failure(error: Exception) -> None:
    """Where it happened, but not its message, which can quote a user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s, raised at:\n%s", type(error).__name__, frames)
