"""The suffixes that tell a tagger most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

from ...grids import Grid, count, percent
from ...models.tagging import TagModel
from ...text.case import lower
from ...text.sentences import Sentences
from .hmm import emission_counts, hmm_of

_SUFFIX_LENGTHS = range(1, 5)
_MIN_STEM = 2


def suffix_table(name: str, model: TagModel, n: int) -> Grid:
    """An HMM remembers its words' tags. Any other model is asked about each word that it knows."""
    if hmm := hmm_of(model):
        pairs = {(lower(word), tag) for word, tag, _ in emission_counts(hmm)}
    else:
        words = sorted(model.known_words())
        labels = model.predict(Sentences.of([word] for word in words))
        pairs = {(word, model.labels[label][0]) for word, label in zip(words, labels.tolist())}
    rows = [
        [f"-{suffix}", tag, percent(len(found) / total, 0), count(total), ", ".join(found[:3])]
        for suffix, tag, found, total in _telling_suffixes(sorted(pairs), n)
    ]
    note = "Of the distinct training words with this ending, the share that has the tag"
    note += "." if hmm else " when the model sees the word alone."
    columns = ["Suffix", "Tag", "Share", "Words", "Examples"]
    return Grid(f"{name}: most informative suffixes", columns, rows, note)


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
