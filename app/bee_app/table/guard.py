"""Lets through only requests of a bounded size that the table's own page, on this machine, can have made."""

import re

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bee_envs.support.files import MAX_FILE_BYTES

#: Any port, so that an SSH tunnel works. Another name that resolves to this machine is another site.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_ANSWER_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message.encode("utf-8", "backslashreplace").decode()}, status)


def _check(path: str, headers: Headers) -> JSONResponse | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return refusal(403, "the table answers only at 127.0.0.1 and localhost")
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
    if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "the table answers only its own page")
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal():
        return refusal(411, "a request must state its length")
    if int(length) > MAX_FILE_BYTES:
        return refusal(413, f"the upload is over the limit of {MAX_FILE_BYTES:,} bytes")
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_ANSWER_HEADERS]
            await send(message)

        refused = _check(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, send_with_headers)
