"""The fast rule-based tokenizer."""

from collections.abc import Callable

from spacy import util
from spacy.language import Language

FAST_TOKENIZER = "spacy_hmm_tagger.FastTokenizer.v1"


def _make_fast_tokenizer(nlp: Language) -> Callable:
    from ..pipeline.fast_tokenizer import FastTokenizer

    rules = nlp.Defaults
    return FastTokenizer(
        nlp.vocab,
        rules.tokenizer_exceptions,
        util.compile_prefix_regex(rules.prefixes).search if rules.prefixes else None,
        util.compile_suffix_regex(rules.suffixes).search if rules.suffixes else None,
        util.compile_infix_regex(rules.infixes).finditer if rules.infixes else None,
        rules.token_match,
        rules.url_match,
    )


@util.registry.tokenizers(FAST_TOKENIZER)
def fast_tokenizer_maker() -> Callable[[Language], Callable]:
    return _make_fast_tokenizer
