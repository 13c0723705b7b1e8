"""A tokenizer learnt from a corpus, for languages whose words are not what spaces say."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..features.units import UnitReader, Units, are_caseless
from ..models.corrections import span_corrections
from ..models.linear.model import LinearModel
from ..models.spans import SpanLabels, label_spans
from ..models.tagging import LabelledSentences, TagModel, TagTrainer
from ..serialize import Saved
from ..text.glossary import Glossary
from ..text.strings import MAX_STRINGS, Column, Strings
from ..text.table import SPACES, Table
from ..text.unbroken import unbroken_spans
from ..text.whole_words import WholeWords
from .base import Learner
from .fast_tokenizer import text_batches

_LEAST_CASELESS = 0.01  # of the units that a model knows, if it is to split such letters
_NOT_SPACE = re.compile(r"\S+")


class LearntTokenizer(Learner[TagModel]):
    """Cuts text into units, and learns which of them form a word together.

    Until it is fitted it splits at whitespace, because spaCy tokenizes a corpus to read it.
    """

    trainer: TagTrainer
    learns_from = ("space",)
    makes_tables = True
    _whole: WholeWords | None = None

    def __init__(self, vocab: Vocab, trainer: TagTrainer) -> None:
        super().__init__("tokenizer", trainer)
        self.vocab, self._strings = vocab, Strings()
        self._keeps_whole = True  # URLs, e-mail addresses and emoji

    def _learn(self, table: Table) -> TagModel:
        has_spaces = any(" " in word and word.strip() for word in table.text.strings)
        return self.trainer.fit(self._labelled(table, has_spaces))

    def _adapt(self, model: TagModel, table: Table) -> TagModel:
        assert isinstance(model, LinearModel)
        marked = self._labelled(table, "gap" in model.extractor.annotations)
        return self.trainer.adapt(model, span_corrections(marked, model, self.name))

    def _labelled(self, table: Table, joins_spaces: bool) -> LabelledSentences:
        words = table.word_rows
        units = UnitReader(joins_spaces, max_types=inf)("\n".join(table.texts()))
        if not len(units.starts):
            raise InputError("The tokenizer has nothing to learn from. Give it Docs of gold words.")
        begins = np.isin(units.starts, table.char_bounds[0][words] + table.doc_of(words))
        types, known = np.zeros(len(begins), np.int64), np.ones(len(begins), bool)
        return label_spans(units.sentences, ["word"], types, begins, known)

    def _use(self, model: TagModel) -> None:
        assert isinstance(model, LinearModel)
        super()._use(model)
        self._spans = SpanLabels(model.labels)
        self._units = UnitReader("gap" in model.extractor.annotations, MAX_STRINGS)
        self._keeps_whole = True
        known = list(model.known_words())
        self._knows_caseless = are_caseless(known).sum() > _LEAST_CASELESS * len(known)

    def keep_whole(self, words: Glossary) -> None:
        """Make one token of each of these words too."""
        self._whole = WholeWords(words.after(self._whole.glossary if self._whole else None))

    def _fields(self) -> dict[str, Any]:
        listed = {"glossary": self._whole.glossary.fields()} if self._whole else {}
        return {**super()._fields(), "keeps_whole": self._keeps_whole, **listed}

    def _use_saved(self, saved: Saved) -> None:
        super()._use_saved(saved)
        # A file in format version 1 lacks the field, and keeps the tokens that it gave.
        self._keeps_whole = "keeps_whole" in saved and saved.value("keeps_whole", bool)
        glossary = Glossary.restore(saved, "glossary")
        self._whole = WholeWords(glossary) if glossary else None

    def _word_bounds(self, text: str) -> tuple[list[int], list[int]]:
        with self.lock:
            if self._model is None:
                runs = list(_NOT_SPACE.finditer(text))
                return [run.start() for run in runs], [run.end() for run in runs]
            units = self._units(text)
            labels = self._model.predict(units.sentences)
            first, stop, _ = self._spans.spans(units.sentences, labels).T
        if self._keeps_whole:
            first, stop = self._kept_whole(text, units, first)
        return units.starts[first].tolist(), units.ends[stop - 1].tolist()

    def _kept_whole(self, text: str, units: Units, first: np.ndarray) -> tuple[np.ndarray, ...]:
        """The words' first units and stops, once what the model has no notion of is in one word."""
        begins = np.zeros(len(units.starts) + 1, bool)
        begins[first] = begins[-1] = True
        if not self._knows_caseless:  # such as an Arabic name in an Italian text
            is_foreign = units.types.derived(are_caseless)
            touches = units.starts[1:] == units.ends[:-1]
            begins[1:-1] &= ~(touches & is_foreign[1:] & is_foreign[:-1])
        if whole := list(unbroken_spans(text)):
            for start, end in units.starts.searchsorted(whole).tolist():
                begins[start:end] = False
                begins[start] = begins[end] = True
        (bounds,) = begins.nonzero()
        return bounds[:-1], bounds[1:]

    def _tokens(self, texts: Sequence[str]) -> tuple[list[str], list[bool], list[int]]:
        """The tokens of all texts, whether a space follows each, and where each text's start."""
        joined = "\n".join(texts)  # no word spans a line break, and one call is quicker than many
        starts, ends = self._word_bounds(joined)
        if self._whole:
            starts, ends = self._whole.mend(joined, starts, ends)
        words: list[str] = []
        spaces: list[bool] = []
        doc_offsets, first, done = [0], 0, 0
        for text in texts:
            text_end = done + len(text)
            stop = bisect_left(starts, text_end, first)
            for start, end in zip(starts[first:stop], ends[first:stop]):
                if done < start:  # as in spaCy, whitespace beyond one space is a token
                    words.append(joined[done:start])
                    spaces.append(False)
                has_space = joined[end : end + 1] == " "
                words.append(joined[start:end])
                spaces.append(has_space)
                done = end + has_space
            if done < text_end:
                words.append(joined[done:text_end])
                spaces.append(False)
            doc_offsets.append(len(words))
            first, done = stop, text_end + 1
        return words, spaces, doc_offsets

    def __call__(self, text: str) -> Doc:
        return Doc(self.vocab, *self._tokens([text])[:2])

    def split(self, texts: Sequence[str]) -> Table:
        """A table of many texts, with no Doc made and nothing added to the Vocab."""
        words, spaces, doc_offsets = self._tokens(texts)
        with self.lock:
            if len(self._strings) > MAX_STRINGS:
                self._strings = Strings()
            text = Column.of(words, self._strings)
        columns = {"space": Column(SPACES, np.array(spaces, np.int32))}
        return Table(text, np.array(doc_offsets, np.int64), columns)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in text_batches(texts, batch_size):
            words, spaces, doc_offsets = self._tokens(batch)
            for start, stop in pairwise(doc_offsets):
                yield Doc(self.vocab, words[start:stop], spaces[start:stop])
