"""The tagger component, which holds any of the tagging models."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..bridge.words import copy_words
from ..errors import check_range
from ..grids import Grid
from ..models.corrections import guide_corrections, tag_corrections
from ..models.explaining.choices import alternatives_grid, choose, reason_grid
from ..models.explaining.doubts import Doubt, sentence_doubts
from ..models.explaining.viterbi import viterbi_grids
from ..models.gold_tags import gold_tags, table_of_pairs
from ..models.guide import guided_n_best, guided_pins, guided_probabilities
from ..models.listed import ListedLabels, listed_lemma
from ..models.tagging import Detail, Label, Pins, TagModel, TagTrainer
from ..serialize import Saved
from ..text.combinations import PerCombination, combinations
from ..text.glossary import Glossary, unpack
from ..text.multiword import first_words
from ..text.sentences import Sentences
from ..text.strings import Column, annotation_strings
from ..text.table import Annotation, Table
from ..text.tagsets import check_pos
from .base import ScoreExamples, keeping_existing
from .word_annotator import WordAnnotator

SPACE_LABEL: Label = ("_SP", "SPACE")
MAX_N_BEST = 10_000
_WRITES = ("tag", "pos")


class Tagging(NamedTuple):
    """One way to tag a sentence: `tag_` and `pos_` for each token."""

    tags: list[str]
    pos: list[str]
    log_probability: float


class Tagger(WordAnnotator[TagModel]):
    """Sets `token.tag_` and `token.pos_`.

    overwrite: when false, tags already on the Doc stay, and guide their neighbours.
    tag_map: the `pos_` of each `tag_`, for a corpus that has no `pos_`.
    """

    trainer: TagTrainer
    learns_from = _WRITES
    has_probabilities = True
    writes = _WRITES
    _lemma_glossary: Glossary | None = None

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: TagTrainer,
        *,
        pretrained: str | None = None,
        overwrite: bool = True,
        expanded: bool = False,
        tag_map: Mapping[str, str] | None = None,
        scorer: ScoreExamples | None = None,
    ) -> None:
        super().__init__(
            vocab,
            name,
            trainer,
            pretrained=pretrained,
            overwrite=overwrite,
            expanded=expanded,
            scorer=scorer,
        )
        check_pos(tag_map or {}, "`tag_map`")
        if pretrained and tag_map:
            self._refuse_with_pretrained("tag_map")
        self.tag_map = tag_map

    def _read_gold(self, docs: Iterable[Any]) -> Table:
        items = iter(docs)
        first = list(islice(items, 1))
        read = super()._read_gold if first and isinstance(first[0], Doc) else table_of_pairs
        return read(chain(first, items))

    def _learn(self, table: Table) -> TagModel:
        tags, pos = gold_tags(table, self.tag_map, self.name, self.trainer.guides_fine_tags)
        model = self.trainer.fit(tags)
        model.guide = self.trainer.fit(pos) if pos else None
        return model

    def _adapt(self, model: TagModel, table: Table) -> TagModel:
        corrections = tag_corrections(table, model.labels, self.tag_map, self.name)
        adapted = self.trainer.adapt(model, corrections)
        if guide := model.guide:
            adapted.guide = self.trainer.adapt(guide, guide_corrections(guide, corrections))
        return adapted

    def _labels_of(self, model: TagModel) -> tuple[str, ...]:
        labels = self._listed.labels if self._listed else model.labels
        return tuple(sorted({tag for tag, _ in [*labels, SPACE_LABEL] if tag}))

    def _use(self, model: TagModel) -> None:
        listed = self.glossary and ListedLabels(self.glossary, model.labels)
        labels = listed.labels if listed else model.labels
        for tag, pos in labels:
            check_pos({tag: pos}, f"The model of '{self.name}'")
        self._listed = listed
        super()._use(model)
        # Whitespace comes last, so that a label index of -1 means whitespace.
        halves = zip(*labels, SPACE_LABEL)
        self._outputs = [Column.of(half, annotation_strings()) for half in halves]

    def add_lemmas(self, glossary: Glossary) -> None:
        """Also give the lemmas of a glossary, for a pipeline that has no lemmatizer."""
        with self.lock:
            self._use_lemmas(glossary.after(self._lemma_glossary))

    def _use_lemmas(self, glossary: Glossary | None) -> None:
        self._lemma_glossary = glossary
        if glossary:
            self._lemmas = PerCombination(partial(listed_lemma, glossary))
            self.reads = tuple(dict.fromkeys([*self.reads, "lemma"]))

    def _fields(self) -> dict[str, Any]:
        lemmas = self._lemma_glossary
        return super()._fields() | ({"lemma_glossary": lemmas.fields()} if lemmas else {})

    def _use_saved(self, saved: Saved) -> None:
        super()._use_saved(saved)
        self._use_lemmas(Glossary.restore(saved, "lemma_glossary"))

    def _pins(self, table: Table) -> Pins | None:
        pins = self._existing_pins(table)
        return self._listed.pins(table.sentences, pins) if self._listed else pins

    def _existing_pins(self, table: Table) -> Pins | None:
        """Allow a word that has a tag, a part of speech or both only the labels that agree."""
        if self._overwrite or not any(map(table.has, _WRITES)):
            return None
        pairs, pair_of_word = combinations(*map(table.of_words, _WRITES))
        allowed = np.ones((len(pairs), len(self.learnt.labels)), bool)
        for given, ours in zip(np.array(pairs).T, np.array(self.learnt.labels).T):
            agreeing = allowed & (given[:, None] == ours)
            # A value that the model does not know constrains nothing.
            known = agreeing.any(axis=1) & (given != "")
            allowed[known] = agreeing[known]
        row_of_pair = np.where(allowed.all(axis=1), -1, np.arange(len(pairs), dtype=np.int32))
        return Pins(row_of_pair[pair_of_word], allowed)

    def model_input(self, table: Table) -> tuple[Sentences, Pins | None]:
        return table.sentences, self._pins(table)

    def annotate_words(self, table: Table) -> Annotation:
        pins = guided_pins(self.learnt, table.sentences, self._pins(table))
        columns = self._columns(table, self.learnt.predict(table.sentences, pins))
        if self._lemma_glossary:
            lemmas = {"lemma": self._lemmas(table.text, *columns.values(), table.column("lemma"))}
            columns |= lemmas if self._overwrite else keeping_existing(table, lemmas)
        return Annotation(columns)

    def _columns(self, table: Table, word_labels: np.ndarray) -> dict[str, Column]:
        if self._listed:
            word_labels = self._listed.given(table.sentences, word_labels)
        labels = table.spread(word_labels, -1)
        columns = {name: output.take(labels) for name, output in zip(_WRITES, self._outputs)}
        return columns if self._overwrite else keeping_existing(table, columns)

    def _read_one(self, text: Doc | Span | Sequence[str]) -> tuple[Table, np.ndarray]:
        """The table that the model sees, and the row of each token's first word."""
        tokens = self.read([_as_doc(text, self.vocab)])
        return self.as_seen(tokens), first_words(self._unsplit(tokens))[:-1]

    def probabilities(self, doc: Doc | Span) -> np.ndarray:
        """Each token's distribution over `labels`, (len(doc), len(labels))."""
        with self.lock:
            model, (table, rows) = self.learnt, self._read_one(doc)
            by_label = guided_probabilities(model, table.sentences, self._pins(table))
            tags, labels = self.labels, model.labels
            if listed := self._listed:
                by_label, labels = listed.pooled(table.sentences, by_label), listed.labels
        column_of = {tag: column for column, tag in enumerate(tags)}
        by_tag = np.zeros((len(by_label), len(tags)))
        for label, (tag, _) in enumerate(labels):
            if tag:
                by_tag[:, column_of[tag]] += by_label[:, label]
            else:  # a model that gives no tag prefers none
                real = [column for name, column in column_of.items() if name != SPACE_LABEL[0]]
                by_tag[:, real] += by_label[:, label, None] / len(real)
        result = np.zeros((len(table), len(tags)))
        result[:, column_of[SPACE_LABEL[0]]] = 1
        result[table.word_rows] = by_tag
        return result[rows]

    def n_best(self, sentence: Doc | Span | Sequence[str], n: int) -> list[Tagging]:
        """Up to `n` taggings of a Doc, a Span or a list of words: the one given, then the best."""
        check_range("n", n, 0, MAX_N_BEST, whole=True)
        taggings: dict[Any, Tagging] = {}
        with self.lock:
            model, (table, rows) = self.learnt, self._read_one(sentence)
            paths = guided_n_best(model, table.sentences, n, self._pins(table)) if n else []
            for labels, log_probability in paths:
                tags, pos = (own.values(rows) for own in self._columns(table, labels).values())
                # Paths that differ only under a pin unknown to the model look the same.
                taggings.setdefault((*tags, *pos), Tagging(tags, pos, log_probability))
        return list(taggings.values())

    @property
    def tags_given(self) -> list[Label]:
        return self.learnt.labels

    def explain_model(self, detail: Detail) -> Iterator[Grid]:
        model = self.learnt
        n_tags = len({tag for tag, _ in model.labels if tag})
        yield Grid("", note=f"It knows {n_tags:,} tags and {len(model.known_words()):,} words.")
        if self.glossary:
            yield Grid("", note=f"Its glossary lists {len(self.glossary.entries):,} words.")
        yield from model.explain(detail)

    def explain_table(self, table: Table, n_rows: int) -> Iterator[Grid]:
        model = self.learnt
        choice = choose(model, table.sentences, self._pins(table))
        yield alternatives_grid(model, choice)
        reasons = reason_grid(model, choice)
        if self.glossary:
            row: Any
            for row, word in zip(reasons.rows, choice.words):
                row[-1] = _with_glossary(self.glossary.find(word), str(row[-1]))
        yield reasons
        yield from viterbi_grids(model.trellises(choice.sentences, choice.pins))

    def doubts(self, table: Table, limit: float) -> Iterator[Doubt]:
        return sentence_doubts(self.learnt, table, table.sentences, self._pins(table), limit)


def _with_glossary(entry: str | None, reason: str) -> str:
    """The reason for a word's label, given its entry in the glossary and the model's reason."""
    readings = unpack(entry or "")
    if not readings or not all(map(any, readings)):
        return reason
    listed = " or ".join(f"{tag} {pos}".strip() for tag, pos, _ in readings)
    if len(readings) == 1 and readings[0][0]:
        return f"the glossary gives {listed}"
    return f"the glossary allows only {listed}; {reason}".removesuffix("; ")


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
    doc = Doc(
        text.doc.vocab,
        words=[token.text for token in text],
        tags=[token.tag_ for token in text],
        pos=[token.pos_ for token in text],
        sent_starts=[token.is_sent_start for token in text],
    )
    copy_words(text, doc)
    return doc
