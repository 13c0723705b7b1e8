"""The routes."""

import asyncio
import mimetypes
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from spacy.language import Language
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..corpora import render
from ..corpora.output import Output
from ..errors import InputError, check_choice
from .chunking import rechunk
from .guards import OwnPageOnly, read_fields
from .served import Models, Served
from .views import view

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {"jsonl": "application/json", "conllu": "text/plain", "chunks": "text/csv"}


def create_app(pipelines: Mapping[str, Language], *, installed: bool = False) -> Starlette:
    """The ASGI app for pipelines by name, of which the first is the default. It takes them over.

    installed: whether it also offers the languages that `download` installed.
    """
    api = _Api(Models(pipelines, installed))
    # Windows' registry may call it plain text, which a browser does not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    return Starlette(
        routes=[
            Route("/", _page),
            Route("/api/models", api.models),
            Route("/api/annotate", api.annotate, methods=["POST"]),
            Route("/api/view", api.view, methods=["POST"]),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ],
        middleware=[Middleware(OwnPageOnly)],
        exception_handlers=dict.fromkeys((HTTPException, InputError, ClientDisconnect), _refuse),
    )


class _Api:
    def __init__(self, models: Models) -> None:
        self._models = models
        # Tells the page of a restart, after which the same name may stand for another model.
        self._run = uuid4().hex
        # One thread, since a Vocab is not safe in two; not the server's, which stays responsive.
        self._worker = ThreadPoolExecutor(1, "pipelines")

    async def models(self, request: Request) -> Response:
        return JSONResponse(self._models.descriptions(), headers={"Server-Run": self._run})

    async def annotate(self, request: Request) -> Response:
        fields = await read_fields(request, {"model": str, "grammar": str, "to": str})
        return await self._answer(_annotate, **fields)

    async def view(self, request: Request) -> Response:
        kinds = {"model": str, "grammar": str, "at": int, "trellis": bool}
        return await self._answer(_view, **await read_fields(request, kinds))

    async def _answer(self, work: Callable[..., Response], model: str | None, **fields: Any) -> Any:
        def respond() -> Response:
            return work(self._models.open(model), **fields)

        return await asyncio.get_running_loop().run_in_executor(self._worker, respond)


def _annotate(served: Served, text: str, grammar: str | None, to: str | None) -> Response:
    """What `tag --to` writes for the text as one document."""
    to = "jsonl" if to is None else to
    check_choice("to", to, _MEDIA_TYPES)
    with served.reading(text) as nlp:
        doc, written = nlp(text), BytesIO()
        slips = [] if grammar is None else rechunk(nlp, doc, grammar)
        output = Output(written, to)
        output.write(render([doc], to))
        output.finish()
    headers = {"Unmatched-Tags": " ".join(quote(slip.tag[:50]) for slip in slips)} if slips else {}
    return Response(written.getvalue(), headers=headers, media_type=_MEDIA_TYPES[to])


def _view(served: Served, text: str, **options: Any) -> Response:
    with served.reading(text) as nlp:
        return JSONResponse(view(nlp, text, **options) | {"model": served.description})


async def _page(request: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 400)
