"""Labelled stretches of a table's tokens: chunks, entities and the ends of relations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .strings import Column, annotation_strings

CHUNKS_KEY = "chunks"
# This group holds each relation's subject and then its object, with its label as their name.
RELATIONS_KEY = "relations"

ENTITY_PLACES = annotation_strings("IOB")
"""The strings of the column "ent_iob", numbered as spaCy numbers them."""
UNKNOWN, INSIDE, OUTSIDE, BEGIN = range(4)

Phrase = tuple[int, int, str]
"""A span: its first token, the token after its last, and its label."""


@dataclass(slots=True)
class Spans:
    """One group of spans in all the documents of a table, a document after another.

    starts, ends: int64 (n_spans,), in tokens of the table. No span is empty.
    in_doc: bool (n_docs,), whether each document has the group, even if with no span in it.
    head: whether the "first" or "last" of several nouns heads a chunk; None leaves it to the
        language.
    is_chunks: whether a chunker wrote the group, whatever its key.
    are_noun_chunks: whether a Doc is to find its `noun_chunks` in it.
    names: each span's `id_`, if any has one.
    """

    starts: np.ndarray
    ends: np.ndarray
    labels: Column
    in_doc: np.ndarray
    head: str | None = None
    is_chunks: bool = False
    are_noun_chunks: bool = False
    names: Column | None = None

    @classmethod
    def of(cls, phrases: Sequence[Sequence[Phrase] | None], doc_offsets: np.ndarray) -> "Spans":
        """From each document's own phrases, or None where it lacks the group."""
        flat = [phrase for own in phrases for phrase in own or ()]
        starts, ends, labels = zip(*flat) if flat else ((), (), ())
        shifts = doc_offsets[:-1].repeat([len(own or ()) for own in phrases])
        firsts, stops = np.array([starts, ends], np.int64) + shifts
        in_doc = np.array([own is not None for own in phrases], bool)
        return cls(firsts, stops, Column.of(labels), in_doc).take(firsts < stops)

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: np.ndarray) -> "Spans":
        """The spans that an array of indices or a mask picks."""
        return replace(
            self,
            starts=self.starts[which],
            ends=self.ends[which],
            labels=self.labels.take(which),
            names=self.names and self.names.take(which),
        )

    def doc_bounds(self, doc_offsets: np.ndarray) -> np.ndarray:
        """Document d has the spans at bounds[d]:bounds[d + 1]."""
        # A document's spans may be in any order, but all come before the next one's.
        return np.maximum.accumulate(self.starts).searchsorted(doc_offsets)

    def outermost(self) -> "Spans":
        """Spans that do not overlap: of those that do, the first and then the longest."""
        order = np.lexsort((-self.ends, self.starts))
        kept, covered = [], 0
        for i, start, end in np.array([order, self.starts[order], self.ends[order]]).T.tolist():
            if start >= covered:
                kept.append(i)
                covered = end
        return self.take(np.array(kept, np.int64))

    def by_token(self, n_tokens: int) -> np.ndarray:
        """For spans that do not overlap: the label id of each token plus one, or 0; int32."""
        steps = np.zeros(n_tokens + 1, np.int32)
        steps[self.starts] += self.labels.ids + 1
        steps[self.ends] -= self.labels.ids + 1
        return steps[:-1].cumsum(dtype=np.int32)


def entity_columns(entities: Spans, n_tokens: int) -> dict[str, Column]:
    """The columns "ent_iob" and "ent_type" for these entities, with all other tokens outside."""
    types = entities.by_token(n_tokens)
    places = np.where(types, np.int32(INSIDE), np.int32(OUTSIDE))
    places[entities.starts] = BEGIN
    return {
        "ent_iob": Column(ENTITY_PLACES, places),
        "ent_type": Column(annotation_strings(entities.labels.strings), types),
    }
