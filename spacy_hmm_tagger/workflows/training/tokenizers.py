"""Gives a pipeline the tokenizer that suits its corpus."""

from contextlib import suppress
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class, registry

from ...analysis.scores.matching import Alignment
from ...bridge.tokenizing import TableTokenizer
from ...errors import InputError
from ...registry.tokenizers import ONE_PASS, OUR_TOKENIZER
from ...text.reshaping import first_documents, take_documents
from ...text.table import Table
from .components import Note
from .splitting import count_sentences, hold_out

RULE_BASED = {"@tokenizers": "spacy.Tokenizer.v1"}
LEARNT = {"@tokenizers": "spacy_hmm_tagger.LearntTokenizer.v1"}

# The lead in F that makes up for leaving the tokenizer that users of the language know. A smaller
# one does if it halves the errors, and is of too many words to be chance.
_CLEARLY_BETTER, _LEAST_LEAD, _LEAST_WORDS = 0.03, 0.003, 5
# Where spaces alone reach this F, the corpus has lost the spacing of its original text.
_SPLIT_BY_SPACES = 0.99
_OFTEN = 0.002
_SAMPLE_DOCS, _TRIAL_TOKENS = 500, 60_000


def blank_pipeline(lang: str) -> Language:
    """`spacy.blank`, with the fast tokenizer where the language's own is rule-based or missing."""
    try:
        language = get_lang_class(lang)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"spaCy has no language {lang!r}. Give a code such as en or it, "
            "or xx for a language that spaCy lacks."
        ) from error
    if language.default_config["nlp"]["tokenizer"] != RULE_BASED:
        with suppress(ImportError):
            return spacy.blank(lang)
    return language.from_config({"nlp": {"tokenizer": OUR_TOKENIZER, "after_creation": ONE_PASS}})


def choose_tokenizer(nlp: Language, table: Table, note: Note) -> float:
    """Give `nlp` a tokenizer learnt from a corpus, if its own is missing or clearly worse.

    Returns the F of the chosen tokenizer on words of the corpus that it has not learnt from.
    """
    is_missing = (
        nlp.config["nlp"]["tokenizer"] == OUR_TOKENIZER
        and nlp.default_config["nlp"]["tokenizer"] != RULE_BASED
    )
    missing = f"spaCy's tokenizer for '{nlp.lang}' is not installed"
    kept, held = hold_out(table, 0.1) if count_sentences(table) > 1 else (table, table)
    held = take_documents(held, range(held.n_docs)[:_SAMPLE_DOCS])
    own = token_agreement(nlp.tokenizer, held)
    least = max(_LEAST_LEAD, _LEAST_WORDS / max(len(held), 1), (1 - own) / 2)
    to_beat = own + (_CLEARLY_BETTER if _cuts_letters(held) else min(_CLEARLY_BETTER, least))
    if not is_missing and to_beat > 1:
        return own
    # A model of such a corpus would score perfectly, and leave the commas on real words.
    if token_agreement(Tokenizer(nlp.vocab), held) > _SPLIT_BY_SPACES:
        if is_missing:
            note(f"{missing}, and the corpus has a space after every word. Using general rules.")
        return own
    learnt = token_agreement(_learn(nlp, first_documents(kept, _TRIAL_TOKENS)), held)
    if not is_missing and learnt < to_beat:
        return own
    reason = missing if is_missing else f"F {learnt:.1%} on held-out words, against {own:.1%}"
    note(f"Using a tokenizer learnt from the corpus: {reason}.")
    nlp.tokenizer = _learn(nlp, table)
    nlp.config["nlp"]["tokenizer"] = dict(LEARNT)
    return learnt


def _cuts_letters(table: Table) -> bool:
    """Whether words often end inside a run of letters, as in don't: only rules can cut there."""
    words = table.text.values()
    touching = np.flatnonzero(table.column("space").ids[:-1] == 0).tolist()
    pairs = (words[i][-1] + words[i + 1][0] for i in touching)
    return sum(all(map(str.islower, pair)) for pair in pairs) > _OFTEN * len(words)


def _learn(nlp: Language, table: Table) -> Any:
    tokenizer = registry.resolve({"tokenizer": LEARNT})["tokenizer"](nlp)
    tokenizer.fit(table)
    return tokenizer


def token_agreement(tokenizer: Any, gold: Table) -> float:
    """The F score of the words that `tokenizer` finds in a corpus's texts, against its own."""
    return Alignment(gold, TableTokenizer(tokenizer)(gold.texts())).token_scores()["f"]
