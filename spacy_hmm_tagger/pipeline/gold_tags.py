"""A tagger's training data, from gold Docs or from sentences of (word, tag) pairs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from math import inf
from typing import Any

import numpy as np
from spacy.attrs import POS, TAG
from spacy.tokens import Doc

from ..errors import InputError
from ..features.sentences import Sentences
from ..features.table import StringTable
from ..models.tagging import MAX_LABELS, UNLABELLED, Label, LabelledSentences
from ..models.tagsets import builtin_tag_map
from .batch import Batcher, in_batches, join_sentences

_POS_SLOTS = 32  # more than spaCy has parts of speech
_FEWEST_TAGS = 5  # fewer words may look like tags by chance

# Sentences, the distinct labels as the corpus has them, and each word's index into those.
_Corpus = tuple[Sentences, list[Label], np.ndarray]


def read_gold_tags(
    items: Iterable[Any], tag_map: Mapping[str, str] | None, component: str
) -> LabelledSentences:
    """Read the corpus once, and complete each label to a `tag_` and, where known, a `pos_`."""
    items = iter(items)
    first = list(islice(items, 1))
    read = _from_docs if first and isinstance(first[0], Doc) else _from_pairs
    sentences, found, index = read(chain(first, items))
    completed = _complete(found, np.bincount(index, minlength=len(found)), tag_map)
    labels = sorted({label for label in completed if label[0]})
    if not labels:
        raise InputError(
            f"'{component}' found no tagged words to learn from. "
            "Give it Docs with `tag_` or `pos_`, or sentences of (word, tag) pairs."
        )
    if len(labels) > MAX_LABELS:
        raise InputError(
            f"The corpus has {len(labels):,} different tags, and '{component}' takes up to "
            f"{MAX_LABELS:,}. Are the word and tag columns swapped?"
        )
    if len(labels) > len(sentences.words) >= _FEWEST_TAGS and builtin_tag_map(sentences.words):
        raise InputError(
            f"The corpus's words look like tags ({', '.join(sentences.words[:4])}), and its tags "
            "like words. Are the word and tag columns swapped?"
        )
    number = {label: i for i, label in enumerate(labels)}
    gold = np.array([number.get(label, UNLABELLED) for label in completed], np.int32)[index]
    return LabelledSentences(sentences, gold, labels)


def _from_docs(docs: Iterable[Doc]) -> _Corpus:
    batcher, tags, pos = Batcher([TAG, POS], max_words=inf), StringTable(inf), StringTable(inf)
    parts, pairs = [], []
    for group in in_batches(docs):
        batch = batcher(group)
        parts.append(batch.sentences)
        pairs.append(batch.index(TAG, tags) * _POS_SLOTS + batch.index(POS, pos))
    pair_of_word = np.concatenate(pairs)
    seen = np.bincount(pair_of_word) > 0
    found = [
        (tags.strings[pair // _POS_SLOTS], pos.strings[pair % _POS_SLOTS])
        for pair in np.flatnonzero(seen).tolist()
    ]
    return join_sentences(parts), found, (np.cumsum(seen, dtype=np.int32) - 1)[pair_of_word]


def _from_pairs(sentences: Iterable[Sequence[tuple[str, str | None]]]) -> _Corpus:
    words, tags = [], []
    for number, sentence in enumerate(sentences, 1):
        try:
            pairs = [pair for pair in sentence if isinstance(pair, str) or pair[0].strip()]
            valid = not any(isinstance(pair, str) for pair in pairs)
            words.append([word for word, _ in pairs])
            tags.append([(tag or "").strip() for _, tag in pairs])
        except (AttributeError, LookupError, TypeError, ValueError):
            valid = False
        if not valid:
            raise InputError(
                f"Sentence {number} is {str(sentence)[:60]!r}. Train on Docs, or on sentences of "
                '(word, tag) pairs of strings, such as [[("Owls", "NNS"), ("hunt", "VBP")]].'
            )
    numbered = Sentences.of(tags)
    return Sentences.of(words), [(tag, "") for tag in numbered.words], numbered.ids


def _complete(
    found: list[Label], counts: np.ndarray, tag_map: Mapping[str, str] | None
) -> list[Label]:
    """Fill in the missing half of each label. One that is not to be learnt is left empty."""
    if not any(tag for tag, _ in found):
        return [(pos, pos) for _, pos in found]
    if any(pos for _, pos in found):  # a tag that lacks one here takes its commonest
        by_count = [found[i] for i in np.argsort(counts, kind="stable")]
        pos_of = {tag: pos for tag, pos in by_count if pos}
    else:
        pos_of = builtin_tag_map({tag for tag, _ in found if tag})
    given = tag_map or {}
    return [
        (tag, pos or given.get(tag) or pos_of.get(tag, "")) if tag else ("", "")
        for tag, pos in found
    ]
