"""Corpus readers and writers.

Reading has three steps. A file is cut into `Piece`s, which are cheap and picklable; each record of
a piece is parsed into plain lists; and those become a Doc. Only the last step and the writers need
spaCy, so the public names load on first use.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "READ_FORMATS": "formats",
    "WRITE_FORMATS": "formats",
    "Piece": "pieces",
    "Rendered": "writers.output",
    "Sentence": "sentences",
    "corpus_files": "files",
    "corpus_format": "reading",
    "corpus_root": "files",
    "doc_to_dict": "writers.jsonl",
    "open_output": "writers.output",
    "output_format": "formats",
    "piece_docs": "docs",
    "read_docs": "docs",
    "read_files": "reading",
    "read_pieces": "reading",
    "read_sentences": "sentences",
    "render": "writers.output",
    "unannotated": "docs",
    "write_docs": "writers.output",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
