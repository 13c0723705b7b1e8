"""The one feature extractor: templates over sentences, as 64-bit keys or as names."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .. import kernels
from ..errors import InputError
from ..serialize import Saved
from ..text.cache import PerWord
from ..text.sentences import Sentences
from .attributes import (
    ANNOTATIONS,
    CASE_SENSITIVE,
    LISTED_ATTRIBUTES,
    UserFeature,
    WordForms,
    affix_length,
    is_built_in,
    word_values,
)
from .lexicon import LEXICON_ATTRIBUTES, Entry, Lexicon
from .spelling import Spelling
from .templates import MAX_PARTS, Template, parse_templates

_SLICE_WORDS = 50_000


def string_keys(values: list[str]) -> np.ndarray:
    """The key of each string, uint64; 0 for an empty one."""
    spelling = Spelling(values)
    return spelling.keys([0])[:, 0] * (spelling.offsets[1:] > spelling.offsets[:-1])


def user_features(templates: Sequence[Template]) -> dict[str, UserFeature]:
    """The registered functions that the templates name. Raises for a name that is unknown."""
    names = dict.fromkeys(name for template in templates for name, _ in template.parts)
    return {name: UserFeature(name) for name in names if not is_built_in(name)}


class Extractor:
    """Gives each word a key from each template, or 0 where it has no such feature.

    A table of *values* has a row for each word and a column for each attribute: first
    `word_attributes`, which depend on the word alone, then `context_attributes`.
    """

    def __init__(self, templates: Sequence[Template], lexicon: Lexicon) -> None:
        self.templates, self.lexicon = list(templates), lexicon
        self._user = user_features(templates)
        names = dict.fromkeys(name for template in templates for name, _ in template.parts)
        self.context_attributes = [name for name in names if self.needs_context(name)]
        self.word_attributes = [name for name in names if not self.needs_context(name)]
        self.annotations = [name for name in names if name in ANNOTATIONS]
        self.case_sensitive = np.array(
            [any(name in CASE_SENSITIVE for name, _ in t.parts) for t in templates], bool
        )
        self.case_columns = np.flatnonzero(self.case_sensitive)
        self.salts = string_keys([str(template) for template in templates])
        # (template, part) -> column, offset; column -1 after the last part
        self.parts = np.full((len(templates), MAX_PARTS + 1, 2), -1, np.int64)
        columns = self.word_attributes + self.context_attributes
        for t, template in enumerate(templates):
            for p, (name, offset) in enumerate(template.parts):
                self.parts[t, p] = columns.index(name), offset
        self._affix_lengths = np.array(list(map(affix_length, self.word_attributes)), np.int64)
        self._of_words = PerWord(self.word_keys)
        self._of_annotations = {name: PerWord(string_keys) for name in self.annotations}

    def needs_context(self, name: str) -> bool:
        return name in ANNOTATIONS or (name in self._user and self._user[name].in_context)

    def _word_strings(self, name: str, forms: WordForms) -> list[str]:
        if name in self._user:
            return list(map(self._user[name], forms.words))
        return word_values(name, forms)

    def word_keys(self, words: list[str]) -> np.ndarray:
        """The values of `word_attributes`, uint64 (len(words), n_word_attributes)."""
        forms = WordForms(words, self.lexicon)
        keys = np.empty((len(words), len(self.word_attributes)), np.uint64)
        is_affix = self._affix_lengths != 0
        if is_affix.any():  # hashed in place, without cutting them out
            keys[:, is_affix] = Spelling(forms.folded).keys(self._affix_lengths[is_affix])
        spelt: list[str] = []
        is_spelt = ~is_affix
        for i, name in enumerate(self.word_attributes):
            if name in LISTED_ATTRIBUTES:  # hashed once for each value
                keys[:, i], is_spelt[i] = forms.listed(name).derived(string_keys), False
            elif is_spelt[i]:
                spelt += self._word_strings(name, forms)
        keys[:, is_spelt] = string_keys(spelt).reshape(is_spelt.sum(), len(words)).T
        return keys

    def _context_strings(self, name: str, sentences: Sentences) -> list[str]:
        if name in ANNOTATIONS:
            strings, ids = sentences.annotations[name]
            return [strings[i] for i in ids.tolist()]
        words = [sentences.words[i] for i in sentences.ids.tolist()]
        each = (words[start:stop] for start, stop in pairwise(sentences.offsets.tolist()))
        return [self._user[name](sentence, i) for sentence in each for i in range(len(sentence))]

    def values(self, sentences: Sentences) -> np.ndarray:
        """The table of values, uint64 (n_words, n_attributes)."""
        values = self._of_words(sentences.words).take(sentences.ids, axis=0)
        if not self.context_attributes:
            return values
        columns = [values]
        for name in self.context_attributes:
            if name in ANNOTATIONS:
                if name not in sentences.annotations:
                    raise InputError(f"This component has no `{name}` to build features from.")
                strings, ids = sentences.annotations[name]
                columns.append(self._of_annotations[name](strings)[ids, None])
            else:
                columns.append(string_keys(self._context_strings(name, sentences))[:, None])
        return np.concatenate(columns, axis=1)

    def keys(self, sentences: Sentences) -> np.ndarray:
        """Each word's features, uint64 (n_words, n_templates)."""
        return self.keys_at(self.values(sentences), sentences.offsets, 0, len(sentences.ids))

    def keys_at(self, values: np.ndarray, offsets: np.ndarray, first: int, last: int) -> np.ndarray:
        """The features of the words first:last, from a table of values."""
        return self.keys_of(values, offsets, np.arange(first, last))

    def keys_of(self, values: np.ndarray, offsets: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The features of the words at rising `places`, from a table of values."""
        return kernels.linear.template_keys(values, offsets, places, self.parts, self.salts)

    def training_keys(
        self, sentences: Sentences, entries: list[Entry], entry_of_word: np.ndarray
    ) -> Iterator[np.ndarray]:
        """As `keys`, a slice of the corpus at a time, with `learn_lexicon`'s training entries."""
        entry_keys = {
            self.word_attributes.index(name): string_keys([entry[i] for entry in entries])
            for i, name in enumerate(LEXICON_ATTRIBUTES)
            if name in self.word_attributes
        }
        for words, part in sentences.slices(_SLICE_WORDS):
            values = self.values(part)
            for column, keys in entry_keys.items():
                values[:, column] = keys[entry_of_word[words]]
            yield self.keys_at(values, part.offsets, 0, len(values))

    def names(self, sentences: Sentences) -> list[list[str]]:
        """The features of `keys` for people to read, as "lower[-1]=the"; empty where absent."""
        words = [sentences.words[i] for i in sentences.ids.tolist()]
        forms = WordForms(words, self.lexicon)
        columns = {name: self._word_strings(name, forms) for name in self.word_attributes}
        columns |= {
            name: self._context_strings(name, sentences) for name in self.context_attributes
        }
        names = []
        for start, stop in pairwise(sentences.offsets.tolist()):
            for i in range(start, stop):
                row = []
                for template in self.templates:
                    values = [
                        columns[name][i + offset] if start <= i + offset < stop else "(none)"
                        for name, offset in template.parts
                    ]
                    row.append(f"{template}={' '.join(values)}" if all(values) else "")
                names.append(row)
        return names

    def fields(self) -> dict[str, Any]:
        return {"templates": list(map(str, self.templates)), "lexicon": self.lexicon.fields()}

    @classmethod
    def restore(cls, saved: Saved) -> "Extractor":
        templates = parse_templates(saved.strings("templates"))
        return cls(templates, Lexicon.restore(saved.part("lexicon")))
