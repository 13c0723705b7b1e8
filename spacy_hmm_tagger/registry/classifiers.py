"""The text classifiers: one component, and a row for each trainer."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..tasks import CATEGORIES
from .escapes import keep_settings, read_setting
from .rows import add_factory, check_model

CLASSIFIERS = {
    "naive_bayes_textcat": "classifiers.naive_bayes.NaiveBayesTextcat",
    "perceptron_textcat": "classifiers.perceptron.PerceptronTextcat",
    "nbsvm_textcat": "classifiers.nbsvm.NBSVMTextcat",
}

_SCORER = "spacy_hmm_tagger.textcat_scorer.v1"


def score_cats(
    examples: Iterable[Example],
    *,
    labels: Sequence[str],
    multi_label: bool,
    has_chosen_labels: bool,
    name: str,
    **_: Any,
) -> dict[str, Any]:
    """spaCy's `cats_*` scores, on the texts that training would have learnt from."""
    from ..models.classifiers.gold import true_labels

    chosen = labels if has_chosen_labels else None
    annotated = [
        example
        for example in examples
        if (example.reference.cats if multi_label else true_labels(example.reference.cats, chosen))
    ]
    # A gold label that training never showed is an error, not a text to pass over.
    gold = {id(e.reference): true_labels(e.reference.cats, chosen) for e in annotated}
    scored = sorted(set(labels).union(*gold.values()))

    def cats(doc: Doc, _: str) -> dict[str, float]:
        if id(doc) in gold:
            return {label: float(label in gold[id(doc)]) for label in scored}
        return {label: doc.cats.get(label) or 0.0 for label in scored}

    def choices(doc: Doc, _: str) -> dict[str, float]:
        given = cats(doc, _)
        return given if id(doc) in gold else {max(labels, key=given.__getitem__): 1.0}

    scores = Scorer.score_cats(
        annotated, "cats", getter=cats, labels=scored, multi_label=multi_label
    )
    if not multi_label and any(len(true) > 1 for true in gold.values()):
        # spaCy would count only the first of a text's gold labels.
        counted = Scorer.score_cats(annotated, "cats", getter=choices, labels=scored)
        scores |= {key: counted[key] for key in counted if key.endswith(("_p", "_r", "_f"))}
        scores["cats_f_per_type"] = counted["cats_f_per_type"]
        scores["cats_score"] = counted["cats_macro_f"]
    if has_chosen_labels:  # a second classifier's `cats_*` keys overwrite the first's
        for key in ("score", "micro_f", "macro_f"):
            scores[f"{name}_{key}"] = scores[f"cats_{key}"]
        scores[f"{name}_f_per_type"] = scores["cats_f_per_type"]
    return scores


def make_classifier(
    nlp: Language,
    name: str,
    model: object,
    labels: list[str] | None,
    scorer: Callable | None,
) -> Callable:
    from ..models.classifiers.trainer import TextTrainer
    from ..pipeline.classifier import TextClassifier

    trainer = check_model(name, model, TextTrainer)
    labels = read_setting(labels)
    classifier = TextClassifier(nlp.vocab, name, trainer, labels=labels, scorer=scorer)
    keep_settings(nlp, name, labels=labels)
    return classifier


registry.scorers.register(_SCORER, func=lambda: score_cats)
for factory, trainer in CLASSIFIERS.items():
    add_factory(factory, make_classifier, task=CATEGORIES, model=trainer, settings={"labels": None})
