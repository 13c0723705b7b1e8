"""The fast rule-based tokenizer."""

from collections.abc import Callable
from functools import partial

from spacy import util
from spacy.language import Language

FAST_TOKENIZER = "spacy_hmm_tagger.FastTokenizer.v1"
OUR_TOKENIZER = {"@tokenizers": FAST_TOKENIZER, "whole_emoji": True}
"""The config of the rule-based tokenizer in the pipelines that we assemble."""

# The older pictures are emoji only before a modifier or a joiner.
_OLDER = "\u00a9\u00ae\u203c\u2049\u2122-\u2b55\u3030\u303d\u3297\u3299"
_NEWER = "\U0001f000-\U0001faff"
_MODIFIER = "\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_EMOJI = (
    "(?:[\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f?\u20e3"  # a flag; a keycap
    f"|(?:[{_NEWER}]|[{_OLDER}](?=[{_MODIFIER}\u200d]))[{_MODIFIER}]{{0,9}}"
    f"(?:\u200d[{_OLDER}{_NEWER}][{_MODIFIER}]{{0,2}}){{0,6}})"
)


def _make_fast_tokenizer(nlp: Language, whole_emoji: bool) -> Callable:
    from ..pipeline.fast_tokenizer import FastTokenizer

    rules = nlp.Defaults
    prefixes, suffixes, infixes = (
        [_EMOJI, *(own or ())] if whole_emoji else own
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
