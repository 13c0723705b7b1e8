"""Sets part of a corpus aside for scoring."""

from collections.abc import Sequence
from random import Random

from spacy.tokens import Doc, Span

from ...errors import InputError


def hold_out(docs: Sequence[Doc], size: float) -> tuple[list[Doc], list[Doc]]:
    """The Docs to train on, and a seeded choice of others.

    size: below 1 a share, else a number, of the sentences (of the Docs, where they have none).
    """
    starts = [_sentence_starts(doc) for doc in docs]
    total = sum(map(len, starts))
    wanted = max(round(size * total), 1) if 0 < size < 1 else size
    if not 0 < wanted < total or wanted % 1:
        raise InputError(
            f"Cannot hold out {size:g} of a corpus of {total:,} sentences or texts. Give a share "
            "such as 0.1, or a number that leaves some to train on."
        )
    order = list(range(len(docs)))
    Random(0).shuffle(order)
    kept, held = dict(enumerate(docs)), []
    # Whole Docs where possible: sentences of one document share too many words to be a fair test.
    for i in order:
        if wanted >= len(starts[i]):
            held.append(kept.pop(i))
        elif wanted > 0:
            cut = starts[i][-int(wanted)]
            held.append(_part(docs[i], cut, len(docs[i])))
            kept[i] = _part(docs[i], 0, cut)
        wanted -= len(starts[i])
    return list(kept.values()), held


def count_sentences(docs: Sequence[Doc]) -> int:
    """The number of sentences, where a text without boundaries counts as one."""
    return sum(len(_sentence_starts(doc)) for doc in docs)


def _sentence_starts(doc: Doc) -> list[int]:
    if not len(doc):
        return [0]
    return [0, *((doc.to_array("SENT_START")[1:] == 1).nonzero()[0] + 1).tolist()]


def _part(doc: Doc, start: int, stop: int) -> Doc:
    """`Span.as_doc`, with the categories and span groups that it drops."""
    part = doc[start:stop].as_doc()
    part.cats = dict(doc.cats)
    for key, spans in doc.spans.items():
        inside = (span for span in spans if start <= span.start and span.end <= stop)
        part.spans[key] = [Span(part, s.start - start, s.end - start, s.label) for s in inside]
    return part
