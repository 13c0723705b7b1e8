"""A corpus as rows of feature numbers, which is all that a trainer needs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...features.casing import CaseReader
from ...features.extractor import Extractor
from ...features.lexicon import MAX_CLASSES, learn_lexicon
from ...features.templates import Template
from ...features.word_classes import WordClasses
from ...text.keys import KeyIndex
from ...text.ragged import list_items, whole_lists
from ...text.sentences import Sentences
from ...text.strings import Column
from ..tagging import UNLABELLED, LabelledSentences


class Examples(NamedTuple):
    """Labelled words in sentences.

    rows: int32 (n_words, n_columns), each word's feature numbers, with -1 for none.
    gold: int32 (n_words,). offsets: int64 (n_sentences + 1,).
    """

    rows: np.ndarray
    gold: np.ndarray
    offsets: np.ndarray

    def take(self, sentences: np.ndarray) -> "Examples":
        """A copy of some sentences, in the order given."""
        owners, words = list_items(sentences, self.offsets)
        offsets = np.searchsorted(owners, np.arange(len(sentences) + 1))
        return Examples(self.rows.take(words, axis=0), self.gold[words], offsets)

    def batches(self, n_words: int) -> Iterator["Examples"]:
        """Views of whole sentences, about `n_words` words at a time."""
        for words, offsets in whole_lists(self.offsets, n_words):
            yield Examples(self.rows[words], self.gold[words], offsets)


class TrainingSet:
    """The features of every labelled word. A word without a label is context, and ends a sentence.

    `all_rows` has the unlabelled words too, and `held_out` the training entries of `learn_lexicon`.
    With `previous_label`, a last column of `examples.rows` holds the label before each word as a
    feature; those are numbered from `index.size`, the sentence boundary last.
    With `reads_case`, case-sensitive features are left out where the model will leave them out.
    """

    def __init__(
        self,
        corpus: LabelledSentences,
        templates: Sequence[Template],
        *,
        reads_case: bool,
        previous_label: bool = False,
        word_classes: WordClasses | None = None,
    ) -> None:
        sentences, self.labels = corpus.sentences, corpus.labels
        self.sentences = sentences
        names, class_of = Column.of(first for first, _ in corpus.labels)
        if len(names) > MAX_CLASSES:  # too fine to list: fall back on the parts of speech
            names, class_of = Column.of(second or first for first, second in corpus.labels)
        classes = np.append(class_of, UNLABELLED)[corpus.gold]
        lexicon, entries, entry_of_word = learn_lexicon(sentences, classes, list(names))
        lexicon.word_classes = word_classes
        self.extractor = Extractor(templates, lexicon)
        self.reads_case = reads_case
        self.case_columns = np.flatnonzero(self.extractor.case_sensitive & reads_case)

        rows = np.empty((len(corpus.gold), len(templates) + previous_label), np.int32)
        self.index = KeyIndex(len(corpus.gold))
        first = 0
        for keys in self.extractor.training_keys(sentences, entries, entry_of_word):
            rows[first : first + len(keys), : len(templates)] = np.where(
                keys, self.index.add(keys), -1
            )
            first += len(keys)
        if len(self.case_columns):
            caseless = CaseReader(lexicon.case_votes)(sentences) % 2 == 1
            rows[np.ix_(caseless, self.case_columns)] = -1

        self.all_rows, self.held_out = rows, (entries, entry_of_word)

        labelled = corpus.gold != UNLABELLED
        is_first = np.append(True, ~labelled[:-1])
        is_first[sentences.offsets[:-1]] = True
        self.n_features = self.index.size
        if previous_label:
            previous = np.where(is_first, len(self.labels), np.roll(corpus.gold, 1))
            rows[:, -1] = self.n_features + previous
            self.n_features += len(self.labels) + 1
        offsets = np.append(np.flatnonzero(is_first[labelled]), labelled.sum())
        self.examples = Examples(
            rows if labelled.all() else rows[labelled], corpus.gold[labelled], offsets
        )

    def sample(self, n_words: int) -> Sentences:
        """About that many words, in sentences from all over the corpus."""
        whole = self.sentences
        chosen = np.arange(0, len(whole.offsets) - 1, len(whole.ids) // n_words + 1)
        owners, words = list_items(chosen, whole.offsets)
        offsets = np.searchsorted(owners, np.arange(len(chosen) + 1))
        others = {name: column.take(words) for name, column in whole.annotations.items()}
        return Sentences(whole.words, whole.ids[words], offsets, others)

    @cached_property
    def feature_counts(self) -> np.ndarray:
        """How many words have each feature."""
        counts = np.zeros(self.n_features + 1, np.int64)
        for column in self.examples.rows.T:
            counts += np.bincount(column + 1, minlength=len(counts))
        return counts[1:]


def count_cells(
    rows: np.ndarray, outputs: np.ndarray, n_outputs: int
) -> tuple[np.ndarray, np.ndarray]:
    """How often each feature meets each output: the sorted cells of `Weights`, and their counts.

    rows: (n_words, any), where no two columns share a feature. outputs: (n_words,).
    """
    tallies = [
        np.unique((column.astype(np.int64) * n_outputs + outputs)[column >= 0], return_counts=True)
        for column in rows.T
    ]
    cells, counts = map(np.concatenate, zip(*tallies))
    order = np.argsort(cells)
    return cells[order], counts[order]
