"""What a request must pass before it is parsed: the key, and the limits on its body."""

import asyncio
from hmac import compare_digest

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bentos.batching import log_failure
from bentos.settings import Settings

KEYED_PATHS = ("/highlight", "/review", "/model")


def refusal(error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] not in KEYED_PATHS:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            self._check_key(request)
            unread = [{"type": "http.request", "body": await self._body(request)}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replay, send)
        except HTTPException as error:
            await refusal(error)(scope, receive, send)
        except ClientDisconnect:
            pass
        except Exception as error:  # or the server would log its message
            log_failure(error)
            await refusal(HTTPException(500, "The request failed."))(scope, receive, send)

    def _check_key(self, request: Request) -> None:
        if key := self._settings.api_key:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            matches = compare_digest(given.encode("latin-1"), key.get_secret_value().encode())
            if scheme.lower() != "bearer" or not matches:
                message = "Send the API key as `Authorization: Bearer KEY`."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    async def _body(self, request: Request) -> bytes:
        limit, seconds = self._settings.max_body_bytes, self._settings.max_body_seconds
        too_large = HTTPException(413, f"A request's body may have {limit:,} bytes.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(seconds):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise too_large
        except TimeoutError:
            raise HTTPException(408, f"A request's body must arrive in {seconds:g} s.") from None
        return bytes(body)
