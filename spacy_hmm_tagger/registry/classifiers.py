"""The text classifiers: one component, and a row for each trainer."""

from collections.abc import Callable

from spacy.language import Language

from ..tasks import CATEGORIES
from .escapes import keep_settings, read_setting
from .rows import add_factory, check_model

CLASSIFIERS = {
    "naive_bayes_textcat": "classifiers.naive_bayes.NaiveBayesTextcat",
    "perceptron_textcat": "classifiers.perceptron.PerceptronTextcat",
    "nbsvm_textcat": "classifiers.nbsvm.NBSVMTextcat",
}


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


for factory, trainer in CLASSIFIERS.items():
    add_factory(factory, make_classifier, task=CATEGORIES, model=trainer, settings={"labels": None})
