"""Fetches a file over HTTP, and checks it against its git blob id."""

import time
from hashlib import sha1
from pathlib import Path

import requests

from ..errors import InputError
from ..progress import track

MAX_BYTES = 500_000_000  # the largest file in the catalogue has about a tenth of this

_PAUSES = (0.5, 2.0)  # seconds before each further try
_TIMEOUTS = (10, 30)  # seconds to connect, and between two parts of the answer
_BLOCK = 1 << 16
_PASSING = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)
_PASSING_STATUSES = (429, 500, 502, 503, 504)


def fetch(url: str, blob_id: str, file: Path) -> None:
    """Write what is at `url` to `file`. Raises `InputError` unless it is the expected content."""
    for pause in (*_PAUSES, None):
        try:
            return _fetch_once(url, blob_id, file)
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            if pause is None or not (isinstance(error, _PASSING) or status in _PASSING_STATUSES):
                raise InputError(
                    f"{file.name} could not be downloaded: {_cause(error, status)}. Check the "
                    "connection and try again, or give another address with --mirror."
                ) from error
            time.sleep(pause)


def _fetch_once(url: str, blob_id: str, file: Path) -> None:
    content = bytearray()
    with requests.get(url, stream=True, timeout=_TIMEOUTS) as response:
        response.raise_for_status()
        for block in track(response.iter_content(_BLOCK), file.name, unit="× 64 kB"):
            content += block
            if len(content) > MAX_BYTES:
                break
    if sha1(b"blob %d\0" % len(content) + content).hexdigest() != blob_id:
        raise InputError(
            f"What the server sent as {file.name} is not that file: its checksum is wrong. "
            "Try again, or give another address with --mirror."
        )
    file.write_bytes(content)


def _cause(error: requests.RequestException, status: int | None) -> str:
    # Not the library's own message, which repeats the address and any password in it.
    if status:
        return f"the server answered {status}"
    if isinstance(error, requests.Timeout):
        return "the server did not answer in time"
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate was not accepted"
    if isinstance(error, ValueError):
        return "the address is not an http:// or https:// one"
    return "the connection failed or was cut"
