"""The tagger component, which holds any of the tagging models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import POS, TAG
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import check_flag, check_range
from ..models.guide import guided_n_best, guided_pins, guided_probabilities
from ..models.tagging import Label, Pins, TagModel, TagTrainer
from ..models.tagsets import check_pos
from .base import LearningComponent, Scorer
from .batch import Batch, Batcher, write_columns
from .gold_tags import read_gold_tags

SPACE_LABEL: Label = ("_SP", "SPACE")
MAX_N_BEST = 10_000
_WRITES = [TAG, POS]


class Tagging(NamedTuple):
    """One way to tag a sentence: `tag_` and `pos_` for each token."""

    tags: list[str]
    pos: list[str]
    log_probability: float


class Tagger(LearningComponent[TagModel]):
    """Sets `token.tag_` and `token.pos_`.

    overwrite: when false, tags already on the Doc stay, and guide their neighbours.
    tag_map: the `pos_` of each `tag_`, for a corpus that has no `pos_`.
    """

    trainer: TagTrainer

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: TagTrainer,
        *,
        pretrained: str | None = None,
        overwrite: bool = True,
        tag_map: Mapping[str, str] | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, pretrained=pretrained, scorer=scorer)
        check_flag("overwrite", overwrite)
        check_pos(tag_map or {}, "`tag_map`")
        if pretrained and tag_map:
            self._refuse_with_pretrained("tag_map")
        self._overwrite = overwrite
        self.tag_map = tag_map

    def _learn(self, docs: Iterable[Any]) -> TagModel:
        tags, pos = read_gold_tags(docs, self.tag_map, self.name)
        model = self.trainer.fit(tags)
        model.guide = pos and self.trainer.fit(pos)
        return model

    def _labels_of(self, model: TagModel) -> tuple[str, ...]:
        return tuple(sorted({tag for tag, _ in [*model.labels, SPACE_LABEL] if tag}))

    def _use(self, model: TagModel) -> None:
        for tag, pos in model.labels:
            check_pos({tag: pos}, f"The model of '{self.name}'")
        super()._use(model)
        # Whitespace comes last, so that a label index of -1 means whitespace.
        self._outputs = [*model.labels, SPACE_LABEL]
        ids = [[get_string_id(tag), get_string_id(pos)] for tag, pos in self._outputs]
        self._output_ids = np.array(ids, np.uint64).T.copy()
        self._batcher = Batcher(
            () if self._overwrite else _WRITES, max_words=model.max_cached_words
        )

    def read(self, docs: Sequence[Doc]) -> tuple[TagModel, Batch, Pins | None]:
        """The model, and the Docs as it sees them. Hold `lock` while using the result."""
        model, batch, pins = self._read_docs(docs)
        return model, batch, guided_pins(model, batch.sentences, pins)

    def _read_docs(self, docs: Sequence[Doc]) -> tuple[TagModel, Batch, Pins | None]:
        model = self.learnt
        batch = self._batcher(docs)
        return model, batch, None if self._overwrite else self._pins(batch)

    def _pins(self, batch: Batch) -> Pins | None:
        """Allow a word that has a tag, a part of speech or both only the labels that agree."""
        existing = batch.columns[batch.positions, 2:]
        pinned = np.flatnonzero(existing.any(axis=1))
        if not len(pinned):
            return None
        pairs, pair_of_word = np.unique(existing[pinned], axis=0, return_inverse=True)
        allowed = np.ones((len(pairs), len(self._outputs) - 1), bool)
        for column in range(len(_WRITES)):
            agreeing = allowed & (pairs[:, column, None] == self._output_ids[column, :-1])
            # A value that the model does not know constrains nothing.
            known = agreeing.any(axis=1) & (pairs[:, column] != 0)
            allowed[known] = agreeing[known]
        rows = np.full(len(existing), -1, np.int32)
        row_of_pair = np.where(allowed.all(axis=1), -1, np.arange(len(pairs)))
        rows[pinned] = row_of_pair[pair_of_word.ravel()]
        return Pins(rows, allowed)

    def annotate(self, docs: list[Doc]) -> None:
        model, batch, pins = self.read(docs)
        labels = _per_token(batch, model.predict(batch.sentences, pins))
        columns = self._columns(batch, labels)
        # Each time: the Vocab may be another pipeline's, or may have left a memory zone.
        strings = docs[0].vocab.strings
        tag_ids = columns[:, 0] if len(labels) < len(self._outputs) else self._output_ids[0]
        if not all(map(strings.__contains__, tag_ids.tolist())):
            self._add_tags(strings)
        write_columns(docs, batch.doc_offsets, _WRITES, columns)

    def _add_tags(self, strings: StringStore) -> None:
        for tag, _ in self._outputs:
            strings.add(tag)

    def _columns(self, batch: Batch, labels: np.ndarray) -> np.ndarray:
        # Column by column in memory, which is how `from_array` reads it.
        columns = self._output_ids.take(labels, axis=1).T
        if self._overwrite:
            return columns
        existing = batch.columns[:, 2:]
        return np.where(existing, existing, columns)

    def probabilities(self, doc: Doc | Span) -> np.ndarray:
        """Each token's distribution over `labels`, (len(doc), len(labels))."""
        with self.lock:
            model, batch, pins = self._read_docs([_as_doc(doc, self.vocab)])
            by_label = guided_probabilities(model, batch.sentences, pins)
            tags = self.labels
        column_of = {tag: column for column, tag in enumerate(tags)}
        by_tag = np.zeros((len(by_label), len(tags)))
        for label, (tag, _) in enumerate(model.labels):
            if tag:
                by_tag[:, column_of[tag]] += by_label[:, label]
            else:  # a model that gives no tag prefers none
                real = [column for name, column in column_of.items() if name != SPACE_LABEL[0]]
                by_tag[:, real] += by_label[:, label, None] / len(real)
        result = np.zeros((len(doc), len(tags)))
        result[:, column_of[SPACE_LABEL[0]]] = 1
        result[batch.positions] = by_tag
        return result

    def n_best(self, sentence: Doc | Span | Sequence[str], n: int) -> list[Tagging]:
        """Up to `n` taggings of a Doc, a Span or a list of words, best first."""
        check_range("n", n, 0, MAX_N_BEST, whole=True)
        doc = _as_doc(sentence, self.vocab)
        strings = doc.vocab.strings
        with self.lock:
            model, batch, pins = self._read_docs([doc])
            paths = guided_n_best(model, batch.sentences, n, pins) if n else []
            self._add_tags(strings)
            taggings: dict[bytes, Tagging] = {}
            for labels, log_probability in paths:
                columns = self._columns(batch, _per_token(batch, labels))
                tags, pos = ([strings[key] for key in column] for column in columns.T.tolist())
                # Paths that differ only under a pin unknown to the model look the same.
                taggings.setdefault(columns.tobytes(), Tagging(tags, pos, log_probability))
        return list(taggings.values())


def _per_token(batch: Batch, word_labels: np.ndarray) -> np.ndarray:
    """Spread the words' labels over all tokens, with -1 for whitespace."""
    if len(word_labels) == len(batch.columns):
        return word_labels
    labels = np.full(len(batch.columns), -1, np.int32)
    labels[batch.positions] = word_labels
    return labels


def _as_doc(text: Doc | Span | Sequence[str], vocab: Vocab) -> Doc:
    """A Doc as it is; a Span or a list of words as a Doc of its own."""
    if isinstance(text, Doc):
        return text
    if isinstance(text, str):
        raise TypeError("Pass a Doc, a Span or a list of words, not a string: nlp.make_doc(text).")
    if not isinstance(text, Span):
        starts: list[Any] = [i == 0 for i in range(len(text))]
        return Doc(vocab, words=list(text), sent_starts=starts)
    # Span.as_doc would copy the arrays of the whole Doc.
    return Doc(
        text.doc.vocab,
        words=[token.text for token in text],
        tags=[token.tag_ for token in text],
        pos=[token.pos_ for token in text],
        sent_starts=[token.is_sent_start for token in text],
    )
