"""What a training corpus says about each word, in any letter case."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ..serialize import Saved
from ..text.case import fold
from ..text.sentences import Sentences
from ..text.strings import Column
from .spelling import Spelling
from .word_classes import WordClasses

LEXICON_ATTRIBUTES = ("classes", "commonest", "closed", "unknown", "usual_case")
"""The word's classes; its commonest class; those of its classes that take no new words; whether it
is unknown; and whether it is capitalised inside sentences."""

MAX_ENDING = 3
_MAX_ENDINGS = 999

_UNKNOWN = ("?", "?", "", "yes", "?")
_N_FOLDS = 10
MAX_CLASSES = 62  # sets of classes are bits of an int64; rarer classes count as one
_MAX_NOVELTY = 0.01  # a class is closed if fewer of its occurrences are of words seen once

Entry = tuple[str, ...]


class Lexicon:
    """An entry of LEXICON_ATTRIBUTES for each folded word; and suffixes, commonest first.

    word_classes: what some other source says about words, which may be many more.
    """

    word_classes: WordClasses | None = None

    def __init__(
        self, words: list[str], entries: list[Entry], entry_of_word: np.ndarray, endings: list[str]
    ) -> None:
        self.endings = endings
        self.words, self._entries, self._entry_of_word = words, entries, entry_of_word
        self._by_word = dict(zip(words, entry_of_word.tolist()))
        self.columns = [Column.of(values) for values in zip(*entries, _UNKNOWN)]
        """Each of LEXICON_ATTRIBUTES, with a row for each entry and a last one for other words."""

    def rows(self, folded: Iterable[str]) -> np.ndarray:
        """The row of each folded word in the columns, where -1 is the last."""
        return np.fromiter(map(self._by_word.get, folded, repeat(-1)), np.int32)

    def case_votes(self, words: Spelling) -> tuple[list[bool], bool]:
        """For `CaseReader`: a capital on a word that is usually in lower case suggests a title."""
        usual_cases = self.columns[-1].values(self.rows(map(fold, words.words)))
        return [case == "lower" for case in usual_cases], False

    def fields(self) -> dict[str, Any]:
        values = [value for entry in self._entries for value in entry]
        return {
            "words": self.words,
            "entries": values,
            "entry_of_word": self._entry_of_word,
            "endings": self.endings,
            **({"word_classes": self.word_classes.fields()} if self.word_classes else {}),
        }

    @classmethod
    def restore(cls, saved: Saved) -> "Lexicon":
        words, values = saved.strings("words"), saved.strings("entries")
        saved.require(all(words), "its lexicon has an empty word")
        entries = list(zip(*[iter(values)] * len(LEXICON_ATTRIBUTES)))
        entry_of_word = saved.array("entry_of_word", np.int32, len(words), within=(0, len(entries)))
        lexicon = cls(words, entries, entry_of_word, saved.strings("endings"))
        if "word_classes" in saved:
            lexicon.word_classes = WordClasses.restore(saved.part("word_classes"))
        return lexicon


def learn_lexicon(
    sentences: Sentences, classes: np.ndarray, class_names: Sequence[str]
) -> tuple[Lexicon, list[Entry], np.ndarray]:
    """The lexicon; and for training, entries with each running word's index into them.

    Those are learnt, for each tenth of the corpus, from the other nine. A model that trained on
    the full lexicon would meet no unknown word, and trust the lexicon too much.

    classes: each running word's index into `class_names`, or -1.
    """
    index, folded_of_type = Column.of(map(fold, sentences.words))
    counter = _Counter(
        sentences, folded_of_type.astype(np.int64)[sentences.ids], classes, class_names
    )
    n_words = len(classes)
    held_out = np.empty(n_words, np.int32)
    for part in range(_N_FOLDS):
        fold_words = slice(part * n_words // _N_FOLDS, (part + 1) * n_words // _N_FOLDS)
        held_out[fold_words] = counter.entries(without=fold_words)[counter.words[fold_words]]
    entry_of_word = counter.entries(without=slice(0, 0))
    known = np.flatnonzero(entry_of_word)
    entries, words = list(counter.distinct), list(index)
    endings = _commonest_endings(words, np.bincount(counter.words).tolist())
    lexicon = Lexicon([words[i] for i in known], entries, entry_of_word[known], endings)
    return lexicon, entries, held_out


def _commonest_endings(words: list[str], counts: list[int]) -> list[str]:
    endings: Counter[str] = Counter()
    for word, count in zip(words, counts):
        for length in range(1, min(len(word), MAX_ENDING) + 1):
            endings[word[-length:]] += count
    return [ending for ending, _ in endings.most_common(_MAX_ENDINGS)]


class _Counter:
    """Makes the entries of all words from a corpus with some part left out."""

    def __init__(
        self, sentences: Sentences, words: np.ndarray, classes: np.ndarray, names: Sequence[str]
    ) -> None:
        self.words = words
        self.distinct: dict[Entry, int] = {_UNKNOWN: 0}
        self._n_types = int(words.max()) + 1
        self._labelled = classes >= 0
        by_count = np.argsort(
            -np.bincount(classes[self._labelled], minlength=len(names)), kind="stable"
        )
        self._names = [*(names[i] for i in by_count[:MAX_CLASSES]), "other"]
        rank = np.minimum(np.argsort(by_count), MAX_CLASSES)[classes]
        cells, self._cell_of_word = np.unique(words * 64 + rank, return_inverse=True)
        self._cell_types, self._cell_classes = np.divmod(cells, 64)
        self._starts = np.searchsorted(self._cell_types, np.arange(self._n_types))

        is_single = (np.bincount(words) == 1)[words]
        sizes = np.bincount(rank, self._labelled)
        closed = np.bincount(rank, is_single & self._labelled) < _MAX_NOVELTY * sizes
        self._closed = sum(1 << i for i in np.flatnonzero(closed).tolist())

        self._inside = np.ones(len(words), bool)
        self._inside[sentences.offsets[:-1]] = False
        self._capital = np.array([word[0].isupper() for word in sentences.words])[sentences.ids]

    def entries(self, without: slice) -> np.ndarray:
        """Each word type's index into `distinct`, int32."""
        counted = self._labelled.copy()
        counted[without] = False
        counts = np.bincount(self._cell_of_word, counted).astype(np.int64)
        masks = np.add.reduceat((counts > 0) * (1 << self._cell_classes), self._starts)
        commonest = (
            63 - np.maximum.reduceat(counts * 64 + 63 - self._cell_classes, self._starts) % 64
        )
        inside = np.bincount(self.words, counted & self._inside)
        capitals = np.bincount(self.words, counted & self._inside & self._capital)
        cases = (inside > 0) * (1 + (capitals > 0.15 * inside) + (capitals > 0.85 * inside))
        distinct_masks, mask_ids = np.unique(masks, return_inverse=True)
        kinds, kind_ids = np.unique((mask_ids * 64 + commonest) * 4 + cases, return_inverse=True)
        numbers = [
            self._number(int(distinct_masks[kind // 256]), kind // 4 % 64, kind % 4)
            for kind in kinds.tolist()
        ]
        return np.array(numbers, np.int32)[kind_ids]

    def _number(self, mask: int, commonest: int, case: int) -> int:
        if not mask:
            return 0
        usual_case = ("first", "lower", "either", "title")[case]
        closed = self._spell(mask & self._closed)
        entry = (self._spell(mask), self._names[commonest], closed, "", usual_case)
        return self.distinct.setdefault(entry, len(self.distinct))

    def _spell(self, mask: int) -> str:
        return "|".join(name for i, name in enumerate(self._names) if mask >> i & 1)
