"""Where a table has each layer of annotation that `tasks` names."""

import numpy as np

from ..tasks import Layer, all_layers
from .sentences import WORD
from .spans import RELATIONS_KEY, Spans
from .strings import Column
from .table import Table


def span_layer(key: str) -> Layer:
    """The layer of a span group, whether or not a task has that key."""
    own = (layer for layer in all_layers() if layer.key == f"spans_{key}")
    return next(own, Layer(f"spans_{key}", f"Spans in {key}", "spans"))


def word_layers(table: Table) -> list[Layer]:
    """The layers on words and sentences that a table may have: the tasks', and its span groups."""
    layers = [layer for layer in all_layers() if layer.kind != "texts"]
    groups = (key for key in table.spans if key != RELATIONS_KEY)  # those spans come in pairs
    return list(dict.fromkeys([*layers, *map(span_layer, groups)]))


def layer_columns() -> list[str]:
    """The columns of all the tasks, less the sentence starts, which every table has."""
    return [name for layer in all_layers() if layer.kind != "sentences" for name in layer.columns]


def covered(table: Table, layer: Layer) -> np.ndarray:
    """Whether each token is annotated in a layer, even if it lies in no span."""
    lengths = np.diff(table.doc_offsets)
    if layer.kind == "texts":
        in_doc = np.array(list(map(bool, table.cats)), bool)
    elif layer.kind == "spans":
        spans = table.spans.get(layer.spans_key)
        in_doc = np.zeros(table.n_docs, bool) if spans is None else spans.in_doc
    elif layer.kind == "sentences":
        is_marked = np.append(table.column("sent_start").ids != 0, False)
        is_marked[table.doc_offsets] = False  # spaCy marks the first token of any Doc
        in_doc = table.docs_with(is_marked) | ((lengths == 1) & is_marked.any())
    else:
        return (table.column(layer.columns[0]).ids != 0) & (table.layout.kinds >= WORD)
    return in_doc.repeat(lengths)


def annotated_docs(table: Table, *, sentences: bool = False) -> np.ndarray:
    """Whether each document annotates its words, which are then gold and not a tokenizer's.

    sentences: whether sentence starts are enough.
    """
    layers = (layer for layer in word_layers(table) if sentences or layer.kind != "sentences")
    return table.docs_with(np.any([covered(table, layer) for layer in layers], axis=0))


def has_examples(table: Table, layer: Layer) -> bool:
    """Whether a model could learn the layer from this table."""
    if layer.kind == "sentences":  # a document of one sentence shows no bound
        return bool(covered(table, layer)[inner_sentence_starts(table)].any())
    is_covered = bool(covered(table, layer).any())
    return is_covered and (layer.kind in ("words", "texts") or len(layer_spans(table, layer)) > 0)


def inner_sentence_starts(table: Table) -> np.ndarray:
    """The first token of each sentence that is not the first of its document."""
    firsts = table.word_rows[table.sentences.offsets[:-1]]
    return firsts[np.diff(table.doc_of(firsts), prepend=-1) == 0]


def layer_spans(table: Table, layer: Layer) -> Spans:
    """The spans, entities or sentences of a table that has them."""
    if layer.kind != "sentences":
        return table.entities if layer.kind == "entities" else table.spans[layer.spans_key]
    offsets = table.sentences.offsets
    return table.spans_of_words(offsets[:-1], offsets[1:], Column.of(["S"] * (len(offsets) - 1)))
