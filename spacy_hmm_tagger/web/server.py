"""Runs the app on this computer's loopback address."""

import errno
import os
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import uvicorn

from ..errors import InputError, check_range
from .app import create_app
from .served import open_pipelines

_LOOPBACK = "127.0.0.1"


def serve(
    models: Sequence[str | Path] = (), *, port: int = 8000, on_ready: Callable[[str], None] = print
) -> None:
    """Serve the page until interrupted.

    models: folders, packages or "en"; without any, the bundled HMM and CRF. The languages that
        `download` installed are offered too.
    port: 0 picks a free one.
    on_ready: is given the page's address once the models are loaded.
    """
    with _listen(port) as listener:  # first, so that a port in use is reported at once
        app = create_app(open_pipelines(models), installed=True)
        config = uvicorn.Config(
            app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=2
        )
        on_ready(f"http://{_LOOPBACK}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    check_range("port", port, 0, 65535, whole=True)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        cause = "is already in use" if in_use else f"is closed: {os.strerror(error.errno or 0)}"
        raise InputError(
            f"Port {port} {cause}. Choose another with --port, or a free one with --port 0."
        ) from error
    # asyncio does this only for its own sockets. Without it, an answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
