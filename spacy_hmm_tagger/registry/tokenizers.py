"""The fast rule-based tokenizer, and the callback that runs a pipeline in one pass."""

from collections.abc import Callable
from functools import partial

from spacy import util
from spacy.language import Language

FAST_TOKENIZER = "spacy_hmm_tagger.FastTokenizer.v1"
OUR_TOKENIZER = {"@tokenizers": FAST_TOKENIZER, "whole_emoji": True}
"""The config of the rule-based tokenizer in the pipelines that we assemble."""
ONE_PASS = {"@callbacks": "spacy_hmm_tagger.one_pass.v1"}
"""Their `after_creation`."""


def _make_fast_tokenizer(nlp: Language, whole_emoji: bool) -> Callable:
    from ..pipeline.fast_tokenizer import FastTokenizer
    from ..text.unbroken import EMOJI

    rules = nlp.Defaults
    prefixes, suffixes, infixes = (
        [EMOJI, *(own or ())] if whole_emoji else own
        for own in (rules.prefixes, rules.suffixes, rules.infixes)
    )
    return FastTokenizer(
        nlp.vocab,
        rules.tokenizer_exceptions,
        util.compile_prefix_regex(prefixes).search if prefixes else None,
        util.compile_suffix_regex(suffixes).search if suffixes else None,
        util.compile_infix_regex(infixes).finditer if infixes else None,
        rules.token_match,
        rules.url_match,
    )


@util.registry.tokenizers(FAST_TOKENIZER)
def fast_tokenizer_maker(whole_emoji: bool = False) -> Callable[[Language], Callable]:
    return partial(_make_fast_tokenizer, whole_emoji=whole_emoji)


@util.registry.callbacks(ONE_PASS["@callbacks"])
def one_pass_maker() -> Callable[[Language], Language]:
    from ..pipeline.one_pass import in_one_pass

    return in_one_pass
