"""The learnt chunker, entity recogniser and tokenizer."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.util import registry

from ..models.linear.span_crf import ChunkCRF, EntityCRF, WordCRF
from ..models.tagging import TagTrainer
from ..pipeline.learnt_tokenizer import LearntTokenizer
from ..pipeline.span_finders import EntityFinder, LearntChunker
from .grammars import CHUNK_SCORE_WEIGHTS, CHUNK_SCORER
from .rows import add_factory


def make_chunker(
    nlp: Language,
    name: str,
    model: TagTrainer,
    pretrained: str | None,
    spans_key: str,
    noun_chunks: bool,
    scorer: Callable | None,
) -> LearntChunker:
    return LearntChunker(
        nlp.vocab,
        name,
        model,
        pretrained=pretrained,
        spans_key=spans_key,
        noun_chunks=noun_chunks,
        scorer=scorer,
    )


def make_entity_finder(
    nlp: Language, name: str, model: TagTrainer, scorer: Callable | None
) -> EntityFinder:
    return EntityFinder(nlp.vocab, name, model, scorer=scorer)


def _make_tokenizer(nlp: Language, model: TagTrainer) -> LearntTokenizer:
    return LearntTokenizer(nlp.vocab, model)


@registry.tokenizers("spacy_hmm_tagger.LearntTokenizer.v1")
def tokenizer_maker(model: TagTrainer | None = None) -> Callable[[Language], LearntTokenizer]:
    return partial(_make_tokenizer, model=model or WordCRF())


registry.misc.register(WordCRF.name, func=WordCRF)
add_factory(
    "crf_chunker",
    make_chunker,
    model=ChunkCRF,
    settings={"pretrained": None, "spans_key": "chunks", "noun_chunks": True},
    assigns=["doc.spans"],
    scorer=CHUNK_SCORER,
    score_weights=CHUNK_SCORE_WEIGHTS,
)
add_factory(
    "crf_ner",
    make_entity_finder,
    model=EntityCRF,
    settings={},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    scorer="spacy.ner_scorer.v1",
    score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
