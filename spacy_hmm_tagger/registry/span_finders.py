"""The learnt chunker, entity recogniser and tokenizer."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..tasks import CHUNKS, ENTITIES
from .rows import add_factory, add_model, check_model


def _span_model(name: str, model: object) -> Any:
    from ..models.linear.span_crf import SpanCRF

    return check_model(name, model, SpanCRF)


def make_chunker(
    nlp: Language,
    name: str,
    model: object,
    pretrained: str | None,
    spans_key: str,
    noun_chunks: bool,
    scorer: Callable | None,
) -> Callable:
    from ..pipeline.span_finders import LearntChunker

    return LearntChunker(
        nlp.vocab,
        name,
        _span_model(name, model),
        pretrained=pretrained,
        spans_key=spans_key,
        noun_chunks=noun_chunks,
        scorer=scorer,
    )


def make_entity_finder(
    nlp: Language, name: str, model: object, pretrained: str | None, scorer: Callable | None
) -> Callable:
    from ..pipeline.span_finders import EntityFinder

    return EntityFinder(
        nlp.vocab, name, _span_model(name, model), pretrained=pretrained, scorer=scorer
    )


def _make_tokenizer(nlp: Language, model: object) -> Callable:
    from ..models.linear.span_crf import WordCRF
    from ..pipeline.learnt_tokenizer import LearntTokenizer

    return LearntTokenizer(nlp.vocab, _span_model("tokenizer", model or WordCRF()))


@registry.tokenizers("spacy_hmm_tagger.LearntTokenizer.v1")
def tokenizer_maker(model: object = None) -> Callable[[Language], Callable]:
    return partial(_make_tokenizer, model=model)


add_model("linear.span_crf.WordCRF")
add_factory(
    "crf_chunker",
    make_chunker,
    model="linear.span_crf.ChunkCRF",
    settings={"pretrained": None, "spans_key": "chunks", "noun_chunks": True},
    task=CHUNKS,
)
add_factory(
    "crf_ner",
    make_entity_finder,
    task=ENTITIES,
    model="linear.span_crf.EntityCRF",
    settings={"pretrained": None},
)
