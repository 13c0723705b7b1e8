"""Runs pipelines on a corpus without its annotation, as users run them, and scores the result."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from time import perf_counter
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...bridge.reading import DocReader, in_batches
from ...bridge.spans import read_noun_chunks
from ...bridge.writing import to_docs
from ...pipeline.tagger import Tagger
from ...progress import track
from ...text.case import fold
from ...text.layers import annotated_docs, covered, layer_columns, word_layers
from ...text.multiword import WORDS, split_words
from ...text.reshaping import join_tables, take_documents
from ...text.spans import CHUNKS_KEY
from ...text.table import Table
from .categories import Verdicts, category_scores, classifiers
from .matching import Alignment
from .outcomes import Outcomes, prefixed
from .raw_text import raw_texts

_BATCH_DOCS = 1000
_BATCH_CHARACTERS = 50_000

Corpus = Table | Iterable[Doc]


@dataclass
class Evaluation:
    """How one pipeline did on one corpus.

    gold: the documents that have annotated words; `n_texts` and `n_words` count the others too.
    tasks: the outcomes by key, such as "tag" or "ents".
    tokens: precision, recall and F1 of the words, if the pipeline had to find them.
    is_known: for each gold word, whether training showed it; None if that is not known.
    notes: what was left unscored, and why.
    """

    name: str
    gold: Table
    tasks: dict[str, Outcomes]
    words_per_second: float
    tokens: dict[str, float] | None
    is_known: np.ndarray | None
    n_texts: int
    n_words: int
    notes: list[str] = field(default_factory=list)

    @property
    def scores(self) -> dict[str, Any]:
        """The figures under spaCy's keys, from 0 to 1."""
        scores = prefixed("token", self.tokens or {})
        for task in self.tasks.values():
            if task.layer.kind != "texts":
                scores |= task.scores(self.is_known)
        if tags := self.tasks.get("tag") or self.tasks.get("pos"):
            n_wrong = len(np.unique(tags.groups[~tags.right]))
            scores["sent_acc"] = 1 - n_wrong / len(np.unique(tags.groups))
        return scores | category_scores([t for t in self.tasks.values() if t.layer.kind == "texts"])

    def to_dict(self) -> dict[str, Any]:
        """`scores`, with each task's 95% interval."""
        return {**self.scores, "intervals": {k: task.interval() for k, task in self.tasks.items()}}

    def __repr__(self) -> str:
        scores = self.scores
        keys = [task.layer.headline[0] for task in self.tasks.values()]
        shown = ", ".join(f"{key} {scores[key]:.2%}" for key in keys)
        return f"<Evaluation of {self.name}: {shown}>"

    def _repr_html_(self) -> str:
        return Evaluations([self])._repr_html_()


class Evaluations(list[Evaluation]):
    """Those of several pipelines on one corpus."""

    def _repr_html_(self) -> str:
        from ..report.html import evaluations_cell

        return evaluations_cell(self)


def score(nlp: Language, gold_docs: Corpus, raw: bool = False) -> dict[str, Any]:
    """The scores of what the corpus has gold for and the pipeline predicts, under spaCy's keys.

    raw: start from the text, not from the gold tokens and sentences.
    """
    return assess(nlp, gold_docs, raw=raw).scores


def assess(nlp: Language, gold_docs: Corpus, *, name: str = "model", **options: Any) -> Evaluation:
    """As `assess_all`, for one pipeline. Docs are read once, and none is kept."""
    if isinstance(gold_docs, Table):
        return assess_all({name: nlp}, [gold_docs], **options)[0]
    reader, columns = DocReader(), ["space", *layer_columns()]
    tables = (
        reader.read(docs, columns, dict.fromkeys(key for doc in docs for key in doc.spans))
        for docs in in_batches(gold_docs, _BATCH_DOCS)
    )
    return assess_all({name: nlp}, tables, **options)[0]


def assess_all(
    pipelines: Mapping[str, Language],
    tables: Iterable[Table],
    *,
    raw: bool = False,
    training_words: Collection[str] | None = None,
) -> Evaluations:
    """Score several pipelines, by name. Texts that have only categories are not kept.

    training_words: those that count as known; by default, the ones that our tagger learnt.
    """
    runs, parts = [_Run(nlp) for nlp in pipelines.values()], []
    n_texts = n_words = 0
    for table in track(tables, "Reading", unit="batches"):
        has_words = annotated_docs(table, sentences=raw)
        has_cats = np.array(list(map(bool, table.cats)), bool)
        if has_words.any():
            parts.append(take_documents(table, np.flatnonzero(has_words)))
        labelled = take_documents(table, np.flatnonzero(has_cats & ~has_words))
        n_texts, n_words = n_texts + labelled.n_docs, n_words + len(labelled.word_rows)
        for run in runs:
            run.annotate(labelled.texts(), labelled, np.arange(labelled.n_docs))
    gold = join_tables(parts)
    n_texts, n_words = n_texts + gold.n_docs, n_words + len(gold.word_rows)
    layers = [layer for layer in word_layers(gold) if raw or layer.kind != "sentences"]
    texts, firsts = raw_texts(gold) if raw else ([], None)
    results = [
        run.on_tokens(parts, gold) if firsts is None else run.on_texts(texts, firsts, gold)
        for run in runs
    ]
    if raw or any(given.has(WORDS) for given in results):
        gold, results = split_words(gold), list(map(split_words, results))
    evaluations = Evaluations()
    for name, run, given in zip(pipelines, runs, results):
        alignment = Alignment(gold, given, firsts)
        found = [alignment.outcomes(layer) for layer in layers if covered(given, layer).any()]
        tasks = {task.key: task for task in (*found, *run.verdicts.outcomes()) if task}
        tokens = alignment.token_scores() if raw and len(gold) else None
        is_known = _known(gold, run.nlp, training_words)
        speed = n_words / max(run.seconds, 1e-9)
        evaluations.append(Evaluation(name, gold, tasks, speed, tokens, is_known, n_texts, n_words))
    return evaluations


class _Run:
    """One pipeline at work. `seconds` counts its own time alone, once it has started up."""

    def __init__(self, nlp: Language) -> None:
        self.nlp, self.verdicts, self.seconds = nlp, Verdicts(classifiers(nlp)), 0.0
        self._reader = DocReader(inf)
        nlp("Start up, 1 time.")

    def annotate(self, inputs: Iterable[Doc | str], gold: Table, docs: np.ndarray) -> list[Doc]:
        """Run on the texts or bare Docs of some gold documents, and take down their categories."""
        start = perf_counter()
        made = [self.nlp.tokenizer(x) if isinstance(x, str) else x for x in inputs]
        results = list(self.nlp.pipe(made))
        self.seconds += perf_counter() - start
        for doc, result in zip(docs.tolist(), results, strict=True):
            self.verdicts.add(gold, doc, result.cats)
        return results

    def on_tokens(self, parts: list[Table], gold: Table) -> Table:
        """What it gives for the tokens and sentences of the tables that `gold` joins."""
        given = []
        for part in track(parts, "Scoring", unit="batches"):
            bare = to_docs(part.unannotated(), self.nlp.vocab)
            given.append(self._read(self.annotate(bare, part, np.arange(part.n_docs)), gold))
        return join_tables(given)

    def on_texts(self, texts: list[str], firsts: np.ndarray, gold: Table) -> Table:
        """What it gives for the result of `raw_texts`."""
        given, numbers = [], np.cumsum(list(map(len, texts))) // _BATCH_CHARACTERS
        batches = np.split(np.arange(len(texts)), np.flatnonzero(np.diff(numbers)) + 1)
        for batch in track(batches if texts else [], "Scoring", unit="batches"):
            docs = self.annotate([texts[i] for i in batch], gold, firsts[batch])
            given.append(self._read(docs, gold))
        return join_tables(given)

    def _read(self, docs: list[Doc], gold: Table) -> Table:
        table = self._reader.read(docs, layer_columns(), gold.spans)
        if CHUNKS_KEY in gold.spans and CHUNKS_KEY not in table.spans:
            table.spans |= read_noun_chunks(docs, table.doc_offsets)
        table.notes = [{}] * table.n_docs
        return table


def _known(gold: Table, nlp: Language, training_words: Collection[str] | None) -> np.ndarray | None:
    """For each gold word, whether training showed it."""
    if training_words is not None:
        known: set[str] | None = set(map(fold, training_words))
    else:
        taggers = [component for _, component in nlp.pipeline if isinstance(component, Tagger)]
        known = taggers[-1].learnt.known_words() if taggers else None
    if known is None or not len(gold):
        return None
    by_type = np.array([fold(word) in known for word in gold.sentences.words], bool)
    return by_type[gold.sentences.ids]
