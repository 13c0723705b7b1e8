"""The scorers that spaCy calls in `nlp.evaluate` and `spacy train`."""

from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from ...bridge.reading import read_corpus
from ...models.classifiers.gold import true_labels
from ...tasks import Task
from ...text.layers import layer_columns, span_layer
from ...text.multiword import WORDS, split_words
from .categories import Classifier, Verdicts, category_scores
from .matching import Alignment

# spaCy asks each classifier in turn about the same Docs, and keeps the last one's `cats_*`. So
# each pools those that were asked before it, which are kept under the first of the Docs.
_asked: WeakKeyDictionary[Doc, dict[str, Classifier]] = WeakKeyDictionary()


def score_examples(task: Task, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """A task's scores, each None without gold. `settings` are those that the component passes."""
    examples = list(examples)
    if task.writes[0].kind == "texts":
        return dict.fromkeys(task.score_weights) | _score_categories(examples, **settings)
    if "spans_key" in settings:
        task = task._replace(writes=(span_layer(settings["spans_key"]),))
    keys = [layer.spans_key for layer in task.writes if layer.kind == "spans"]
    gold = read_corpus((example.reference for example in examples), layer_columns(), keys)
    given = read_corpus((example.predicted for example in examples), layer_columns(), keys)
    if given.has(WORDS):
        gold, given = split_words(gold), split_words(given)
    found = filter(None, map(Alignment(gold, given).outcomes, task.writes))
    scores = {key: value for outcomes in found for key, value in outcomes.scores().items()}
    return {key: scores.get(key) for key in task.score_weights}


def _score_categories(
    examples: list[Example],
    *,
    labels: Sequence[str],
    multi_label: bool,
    has_chosen_labels: bool,
    name: str,
    **_: Any,
) -> dict[str, Any]:
    own = Classifier(name, list(labels), not multi_label, has_chosen_labels)
    asked = _asked.setdefault(examples[0].predicted, {}) if examples else {}
    asked[name] = own
    verdicts, gold = Verdicts([*asked.values()]), read_corpus(e.reference for e in examples)
    for doc, example in enumerate(examples):
        verdicts.add(gold, doc, example.predicted.cats)
    scores = _rank_categories(examples, own) | category_scores(list(verdicts.outcomes()))
    prefix = name if len(asked) > 1 else "cats"
    if has_chosen_labels:
        for key in ("micro_f", "macro_f", "f_per_type"):
            scores[f"{name}_{key}"] = scores.get(f"{prefix}_{key}")
        scores[f"{name}_score"] = scores["cats_score" if multi_label else f"{name}_macro_f"]
    if not multi_label:
        scores["cats_score"] = scores["cats_macro_f"]
    return scores


def _rank_categories(examples: list[Example], classifier: Classifier) -> dict[str, Any]:
    """spaCy's scores, for the sake of the AUC, which needs the probabilities of every text."""
    chosen = classifier.labels if classifier.chosen else None
    gold = {e.reference: true_labels(e.reference.cats, chosen) for e in examples}
    kept = [
        e for e in examples if (gold[e.reference] if classifier.exclusive else e.reference.cats)
    ]
    labels = sorted(set(classifier.labels).union(*gold.values()))

    def cats(doc: Doc, _: str) -> dict[str, float]:
        given = dict.fromkeys(gold[doc], 1.0) if doc in gold else doc.cats
        return {label: given.get(label) or 0.0 for label in labels}

    multi_label = not classifier.exclusive
    return Scorer.score_cats(kept, "cats", getter=cats, labels=labels, multi_label=multi_label)
