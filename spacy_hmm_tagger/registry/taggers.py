"""The taggers: one component, and a row for each model."""

from collections.abc import Callable
from dataclasses import replace

from spacy.language import Language

from ..tasks import TAGS
from .escapes import keep_settings, read_patterns, read_setting
from .rows import add_factory, check_model

TAGGERS = {
    "hmm_tagger": "hmm.HMM",
    "naive_bayes_tagger": "linear.naive_bayes.NaiveBayes",
    "perceptron_tagger": "linear.perceptron.Perceptron",
    "memm_tagger": "linear.memm.MEMM",
    "crf_tagger": "linear.crf.CRF",
    "backoff_tagger": "backoff.Backoff",
    "decision_tree_tagger": "tree.DecisionTree",
    "gibbs_tagger": "gibbs.Gibbs",
    "window_tagger": "neural.WindowNetwork",
    "conv_tagger": "neural.ConvNetwork",
}


def make_tagger(
    nlp: Language,
    name: str,
    model: object,
    pretrained: str | None,
    overwrite: bool,
    expanded: bool,
    tag_map: dict[str, str] | None,
    scorer: Callable | None,
) -> Callable:
    from ..bridge.vectors import VocabVectors
    from ..models.tagging import TagTrainer
    from ..pipeline.tagger import Tagger

    trainer = check_model(name, model, TagTrainer)
    kept = {}
    if hasattr(trainer, "with_vectors"):  # a network, which may use word vectors
        trainer = trainer.with_vectors(VocabVectors(nlp.vocab))
    elif hasattr(trainer, "chain"):  # a backoff chain, whose regexes and tags may hold a $
        trainer = replace(trainer, chain=read_patterns(trainer.chain))
        kept["model"] = {"@misc": trainer.name, "chain": trainer.chain}
    tag_map = read_setting(tag_map)
    tagger = Tagger(
        nlp.vocab,
        name,
        trainer,
        pretrained=pretrained,
        overwrite=overwrite,
        expanded=expanded,
        tag_map=tag_map,
        scorer=scorer,
    )
    keep_settings(nlp, name, tag_map=tag_map, **kept)
    return tagger


for factory, trainer in TAGGERS.items():
    add_factory(
        factory,
        make_tagger,
        model=trainer,
        settings={"pretrained": None, "overwrite": True, "expanded": False, "tag_map": None},
        task=TAGS,
    )
