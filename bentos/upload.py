"""An uploaded file, read and written by the same code as on the command line."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from anyio import from_thread
from fastapi import HTTPException, Response
from pydantic import BaseModel, Field

from bentos.batching import Batcher
from bentos.settings import Limits
from qelens.errors import QelensError
from qelens.formats.base import ReadOptions
from qelens.formats.findings import printable
from qelens.records import Result, Segment
from qelens.reports.review import review_file

BYTES = "application/octet-stream"
_NAME_BYTES = 200  # within every file system's limit
_NOTICE_CHARACTERS = 300  # within a proxy's limit on headers, once encoded


class Upload(BaseModel, extra="forbid"):
    """Those from `input_format` on are the options of `qelens highlight`."""

    name: str = Field(pattern=r"^[^/\\\x00]*\.[A-Za-z]+$", description="Its ending is the format.")
    output: Literal["page", "annotated"] = "page"
    method: str | None = None
    input_format: str | None = None
    encoding: str = Field("utf-8", pattern="^[A-Za-z0-9_ -]+$")
    source_lang: str | None = None
    target_lang: str | None = None
    source_column: str | None = None
    translation_column: str | None = None
    id_column: str | None = None
    no_header: bool = False
    sheet: str | None = None

    def review(self, content: bytes, batcher: Batcher, limits: Limits) -> Response:
        """Runs in a worker thread, and sends its segments to the queue like any request."""
        so_far: list[Segment] = []

        def score(segments: Sequence[Segment]) -> list[Result]:
            so_far.extend(segments)
            method = batcher.check(so_far, self.method, limits.max_upload_work)
            return from_thread.run(batcher.highlight, segments, method)

        options = ReadOptions(**self.model_dump(exclude={"name", "output", "method"}))
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, self.name.encode()[-_NAME_BYTES:].decode(errors="ignore"))
            path.write_bytes(content)
            out, annotated = Path(scratch, "answer"), self.output == "annotated"
            try:
                notices = review_file(path, score, out, annotated=annotated, options=options)
            except QelensError as error:
                message = _with_parameter_names(str(error).replace(f"{scratch}/", ""))
                raise HTTPException(422, message) from error
            headers = {"Content-Disposition": "attachment"}
            if told := printable(_with_parameter_names("; ".join(notices))):
                cut = told[:_NOTICE_CHARACTERS] + "…" * (len(told) > _NOTICE_CHARACTERS)
                headers["Qelens-Notices"] = quote(cut, safe=" ':;,")
            return Response(out.read_bytes(), 200, headers, BYTES)


def _with_parameter_names(message: str) -> str:
    """Readers give advice in the command line's terms."""
    for name in Upload.model_fields:
        message = message.replace(f"--{name.replace('_', '-')}", name)
    return message
