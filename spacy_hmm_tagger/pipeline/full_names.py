"""The component that completes the first name of a couple."""

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..models.names.census import load_census
from ..models.names.couples import full_name
from .base import Component


class FullNamePredictor(Component):
    """Sets `doc._.full_name` to A's full name for the text "A and B", and to None for others."""

    def __init__(self, vocab: Vocab, name: str) -> None:
        super().__init__(vocab, name)
        _add_extension()

    def annotate_docs(self, docs: list[Doc]) -> None:
        _add_extension()  # a pickled pipeline may have reached another process
        census = load_census()
        for doc in docs:
            doc._.full_name = full_name(doc.text, census)


def _add_extension() -> None:
    if not Doc.has_extension("full_name"):
        Doc.set_extension("full_name", default=None)
