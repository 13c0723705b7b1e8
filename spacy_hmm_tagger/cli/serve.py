"""The `serve` command."""

from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Option, echo

from ..errors import InputError


def command(
    models: Annotated[
        list[str] | None,
        Argument(
            metavar="[MODEL]...",
            help="Pipelines' folders or packages. By default, en and en_full.",
        ),
    ] = None,
    port: Annotated[int, Option(metavar="N", help="The port; 0 picks a free one.")] = 8000,
) -> None:
    """Try pipelines on a local web page, and answer POST /api/annotate.

    \b
    Example:
      spacy-hmm-tagger serve en my-tagger --port 8080
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError(
            "`serve` needs Starlette and Uvicorn. Install the extra `serve`: "
            "in the project's folder, run pip install '.[serve]'"
        )
    from ..web.server import serve

    with suppress(KeyboardInterrupt):
        serve(models or (), port=port, on_ready=lambda url: echo(f"Open {url} (Ctrl-C to stop)"))
