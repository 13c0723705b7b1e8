"""Scores any spaCy pipeline on gold Docs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc

from ...pipeline.batch import in_batches
from ...pipeline.tagger import Tagger
from ...progress import track
from ...text.case import fold
from ..annotations import CHUNKS, Annotations, annotates_words
from .categories import Verdicts
from .matching import find_partners, match
from .outcomes import NONE, Outcomes, prf

_BATCH_DOCS = 1000


@dataclass
class Evaluation:
    """How one pipeline did on one corpus.

    tasks: the outcomes by key, such as "tag" or "ents".
    tokens: precision, recall and F1 of the words, if the pipeline had to find them.
    is_known: for each gold word, whether training showed it; None if that is not known.
    n_texts, n_words: the size of the corpus; `gold` has only the Docs with annotated words.
    notes: what was left unscored, and why.
    """

    name: str
    gold: Annotations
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
        scores: dict[str, Any] = _prefixed("token", self.tokens or {})
        for task in self.tasks.values():
            if task.unit == "words":
                scores |= self._word_scores(task)
            elif task.unit == "spans":
                scores |= _prefixed(task.key, {**task.micro(), "per_type": task.per_label()})
        if tags := self.tasks.get("tag") or self.tasks.get("pos"):
            n_wrong = len(np.unique(tags.groups[~tags.right]))
            scores["sent_acc"] = 1 - n_wrong / len(np.unique(tags.groups))
        if classifiers := [task for task in self.tasks.values() if task.unit == "texts"]:
            for task in classifiers:
                scores |= _prefixed(task.key, _category_scores([task]))
            scores |= _prefixed("cats", _category_scores(classifiers))
        return scores

    def to_dict(self) -> dict[str, Any]:
        """`scores`, with each task's 95% interval."""
        return {**self.scores, "intervals": {k: task.interval() for k, task in self.tasks.items()}}

    def _word_scores(self, task: Outcomes) -> dict[str, Any]:
        # On gold tokens a word left without a label is wrong, which F would half forgive.
        scores: dict[str, Any] = {"acc": task.micro()["f" if self.tokens else "r"]}
        if self.is_known is not None:
            known, is_gold = self.is_known[task.starts], task.gold != NONE
            for kind, chosen in (("known", known & is_gold), ("unknown", ~known & is_gold)):
                if chosen.any():
                    scores[f"{kind}_acc"] = float(task.right[chosen].mean())
        if task.key != "lemma":
            scores["per_type"] = task.per_label()
        return _prefixed(task.key, scores)


def score(nlp: Language, gold_docs: Iterable[Doc], raw: bool = False) -> dict[str, Any]:
    """The scores of what the corpus has gold for and the pipeline predicts, under spaCy's keys.

    raw: start from the text, not from the gold tokens and sentences.
    """
    return assess(nlp, gold_docs, raw=raw).scores


def assess(
    nlp: Language,
    gold_docs: Iterable[Doc],
    *,
    raw: bool = False,
    name: str = "model",
    training_words: Collection[str] | None = None,
) -> Evaluation:
    """Run the pipeline on copies of the Docs that hold no annotation, and compare.

    training_words: those that count as known; by default, the ones that our tagger learnt.
    """
    return assess_all({name: nlp}, gold_docs, raw=raw, training_words=training_words)[0]


def assess_all(
    pipelines: Mapping[str, Language],
    gold_docs: Iterable[Doc],
    *,
    raw: bool = False,
    training_words: Collection[str] | None = None,
) -> list[Evaluation]:
    """As `assess`, for several pipelines by name. The Docs are read once, and none is kept."""
    gold, runs = Annotations(), {name: _Run(nlp, raw) for name, nlp in pipelines.items()}
    n_texts = n_words = 0
    for batch in in_batches(track(gold_docs, "Scoring", unit="Docs"), _BATCH_DOCS):
        flagged = [(doc, annotates_words(doc)) for doc in batch]
        docs = [(doc, has_words) for doc, has_words in flagged if has_words or doc.cats]
        gold.add(doc for doc, has_words in docs if has_words)
        n_texts += len(docs)
        n_words += sum(len(doc) - int(doc.to_array(IS_SPACE).sum()) for doc, _ in docs)
        for run in runs.values():
            run.add(docs, noun_chunks=CHUNKS in gold.spans)
    gold.join()
    evaluations = []
    for name, run in runs.items():
        given = run.given
        given.join()
        tasks = {task.key: task for task in (*match(gold, given), *run.verdicts.outcomes())}
        tokens = None
        if raw and len(gold):
            tokens = prf(np.sum(find_partners(gold, given) >= 0), len(given), len(gold))
        is_known = _known(gold, run.nlp, training_words)
        speed = n_words / max(run.seconds, 1e-9)
        evaluations.append(Evaluation(name, gold, tasks, speed, tokens, is_known, n_texts, n_words))
    return evaluations


class _Run:
    """What one pipeline gives. `seconds` counts its own time alone, once it has started up."""

    def __init__(self, nlp: Language, raw: bool) -> None:
        self.nlp, self._raw = nlp, raw
        self.given, self.verdicts = Annotations(), Verdicts(nlp)
        self.seconds = 0.0
        nlp("Start up, 1 time.")

    def add(self, docs: list[tuple[Doc, bool]], *, noun_chunks: bool) -> None:
        """Run on some gold Docs, each with whether it has gold for its words."""
        inputs = [self._bare(doc, self._raw or not has_words) for doc, has_words in docs]
        start = perf_counter()
        made = [self.nlp.tokenizer(x) if isinstance(x, str) else x for x in inputs]
        results = list(zip(docs, self.nlp.pipe(made), strict=True))
        self.seconds += perf_counter() - start
        worded = [given for (_, has_words), given in results if has_words]
        self.given.add(worded, noun_chunks=noun_chunks)
        for (gold, _), given in results:
            self.verdicts.add(gold, given)

    def _bare(self, gold: Doc, as_text: bool) -> Doc | str:
        """The text, or the words and sentences alone: even `user_data` may hold a row's label."""
        columns: Any = gold.to_array([ORTH, SPACY, SENT_START])
        orths, spaces, starts = columns.reshape(-1, 3).T
        words = orths.tolist()  # a Doc takes its own Vocab's ids, which is quicker
        if as_text or gold.vocab is not self.nlp.vocab:
            words = list(map(gold.vocab.strings.__getitem__, words))
        if as_text:
            return "".join([word + " " * space for word, space in zip(words, spaces.tolist())])
        doc = Doc(self.nlp.vocab, words, spaces.astype(bool).tolist())
        doc.from_array([SENT_START], starts)
        return doc


def _known(
    gold: Annotations, nlp: Language, training_words: Collection[str] | None
) -> np.ndarray | None:
    """For each gold word, whether training showed it."""
    known = _tagger_words(nlp) if training_words is None else set(map(fold, training_words))
    if known is None or not len(gold):
        return None
    by_type = np.array([fold(word) in known for word in gold.sentences.words], bool)
    return by_type[gold.sentences.ids]


def _tagger_words(nlp: Language) -> set[str] | None:
    taggers = [component for _, component in nlp.pipeline if isinstance(component, Tagger)]
    return taggers[-1].learnt.known_words() if taggers else None


def _prefixed(key: str, scores: dict[str, Any]) -> dict[str, Any]:
    return {f"{key}_{name}": value for name, value in scores.items()}


def _category_scores(tasks: list[Outcomes]) -> dict[str, Any]:
    # As in spaCy, a label that neither the corpus nor the pipeline gives has an F of 0.
    by_task = [task.counts() for task in tasks]
    for task, own in zip(tasks, by_task):
        own |= {label: (0, 0, 0) for label in task.labels[1:] if label not in own}
    counts = [item for own in by_task for item in own.items()]
    per_label = [(label, prf(*numbers)) for label, numbers in counts]
    macro = {name: fmean(figures[name] for _, figures in per_label) for name in "prf"}
    micro = prf(*np.sum([numbers for _, numbers in counts], axis=0))
    return {**_prefixed("macro", macro), **_prefixed("micro", micro), "f_per_type": dict(per_label)}
