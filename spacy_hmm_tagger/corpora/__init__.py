"""Corpus readers and writers.

A file is cut into `Piece`s, which are cheap and picklable; each record of a piece is parsed into
plain lists; and those become a table, which is also what writers take. Only Docs need spaCy, so the
public names load on first use.
"""

from ..lazy import lazy_names

__all__, __getattr__ = lazy_names(
    __name__,
    {
        "files": "corpus_root",
        "finding": "corpus_files",
        "formats": "READ_FORMATS WRITE_FORMATS",
        "guessing": "output_format",
        "joining": "Rendered",
        "output": "open_output render_table",
        "pieces": "Piece",
        "reading": "corpus_format read_files read_pieces",
        "sentences": "Sentence read_sentences",
        "spacy_docs": "doc_to_dict piece_docs read_docs render unannotated write_docs",
        "tables": "TableReader read_table read_tables",
    },
)
