"""The routes."""

import asyncio
import mimetypes
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from spacy.language import Language
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..corpora import doc_to_dict
from ..errors import InputError
from .guards import OwnPageOnly, read_fields
from .served import Served
from .views import describe, view

_STATIC = Path(__file__).parent / "static"


def create_app(pipelines: Mapping[str, Language]) -> Starlette:
    """The ASGI app for pipelines by name, of which the first is the default. It takes them over."""
    if not pipelines:
        raise InputError("There is no pipeline to serve. Give at least one.")
    api = _Api(pipelines)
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
    def __init__(self, pipelines: Mapping[str, Language]) -> None:
        self._descriptions = [describe(name, nlp) for name, nlp in pipelines.items()]
        self._served = {name: Served(nlp) for name, nlp in pipelines.items()}
        # One thread, since a Vocab is not safe in two; not the server's, which stays responsive.
        self._worker = ThreadPoolExecutor(1, "pipelines")
        for nlp in pipelines.values():  # reads the models and compiles the kernels
            view(nlp, "Rain fell.", "X: {<.*>}", 0)

    async def models(self, request: Request) -> Response:
        return JSONResponse(self._descriptions)

    async def annotate(self, request: Request) -> Response:
        fields = await read_fields(request, {"model": str})
        return await self._answer(lambda nlp, text: doc_to_dict(nlp(text)), **fields)

    async def view(self, request: Request) -> Response:
        fields = await read_fields(request, {"model": str, "grammar": str, "at": int})
        return await self._answer(view, **fields)

    async def _answer(
        self, work: Callable[..., Any], model: str | None, text: str, **options: Any
    ) -> Response:
        served = self._served.get(next(iter(self._served)) if model is None else model)
        if served is None:
            raise InputError(f"`model` must be one of {', '.join(map(repr, self._served))}.")

        def respond() -> Response:
            with served.reading(text) as nlp:
                return JSONResponse(work(nlp, text, **options))

        return await asyncio.get_running_loop().run_in_executor(self._worker, respond)


async def _page(request: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 400)
