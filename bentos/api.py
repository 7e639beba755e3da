"""The routes, which also make the OpenAPI schema."""

import asyncio
import json
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator
from starlette.exceptions import HTTPException as StarletteException

from bentos.batching import Batcher, busy
from bentos.guard import Guard, refusal
from bentos.settings import Limits, Settings
from bentos.upload import BYTES, Upload
from qelens.formats.column_names import SIDES, parse_name
from qelens.model.manifest import Manifest
from qelens.records import Result, Segment

PAGE = Path(__file__).parent / "page"
_PAGE_FILES = {"/": "index.html", "/page.js": "page.js", "/page.css": "page.css"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}
_FILE = {BYTES: {"schema": {"type": "string", "format": "binary"}}}


class PostedSegment(BaseModel):
    source: str | None
    translation: str | None = Field(description="A null side gives its record an error.")
    id: str | StrictInt | None = Field(None, description="By default its position, from 1.")
    source_lang: str | None = None
    target_lang: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _languages_as_in_files(cls, fields: Any) -> Any:
        """Other fields are the client's own, but "targetLang" must not be lost among them."""
        if not isinstance(fields, dict):
            return fields
        others = fields.keys() - cls.model_fields
        named = {parse_name(name)[0]: fields[name] for name in sorted(others)}
        return {key: named[key] for key in SIDES.values() if key in named} | fields

    def segment(self) -> Segment:
        return Segment(**vars(self) | {"id": None if self.id is None else str(self.id)})


class Answer(BaseModel):
    results: list[Result]


class ModelInformation(BaseModel):
    signature: str
    method: str = Field(description="The one that is used unless another is asked for.")
    methods: dict[str, int] = Field(description="Each method's passes over a segment.")
    manifest: Manifest
    limits: Limits


class Refusal(BaseModel):
    error: str


_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body cannot be read",
        401: "The API key is missing or wrong",
        408: "The body came too slowly",
        413: "The body is too large, or too much work for the method",
        422: "A field or the file is wrong, or there are too many segments",
        429: "Too many requests are open",
        503: "Too much work is queued",
    }.items()
}


async def _batcher(request: Request) -> Batcher:
    return request.app.state.batcher


Batching = Annotated[Batcher, Depends(_batcher)]


def create_app(settings: Settings) -> FastAPI:
    """Set `state.batcher` before the first request."""
    # FastAPI's pages of documentation load scripts from other sites.
    app = FastAPI(title="qelens", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, settings=settings)
    app.exception_handler(StarletteException)(lambda _, error: refusal(error))
    app.exception_handler(RequestValidationError)(_invalid)
    # The guard checks the key; this puts it in the schema.
    keyed = [Depends(HTTPBearer(auto_error=False))] if settings.api_key else []

    class Question(BaseModel):
        model_config = ConfigDict(extra="forbid")

        segments: list[PostedSegment] = Field(max_length=settings.max_segments)
        method: str | None = Field(None, description="One of those that /model lists.")
        pretokenized: StrictBool = Field(False, description="Take words as split by spaces.")

    @app.post("/highlight", response_model=Answer, responses=_REFUSALS, dependencies=keyed)
    async def highlight(question: Question, batcher: Batching) -> Response:
        """A record for each segment, in order. One that cannot be scored has an `error`."""
        segments = [posted.segment() for posted in question.segments]
        method = batcher.check(segments, question.method, settings.max_request_work)
        results = await batcher.highlight(segments, method, question.pretokenized)
        # As ASCII, because a refused segment is echoed, and may not be valid Unicode.
        return Response(json.dumps({"results": results}), media_type="application/json")

    uploads = asyncio.Semaphore(settings.max_uploads)

    @app.post(
        "/review",
        response_class=Response,
        responses={200: {"content": _FILE}, **_REFUSALS},
        dependencies=keyed,
        openapi_extra={"requestBody": {"required": True, "content": _FILE}},
    )
    async def review(
        request: Request, upload: Annotated[Upload, Query()], batcher: Batching
    ) -> Response:
        """The body is a file that `qelens highlight` reads. The answer is a file too."""
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise HTTPException(422, "Send the file as the whole body, and not in a form.")
        for name in request.query_params:
            if len(request.query_params.getlist(name)) > 1:
                raise HTTPException(422, f"Give {name} once.")
        content = await request.body()
        if uploads.locked():
            raise busy()
        async with uploads:
            return await run_in_threadpool(upload.review, content, batcher, settings)

    @app.get("/model", responses=_REFUSALS, dependencies=keyed)
    async def model(batcher: Batching) -> ModelInformation:
        """What is being served, and the limits on requests."""
        return ModelInformation(
            signature=batcher.highlighter.signature(),
            method=batcher.highlighter.method,
            methods=batcher.passes,
            manifest=batcher.highlighter.manifest,
            limits=Limits(**settings.model_dump(include=set(Limits.model_fields))),
        )

    async def page(request: Request) -> FileResponse:
        return FileResponse(PAGE / _PAGE_FILES[request.scope["path"]], headers=_PAGE_HEADERS)

    for path in _PAGE_FILES:
        app.get(path, include_in_schema=False)(page)
    # Where BentoML's clients look for the schema.
    app.get("/docs.json", include_in_schema=False)(app.openapi)
    return app


def _invalid(_: Request, error: RequestValidationError) -> Response:
    """The first few faults, without the input, which FastAPI would echo."""
    faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]]
    if isinstance(error.body, bytes):
        faults = ["Send JSON, with `Content-Type: application/json`"]
    message = "; ".join(faults).encode(errors="replace").decode()
    return refusal(HTTPException(422, f"{message}."))
