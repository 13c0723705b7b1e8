"""The suffixes that tell a tagger most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

from ...grids import Grid, count, percent
from ...text.sentences import Sentences
from ..tagging import TagModel

_SUFFIX_LENGTHS = range(1, 5)
_MIN_STEM = 2


def predicted_suffix_grid(model: TagModel, n: int) -> Grid:
    """For a model that keeps no counts: it is asked about each word that it knows."""
    words = sorted(model.known_words())
    labels = model.predict(Sentences.of([word] for word in words))
    pairs = {(word, model.labels[label][0]) for word, label in zip(words, labels.tolist())}
    return suffix_grid(pairs, n, " when the model sees the word alone")


def suffix_grid(pairs: set[tuple[str, str]], n: int, condition: str = "") -> Grid:
    """The `n` suffixes that say most about the tag, from pairs of a word and a tag."""
    rows = [
        [f"-{suffix}", tag, percent(len(found) / total, 0), count(total), ", ".join(found[:3])]
        for suffix, tag, found, total in _telling_suffixes(sorted(pairs), n)
    ]
    note = "Of the distinct training words with this ending, the share that has the tag"
    columns = ["Suffix", "Tag", "Share", "Words", "Examples"]
    return Grid("most informative suffixes", columns, rows, f"{note}{condition}.")


def _telling_suffixes(
    pairs: Sequence[tuple[str, str]], n: int
) -> Iterable[tuple[str, str, list[str], int]]:
    """Those whose tags differ most from the usual ones: by count times KL divergence."""
    priors = Counter(tag for _, tag in pairs)
    words: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for word, tag in pairs:
        for length in _SUFFIX_LENGTHS:
            if len(word) >= length + _MIN_STEM and word.isalpha():
                words[word[-length:]][tag].append(word)
    totals = {suffix: sum(map(len, by_tag.values())) for suffix, by_tag in words.items()}

    def gain(suffix: str) -> float:
        scale = len(pairs) / totals[suffix]
        return sum(len(w) * log(scale * len(w) / priors[tag]) for tag, w in words[suffix].items())

    chosen: dict[str, str] = {}
    for suffix in sorted(words, key=gain, reverse=True):
        if len(chosen) == n:
            break
        tag = max(words[suffix], key=lambda tag: len(words[suffix][tag]))
        # After -ing, neither -ng nor -ting says anything new.
        if not any(
            t == tag and (s.endswith(suffix) or suffix.endswith(s)) for s, t in chosen.items()
        ):
            chosen[suffix] = tag
    return [(suffix, tag, words[suffix][tag], totals[suffix]) for suffix, tag in chosen.items()]
