"""The table: annotated text as columns of numbered strings, a row for each token.

Readers and tokenizers make tables, components annotate them, and writers and scorers read them.
`bridge` turns Docs into a table and back.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .sentences import NO, SENT_STARTS, WORD, YES, Layout, Sentences
from .spans import BEGIN, CHUNKS_KEY, ENTITY_PLACES, INSIDE, Spans
from .strings import Column, Strings, annotation_strings

SPACES = annotation_strings(" ")
"""The strings of the column "space", which says whether a space follows each token."""
FIXED_STRINGS = {"space": SPACES, "sent_start": SENT_STARTS, "ent_iob": ENTITY_PLACES}
"""The columns whose few values have the same numbers in every table."""

Cats = dict[str, float]
_NO_STRINGS = annotation_strings()


@dataclass(slots=True)
class Annotation:
    """What a component gives for a table. The fields are those of `Table`."""

    columns: dict[str, Column] = field(default_factory=dict)
    spans: dict[str, Spans] = field(default_factory=dict)
    cats: list[Cats] | None = None


class Table:
    """Documents end to end. It is not changed once made; `annotated` makes another.

    text: each token, whitespace tokens included, as a Doc has them.
    doc_offsets: int64 (n_docs + 1,); document d is the rows doc_offsets[d]:doc_offsets[d + 1].
    columns: by name, such as "space", "sent_start", "tag", "pos", "lemma", "morph", "dep",
        "ent_iob" and "ent_type". In each, number 0 is "", for "not annotated". A word with no
        features has the "morph" "_".
    heads: int64 (n_tokens,), how far each token's head lies after it; None without a parse.
    spans: the span groups, by key.
    cats, notes: for each document, its categories, and what a Doc keeps in `user_data`.
    """

    def __init__(
        self,
        text: Column,
        doc_offsets: np.ndarray,
        columns: dict[str, Column] | None = None,
        *,
        heads: np.ndarray | None = None,
        spans: dict[str, Spans] | None = None,
        cats: Sequence[Cats] | None = None,
        notes: Sequence[Mapping[Any, Any]] | None = None,
        layout: Layout | None = None,
    ) -> None:
        self.text, self.doc_offsets, self.heads = text, doc_offsets, heads
        self.columns, self.spans = columns or {}, spans or {}
        self.n_docs = len(doc_offsets) - 1
        self.cats: Sequence[Cats] = [{}] * self.n_docs if cats is None else cats
        self.notes: Sequence[Mapping[Any, Any]] = [{}] * self.n_docs if notes is None else notes
        self.layout = layout or Layout(text, doc_offsets, self.column("sent_start").ids)

    def __len__(self) -> int:
        return len(self.text.ids)

    def column(self, name: str) -> Column:
        """A column, which is all "" if the table lacks it."""
        if name in self.columns:
            return self.columns[name]
        return Column(FIXED_STRINGS.get(name, _NO_STRINGS), np.zeros(len(self), np.int32))

    def annotated(self, annotation: Annotation) -> "Table":
        """This table with new columns and span groups in place of its own, and more categories."""
        cats = annotation.cats and [old | new for old, new in zip(self.cats, annotation.cats)]
        return Table(
            self.text,
            self.doc_offsets,
            self.columns | annotation.columns,
            heads=self.heads,
            spans=self.spans | annotation.spans,
            cats=cats or self.cats,
            notes=self.notes,
            layout=None if "sent_start" in annotation.columns else self.layout,
        )

    def unannotated(self, *, sentences: bool = True) -> "Table":
        """The tokens alone, and perhaps their sentence starts."""
        kept = ("space", "sent_start") if sentences else ("space",)
        columns = {name: self.columns[name] for name in kept if name in self.columns}
        return Table(self.text, self.doc_offsets, columns)

    # Words and sentences

    @property
    def word_rows(self) -> np.ndarray:
        """The row of each word, which is a token that is not whitespace; int64."""
        return self.layout.word_rows

    @property
    def sentences(self) -> Sentences:
        """The words in their sentences, as models take them."""
        return self.layout.sentences

    def of_words(self, name: str) -> Column:
        """A column without the rows of whitespace."""
        column = self.column(name)
        return column if len(self.word_rows) == len(self) else column.take(self.word_rows)

    def phrase_sentences(self, annotations: Iterable[str] = ()) -> Sentences:
        """As `sentences`, cut wherever else no chunk may cross, and with the named columns."""
        words = self.sentences
        columns = {name: self.of_words(name) for name in annotations}
        return Sentences(words.words, words.ids, self.layout.span_limits, columns)

    def spread(self, of_words: np.ndarray, whitespace: int) -> np.ndarray:
        """A value for each token, from one for each word and one for whitespace."""
        if len(of_words) == len(self):
            return of_words
        of_tokens = np.full(len(self), whitespace, of_words.dtype)
        of_tokens[self.word_rows] = of_words
        return of_tokens

    def spans_of_words(self, starts: np.ndarray, ends: np.ndarray, labels: Column) -> Spans:
        """A span group for all documents, from bounds that count words."""
        rows = self.word_rows
        return Spans(rows.take(starts), rows.take(ends - 1) + 1, labels, np.ones(self.n_docs, bool))

    def word_bounds(self, spans: Spans) -> tuple[np.ndarray, np.ndarray]:
        """The reverse of `spans_of_words`. A span of whitespace alone becomes empty."""
        return self.word_rows.searchsorted(spans.starts), self.word_rows.searchsorted(spans.ends)

    # Annotation

    def has(self, name: str) -> bool:
        """Whether any word has a value in this column."""
        return name in self.columns and bool(self.of_words(name).ids.any())

    def docs_with(self, is_chosen: np.ndarray) -> np.ndarray:
        """Whether each document has any of the tokens that are true or non-zero in `is_chosen`."""
        return np.diff(is_chosen.nonzero()[0].searchsorted(self.doc_offsets)) > 0

    def lacks(self, name: str) -> bool:
        """Whether some document has words, and no value in this column."""
        ids = self.column(name).ids
        if np.count_nonzero(ids) == len(ids):
            return False
        return bool((self.docs_with(self.layout.kinds >= WORD) & ~self.docs_with(ids)).any())

    def doc_of(self, rows: np.ndarray) -> np.ndarray:
        """The document of each of some tokens."""
        return self.doc_offsets.searchsorted(rows, "right") - 1

    @property
    def chunks(self) -> Spans | None:
        """The group to write as chunks: a chunker's before any other, and "chunks" if it can."""
        keys = [key for key, spans in self.spans.items() if spans.is_chunks]
        return self.spans.get(keys[-1] if keys and CHUNKS_KEY not in keys else CHUNKS_KEY)

    @cached_property
    def entities(self) -> Spans:
        """The entities that the columns "ent_iob" and "ent_type" mark."""
        places, (labels, types) = self.column("ent_iob").ids, self.column("ent_type")
        goes_on = np.append(places == INSIDE, False)
        goes_on[self.doc_offsets] = False
        starts = ((places == BEGIN) & (types != 0)).nonzero()[0]  # a blocked token has no type
        breaks = (~goes_on).nonzero()[0]
        ends = breaks[breaks.searchsorted(starts, "right")]
        return Spans(starts, ends, Column(labels, types[starts]), self.docs_with(places))

    # Characters

    @cached_property
    def char_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each token starts and ends in the documents' texts end to end.

        Both are int64; the starts have one more item, the length of it all.
        """
        lengths = self.text.derived(_lengths)
        starts = np.zeros(len(self) + 1, np.int64)
        np.cumsum(lengths + self.column("space").ids, out=starts[1:])
        return starts, starts[:-1] + lengths

    def spell(self, start: int = 0, end: int | None = None) -> str:
        """The text of some rows, with the space after the last."""
        parts = [""] * (2 * len(ids := self.text.ids[start:end]))
        parts[::2] = map(self.text.strings.__getitem__, ids.tolist())
        if "space" in self.columns:
            parts[1::2] = self.columns["space"].values(slice(start, end))
        return "".join(parts)

    def texts(self) -> list[str]:
        """The text of each document."""
        text, bounds = self.spell(), self.char_bounds[0][self.doc_offsets].tolist()
        return [text[start:end] for start, end in zip(bounds, bounds[1:])]  # noqa: RUF007


def _lengths(strings: list[str]) -> np.ndarray:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def sentence_starts(n_tokens: int, firsts: Any) -> Column:
    """The column "sent_start" that marks these tokens, given as indices or as a mask."""
    starts = np.full(n_tokens, NO, np.int32)
    starts[firsts] = YES
    return Column(SENT_STARTS, starts)


def empty_table() -> Table:
    """A table of no documents."""
    return Table(Column(Strings(), np.empty(0, np.int32)), np.zeros(1, np.int64))
