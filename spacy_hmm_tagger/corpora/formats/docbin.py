"""The file of a DocBin. Only spaCy can pack and unpack one, which `spacy_docs` does."""

import zlib
from collections.abc import Iterator
from contextlib import suppress

from ...errors import InputError
from ..files import Source, open_bytes
from ..options import Options
from ..pieces import Record


def cut(source: Source, options: Options) -> Iterator[Record]:
    """The file's bytes. Of DocBins that were joined, spaCy would read the first and say nothing."""
    with open_bytes(source.path) as stream:
        data = stream.read()
    unpacker = zlib.decompressobj()
    with suppress(zlib.error):  # damage is reported when the Docs are made
        unpacker.decompress(data)
    if unpacker.unused_data.strip():
        raise InputError(
            f"{source.name} goes on after its DocBin. Keep each DocBin in a file of its own, "
            "and give their folder."
        )
    yield Record("", 1, data=data)
