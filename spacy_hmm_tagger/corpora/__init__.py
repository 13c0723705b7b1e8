"""Corpus readers and writers.

Reading has three steps. A file is cut into `Piece`s, which are cheap and picklable; each record of
a piece is parsed into plain lists; and those become a Doc. Only the last step and the writers need
spaCy, so the public names load on first use.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "READ_FORMATS": "guessing",
    "WRITE_FORMATS": "guessing",
    "Piece": "pieces",
    "Rendered": "output",
    "Sentence": "sentences",
    "TableReader": "tables",
    "corpus_files": "files",
    "corpus_format": "reading",
    "corpus_root": "files",
    "doc_to_dict": "formats.jsonl_writer",
    "open_output": "output",
    "output_format": "guessing",
    "piece_docs": "spacy_docs",
    "read_docs": "spacy_docs",
    "read_files": "reading",
    "read_pieces": "reading",
    "read_sentences": "sentences",
    "read_table": "tables",
    "read_tables": "tables",
    "render": "output",
    "unannotated": "spacy_docs",
    "write_docs": "output",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
