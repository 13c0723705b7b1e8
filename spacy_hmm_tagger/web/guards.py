"""What a request must be before a pipeline sees it."""

import json
import re
from collections.abc import Mapping
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import InputError

MAX_BODY_BYTES = 1_000_000

# Any port, since a tunnel may forward another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_EXAMPLE = 'Send an object such as {"text": "Rain fell."}.'
_KIND_NAMES = {str: "a string", int: "a whole number", bool: "true or false"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # the next server on this port may be another version
}


class OwnPageOnly:
    """Middleware that refuses other sites, and holds the page to its own files.

    A site that points its own name at this computer fails on Host; one that posts here, on Origin.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        reason = _refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        answer = JSONResponse({"error": reason}, 403) if reason else self.app
        await answer(scope, receive, send_with_headers)


def _refusal(headers: Headers) -> str | None:
    host = headers.get("host", "").lower()
    if not _OWN_HOST.fullmatch(host):
        return "This server answers only to the host names 127.0.0.1 and localhost."
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return "This server does not answer pages from other sites."
    return None


async def read_fields(request: Request, optional: Mapping[str, type]) -> dict[str, Any]:
    """The JSON body's `text`, and its `optional` fields, which are None where it has none."""
    body = await _read_body(request)
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not valid JSON ({error}). {_EXAMPLE}") from error
    if not isinstance(sent, dict) or sent.get("text") is None:
        raise InputError(f"The body has no `text`. {_EXAMPLE}")
    return {
        name: _checked(name, sent.get(name), kind)
        for name, kind in {"text": str, **optional}.items()
    }


async def _read_body(request: Request) -> bytearray:
    body = bytearray()
    _check_size(int(request.headers.get("content-length", 0)))
    async for part in request.stream():  # a chunked body declares no length
        body += part
        _check_size(len(body))
    return body


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BODY_BYTES:
        remedy = "Send the text in parts, or annotate it with `spacy-hmm-tagger tag`."
        raise HTTPException(413, f"The request is over 1 MB. {remedy}")


def _checked(name: str, value: Any, kind: type) -> Any:
    if value is not None and type(value) is not kind:
        raise InputError(f"`{name}` must be {_KIND_NAMES[kind]}. {_EXAMPLE}")
    if isinstance(value, str) and (half := _SURROGATE.search(value)):
        raise InputError(
            f"`{name}` has half of a surrogate pair at offset {half.start()}. "
            "Cut texts between characters, not between UTF-16 units."
        )
    return value
