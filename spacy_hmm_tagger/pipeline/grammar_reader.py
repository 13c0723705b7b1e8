"""Reads from Docs what a grammar tests."""

from collections.abc import Sequence

from spacy.attrs import IDS
from spacy.tokens import Doc

from ..errors import InputError
from ..features.table import StringTable
from ..grammar.engine import Column
from .batch import Batch, Batcher

_SUPPLIERS = {"TAG": "tagger", "POS": "tagger", "LEMMA": "lemmatizer"}


class GrammarReader:
    """Gives the component `name` a batch, and a column for each attribute that it `needs`."""

    def __init__(self, name: str, needs: Sequence[str]) -> None:
        self._name = name
        self._needs = [(need, int(IDS[need]), StringTable()) for need in needs]
        self._batcher = Batcher([attr for _, attr, _ in self._needs], at_blank_lines=True)

    def __call__(self, docs: list[Doc]) -> tuple[Batch, list[Column]]:
        batch = self._batcher(docs)
        columns = []
        for need, attr, table in self._needs:
            for doc in docs:
                if not doc.has_annotation(attr) and doc.text.strip():
                    raise self._lacking(need)
            ids = batch.index(attr, table)
            columns.append((table.strings, ids))
        return batch, columns

    def _lacking(self, need: str) -> InputError:
        other = {"TAG": "POS", "POS": "TAG"}.get(need)
        return InputError(
            f"'{self._name}' reads token.{need.lower()}_, which this Doc lacks. Put a trained "
            f"{_SUPPLIERS[need]} ahead of it: nlp.add_pipe(..., before='{self._name}')."
            + (
                f' For a grammar written for token.{other.lower()}_, set attr="{other}".'
                if other
                else ""
            )
        )
