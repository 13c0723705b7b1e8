"""A tagger's training data, from a table or from sentences of (word, tag) pairs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..errors import InputError
from ..text.combinations import combinations
from ..text.sentences import Sentences
from ..text.strings import Column, Strings, annotation_strings
from ..text.table import Table, sentence_starts
from ..text.tagsets import SPACY_POS, builtin_tag_map
from .tagging import MAX_LABELS, UNLABELLED, Label, LabelledSentences

_FEWEST_TAGS = 5  # fewer words may look like tags by chance
# Where a smaller share of a part of speech has tags, they are strays that describe no other word.
_LEAST_TAGGED = 0.1
# Where a larger share of the words lacks a tag, a guide learns from them.
_MOST_UNTAGGED = 0.01
# Labels need a guide if they are many, or if they are several and each has few words.
_MANY_LABELS, _SEVERAL_LABELS, _FEW_WORDS = 150, 40, 500
_NO_LABEL: Label = ("", "")


def gold_tags(
    table: Table, tag_map: Mapping[str, str] | None, component: str, guides_fine_tags: bool
) -> tuple[LabelledSentences, LabelledSentences | None]:
    """The corpus for the model and, if it needs one, for its guide (`models.guide`)."""
    sentences = table.sentences
    found, index = combinations(table.of_words("tag"), table.of_words("pos"))
    counts = np.bincount(index, minlength=len(found)).tolist()
    completed = _with_pos(found, counts, tag_map)
    tagged, is_partial = _with_tags(completed, counts)
    corpus = _labelled(sentences, tagged, index)
    labels = corpus.labels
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
    is_fine = len(labels) > min(_MANY_LABELS, max(_SEVERAL_LABELS, len(index) / _FEW_WORDS))
    n_with_pos = sum(count for (_, pos), count in zip(found, counts) if pos)
    if is_partial or (guides_fine_tags and is_fine and 2 * n_with_pos > len(index)):
        return corpus, _labelled(sentences, [(pos, pos) for _, pos in completed], index)
    return corpus, None


def _labelled(sentences: Sentences, found: list[Label], index: np.ndarray) -> LabelledSentences:
    labels = sorted(set(found) - {_NO_LABEL})
    number = {label: i for i, label in enumerate(labels)}
    gold = np.array([number.get(label, UNLABELLED) for label in found], np.int32)[index]
    return LabelledSentences(sentences, gold, labels)


def table_of_pairs(sentences: Iterable[Sequence[tuple[str, str | None]]]) -> Table:
    """Sentences of (word, tag) pairs, as one document."""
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
    plain = Sentences.of(words)
    columns = {
        "tag": Column.of((tag for own in tags for tag in own), annotation_strings()),
        "sent_start": sentence_starts(len(plain.ids), plain.offsets[:-1]),
    }
    text = Column(Strings(plain.words), plain.ids)
    return Table(text, np.array([0, len(plain.ids)]), columns)


def _with_pos(
    found: list[Label], counts: list[int], tag_map: Mapping[str, str] | None
) -> list[Label]:
    """Give a tag that lacks a `pos_` that of `tag_map`, its commonest, or a built-in map's."""
    seen = {tag: pos for _, (tag, pos) in sorted(zip(counts, found)) if tag and pos}
    tags = {tag for tag, _ in found if tag}
    pos_of = {**builtin_tag_map(tags), **seen, **(tag_map or {})}
    return [(tag, pos or pos_of.get(tag, "")) for tag, pos in found]


def _with_tags(found: list[Label], counts: list[int]) -> tuple[list[Label], bool]:
    """Label the words that have a `pos_`, and no tag or one of the rarest of too many.

    Also says whether some are left unlabelled, for a guide to learn from.
    """
    totals: Counter[Label] = Counter()
    for label, count in zip(found, counts):
        totals[label] += count
    whole = [label for label, _ in totals.most_common() if all(label)]
    kept = set(whole[: MAX_LABELS - len(SPACY_POS)])
    commonest = {label[1]: label for label in reversed(whole)}
    n_tagged: Counter[str] = Counter()
    n_untagged: Counter[str] = Counter()
    for label, count in totals.items():
        (n_tagged if label in kept else n_untagged)[label[1]] += count
    gaps = {
        pos: count
        for pos, count in n_untagged.items()
        if pos and n_tagged[pos] >= _LEAST_TAGGED * (n_tagged[pos] + count)
    }
    is_partial = sum(gaps.values()) > _MOST_UNTAGGED * totals.total()
    fillers = {pos: _NO_LABEL if is_partial else commonest[pos] for pos in gaps}
    return [
        (tag, pos) if (tag, pos) in kept or not pos else fillers.get(pos, (pos, pos))
        for tag, pos in found
    ], is_partial
