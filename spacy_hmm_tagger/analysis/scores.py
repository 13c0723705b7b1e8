"""Scores any spaCy pipeline on gold Docs."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc

from ..features.spelling import fold
from ..pipeline.tagger import Tagger
from ..progress import track
from .annotations import CHUNKS, Annotations
from .matching import find_partners, match
from .outcomes import NONE, Outcomes, prf


@dataclass
class Evaluation:
    """How one pipeline did on one corpus.

    tasks: the outcomes by key, such as "tag" or "ents".
    tokens: precision, recall and F1 of the words, if the pipeline had to find them.
    is_known: for each gold word, whether training showed it; None if that is not known.
    notes: what was left unscored, and why.
    """

    name: str
    gold: Annotations
    tasks: dict[str, Outcomes]
    words_per_second: float
    tokens: dict[str, float] | None
    is_known: np.ndarray | None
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
    return assess(nlp, list(gold_docs), raw=raw).scores


def assess(
    nlp: Language,
    gold_docs: Sequence[Doc],
    *,
    raw: bool = False,
    name: str = "model",
    training_words: Collection[str] | None = None,
    gold: Annotations | None = None,
) -> Evaluation:
    """Run the pipeline on copies of the Docs that hold no annotation, and compare.

    training_words: those that count as known; by default, the ones that our tagger learnt.
    gold: the Docs' annotations, to spare reading them again for another pipeline.
    """
    gold = Annotations(gold_docs) if gold is None else gold
    run = _Run(nlp, gold_docs, from_text=raw or not gold.annotates_words)
    given = Annotations(run, noun_chunks=CHUNKS in gold.covered)
    tasks = {task.key: task for task in match(gold, given, nlp)}
    tokens = None
    if raw and gold.annotates_words:
        tokens = prf(np.sum(find_partners(gold, given) >= 0), len(given), len(gold))
    known = _tagger_words(nlp) if training_words is None else set(map(fold, training_words))
    is_known = None
    if known is not None:
        by_type = np.array([fold(word) in known for word in gold.sentences.words], bool)
        is_known = by_type[gold.sentences.ids]
    return Evaluation(name, gold, tasks, len(gold) / max(run.seconds, 1e-9), tokens, is_known)


class _Run:
    """The pipeline's Docs. `seconds` counts its own time alone, once it has started up."""

    def __init__(self, nlp: Language, gold_docs: Sequence[Doc], *, from_text: bool) -> None:
        self._nlp, self._gold_docs, self._from_text = nlp, gold_docs, from_text
        self.seconds = 0.0

    def __iter__(self) -> Iterator[Doc]:
        self._nlp("Start up, 1 time.")
        docs = iter(self._nlp.pipe(map(self._bare, self._gold_docs)))
        for _ in track(self._gold_docs, "Scoring", unit="Docs"):
            start = perf_counter()
            doc = next(docs)
            self.seconds += perf_counter() - start
            yield doc

    def _bare(self, gold: Doc) -> Doc:
        """The words and sentences alone: even `user_data` may hold a row's label."""
        start = perf_counter()
        columns: Any = gold.to_array([ORTH, SPACY, SENT_START])
        orths, spaces, starts = columns.reshape(-1, 3).T
        words = orths.tolist()  # a Doc takes its own Vocab's ids, which is quicker
        if self._from_text or gold.vocab is not self._nlp.vocab:
            words = list(map(gold.vocab.strings.__getitem__, words))
        if self._from_text:
            text = "".join([word + " " * space for word, space in zip(words, spaces.tolist())])
            self.seconds -= perf_counter() - start
            return self._nlp.tokenizer(text)
        doc = Doc(self._nlp.vocab, words, spaces.astype(bool).tolist())
        doc.from_array([SENT_START], starts)
        self.seconds -= perf_counter() - start
        return doc


def _tagger_words(nlp: Language) -> set[str] | None:
    taggers = [component for _, component in nlp.pipeline if isinstance(component, Tagger)]
    return taggers[-1].learnt.known_words() if taggers else None


def _prefixed(key: str, scores: dict[str, Any]) -> dict[str, Any]:
    return {f"{key}_{name}": value for name, value in scores.items()}


def _category_scores(tasks: list[Outcomes]) -> dict[str, Any]:
    counts = [item for task in tasks for item in task.counts().items()]
    per_label = [(label, prf(*numbers)) for label, numbers in counts]
    macro = {name: fmean(figures[name] for _, figures in per_label) for name in "prf"}
    micro = prf(*np.sum([numbers for _, numbers in counts], axis=0))
    return {**_prefixed("macro", macro), **_prefixed("micro", micro), "f_per_type": dict(per_label)}
