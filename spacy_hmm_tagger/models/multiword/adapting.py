"""Changes an expander's readings where they contradict some corrections."""

from collections import Counter, defaultdict

import numpy as np

from ...text.multiword import WORDS, count_words, split_words
from ...text.table import Table
from .context import adapt_counts
from .model import ExpansionModel, part_annotations

_LEAST_KEPT = 0.5  # of the model's splits; in a document with fewer, a whole token says nothing


def adapt_expansion(model: ExpansionModel, table: Table, seed: int) -> ExpansionModel:
    """A model that splits these tokens as the table does; `model` itself if it does already."""
    tokens, gold = table.text.take(table.word_rows), table.of_words(WORDS)
    given = model.predict(table).take(table.word_rows)
    docs, is_split = table.doc_of(table.word_rows), gold.ids != 0
    n_kept = np.bincount(docs, is_split & (given.ids != 0))
    is_thorough = (n_kept > 0) & (n_kept >= _LEAST_KEPT * np.bincount(docs, given.ids != 0))
    is_meant = is_split | is_thorough[docs]
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    wrong = {}
    for token, words, said in zip(*(own.values(is_meant) for own in (tokens, gold, given))):
        uses[token][words] += 1
        if words != said:
            wrong[token] = words
    if not wrong:
        return model
    readings = {}
    for token, words in wrong.items():
        # A token has one reading for each number of words, and keeps those that it had a choice of.
        known = model.readings_of(token)
        options = [*(own for own, _ in uses[token].most_common()), *(known if known[1:] else ())]
        by_count = {own.count("\t"): own for own in [*reversed(options), words]}
        readings[token] = list(dict.fromkeys(by_count[own.count("\t")] for own in options))
    context = model.context
    is_open = np.array([len(readings.get(x) or model.readings_of(x)) > 1 for x in tokens.strings])
    if any(len(own) > 1 for own in readings.values()):
        places = np.flatnonzero(is_open[tokens.ids] & is_meant)
        counts = gold.derived(count_words)[places]
        context = adapt_counts(context, table.sentences, places, counts, seed)
    return model.updated(readings, part_annotations(split_words(table)), context)
