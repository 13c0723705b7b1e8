"""The taggers: one component, and a row for each model."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry

from ..models.backoff import Backoff
from ..models.gibbs import Gibbs
from ..models.hmm import HMM
from ..models.linear.crf import CRF
from ..models.linear.memm import MEMM
from ..models.linear.naive_bayes import NaiveBayes
from ..models.linear.perceptron import Perceptron
from ..models.neural import ConvNetwork, NetworkTrainer, WindowNetwork
from ..models.tagging import TagTrainer
from ..models.tree import DecisionTree
from ..pipeline.tagger import Tagger
from ..pipeline.vectors import VocabVectors
from .dollars import keep_setting, read_setting
from .rows import add_factory

TAGGERS: dict[str, type[TagTrainer]] = {
    "hmm_tagger": HMM,
    "naive_bayes_tagger": NaiveBayes,
    "perceptron_tagger": Perceptron,
    "memm_tagger": MEMM,
    "crf_tagger": CRF,
    "backoff_tagger": Backoff,
    "decision_tree_tagger": DecisionTree,
    "gibbs_tagger": Gibbs,
    "window_tagger": WindowNetwork,
    "conv_tagger": ConvNetwork,
}

_SCORER = "spacy_hmm_tagger.tagger_scorer.v1"


def score_tags(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    examples = list(examples)
    return {**Scorer.score_token_attr(examples, "tag"), **Scorer.score_token_attr(examples, "pos")}


def make_tagger(
    nlp: Language,
    name: str,
    model: TagTrainer,
    pretrained: str | None,
    overwrite: bool,
    tag_map: dict[str, str] | None,
    scorer: Callable | None,
) -> Tagger:
    if isinstance(model, NetworkTrainer):
        model = model.reading(VocabVectors(nlp.vocab))
    elif isinstance(model, Backoff):  # its regexes and tags may hold a $
        model = Backoff(chain=read_setting(model.chain))
        keep_setting(nlp, name, "model", {"@misc": model.name, "chain": model.chain})
    return Tagger(
        nlp.vocab,
        name,
        model,
        pretrained=pretrained,
        overwrite=overwrite,
        tag_map=tag_map,
        scorer=scorer,
    )


registry.scorers.register(_SCORER, func=lambda: score_tags)
for factory, trainer in TAGGERS.items():
    add_factory(
        factory,
        make_tagger,
        model=trainer,
        settings={"pretrained": None, "overwrite": True, "tag_map": None},
        assigns=["token.tag", "token.pos"],
        scorer=_SCORER,
        score_weights={"tag_acc": 0.5, "pos_acc": 0.5},
    )
