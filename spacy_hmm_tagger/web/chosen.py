"""What the page shows of the word that a user chose."""

from typing import Any

import numpy as np
from spacy.language import Language

from ..analysis.report.trellis import MAX_WORDS, trellis_html
from ..models.guide import guided_probabilities
from ..pipeline.tagger import Tagger
from ..text.multiword import first_words
from ..text.reshaping import take_parts
from ..text.table import Table

_LEAST_PROBABILITY = 1e-5  # the page adds these up by tag, and shows tenths of a per cent


def explain_word(nlp: Language, text: str, at: int, trellis: bool) -> dict[str, Any]:
    """The `alternatives` of the token at an offset, and perhaps its sentence's `trellis`.

    There are alternatives for each word of the token. Only our taggers give any.
    """
    taggers = [i for i, (_, pipe) in enumerate(nlp.pipeline) if isinstance(pipe, Tagger)]
    if not taggers or not 0 <= at < len(text):
        return {}
    tagger: Any = nlp.pipeline[taggers[-1]][1]
    # The Doc as the tagger meets it: later components may merge words, and its own tags would pin.
    doc = nlp(text, disable=nlp.pipe_names[taggers[-1] :])
    token = doc.char_span(at, at + 1, alignment_mode="expand")
    if not token or token[0].is_space:
        return {}
    tokens = tagger.read([doc])
    table = tagger.as_seen(tokens)
    rows = first_words(tokens)[[token.start, token.start + 1]]
    first, end = table.word_rows.searchsorted(rows).tolist()
    offsets = table.sentences.offsets
    start, stop = offsets[offsets.searchsorted(first, "right") + np.array([-1, 0])].tolist()
    model, sentence = tagger.learnt, _words(table, start, stop)
    by_word = guided_probabilities(model, *tagger.model_input(sentence))[
        first - start : end - start
    ]
    found: dict[str, Any] = {"alternatives": [_likely(model.labels, row) for row in by_word]}
    if trellis:
        if is_excerpt := stop - start > MAX_WORDS:
            start = min(max(start, first - MAX_WORDS // 2), stop - MAX_WORDS)
            sentence = _words(table, start, start + MAX_WORDS)
        if html := trellis_html(tagger, sentence):
            found["trellis"] = {"html": html, "word": first - start, "is_excerpt": is_excerpt}
    return found


def _words(table: Table, start: int, stop: int) -> Table:
    first, last = table.word_rows[[[start], [stop - 1]]]
    return take_parts(table, np.zeros(1, np.int64), first, last + 1)


def _likely(labels: list[tuple[str, str]], probabilities: np.ndarray) -> list[dict[str, Any]]:
    return [
        {"tag": tag, "pos": pos, "probability": probability}
        for (tag, pos), probability in zip(labels, probabilities.tolist())
        if probability >= _LEAST_PROBABILITY
    ]
