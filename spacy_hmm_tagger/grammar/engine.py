"""A grammar that is ready to run on sentences."""

from functools import cached_property, reduce
from typing import Any

import numpy as np

from .. import kernels
from ..errors import check_choice, check_range
from ..text.cache import PerWord
from ..text.sentences import Sentences
from ..text.tagsets import UPOS
from .bits import ColumnTests, label_bits
from .parser import parse_grammar, parse_pattern
from .program import Program, compile_stages
from .syntax import (
    MAIN,
    MAX_LOOP,
    NOTHING,
    Condition,
    GrammarError,
    Kind,
    Rule,
    Series,
    Stage,
    tests_in,
)

# Spans that count as chunks before the first stage: the kernel's `given` and `label_bits`.
GivenSpans = tuple[np.ndarray, np.ndarray]


class Grammar:
    """Stages of rules. Making one checks it; it is compiled when it first runs.

    attr: "TAG" or "POS", what a bare `<...>` reads; by default, chosen from the tags it names.
    loop: how often the stages run.
    needs: the columns that `find` reads besides the words, from "tag", "pos" and "lemma".
    """

    def __init__(self, stages: list[Stage], attr: str | None = None, loop: int = 1) -> None:
        attr = attr.upper() if isinstance(attr, str) else attr
        check_choice("attr", attr, (None, "TAG", "POS"))
        check_range("loop", loop, 1, MAX_LOOP, whole=True)
        self.stages, self.loop, self.has_fixed_attr = stages, loop, attr is not None
        self.rules = [rule for stage in stages for rule in stage]
        self.labels = sorted({rule.label for rule in self.rules})
        patterns = [part for r in self.rules for part in (r.left, r.middle, r.right)]
        conditions = {c for test in tests_in(Series(tuple(patterns))) for c in test.conditions}
        spelt = {tag for c in conditions if c.attribute == MAIN for tag in c.regex.spellings}
        spelt -= {"", *self.labels}
        self.spelt_tags = spelt
        self.attr = attr or ("POS" if spelt and spelt <= UPOS else "TAG")
        read = {
            self.attr.lower() if c.attribute == MAIN else c.attribute
            for c in conditions
            if self._needs_attribute(c)
        }
        self.needs = [name for name in ("tag", "pos", "lemma") if name in read]

    @classmethod
    def parse(cls, text: str, attr: str | None = None, loop: int = 1) -> "Grammar":
        """Read a grammar. Raises `GrammarError`."""
        return cls(parse_grammar(text), attr, loop)

    @classmethod
    def of_pattern(cls, text: str, attr: str | None = None) -> "Grammar":
        """A grammar whose chunks, labelled MATCH, are the matches of `<V.*><TO><V.*>` or such."""
        pattern = parse_pattern(text)
        if not tests_in(pattern):
            raise GrammarError("the pattern is empty. Write one such as <JJ><NN>.", 1, 1, text)
        return cls([[Rule("MATCH", Kind.CHUNK, NOTHING, pattern, NOTHING, 1, text)]], attr)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.stages, self.attr if self.has_fixed_attr else None, self.loop)

    def _needs_attribute(self, condition: Condition) -> bool:
        return True

    @cached_property
    def _program(self) -> Program:
        return compile_stages(self.stages, self.labels)

    @cached_property
    def _compiled(self) -> tuple[tuple[Any, ...], GivenSpans, PerWord, list[PerWord]]:
        """The kernel's constant arguments, and caches of the tests that words and columns pass."""
        *tables, bits_by_test, width = self._program

        def cache(*attributes: str) -> PerWord:
            return PerWord(ColumnTests(bits_by_test, attributes, width))

        no_spans = np.empty((0, 3), np.int32), label_bits(bits_by_test, self.labels, width)
        main = self.attr.lower()
        columns = [cache(name, MAIN) if name == main else cache(name) for name in self.needs]
        return (*tables, self.loop), no_spans, cache("text", "lower"), columns

    def find(self, sentences: Sentences, given: GivenSpans | None = None) -> np.ndarray:
        """Chunk sentences that have an annotation for each of `needs`. Not for two threads at once.

        Returns int32 (n_chunks, 4): start and end, in words, and indices into `labels` and
        `rules`; by start, and outermost first.
        """
        constants, no_spans, word_cache, caches = self._compiled
        ids, columns = sentences.ids, [sentences.annotations[name] for name in self.needs]
        word_bits = word_cache(sentences.words)
        if len(caches) == 1:
            strings, tag_ids = columns[0]
            tag_bits = caches[0](strings)
        elif caches:
            rows = (cache(strings)[index] for cache, (strings, index) in zip(caches, columns))
            tag_ids, tag_bits = np.arange(len(ids), dtype=np.int32), reduce(np.bitwise_and, rows)
        else:
            tag_ids, tag_bits = ids, word_bits
        text = sentences.offsets, ids, word_bits, tag_ids, tag_bits
        capacity = len(ids)
        while True:
            chunks = np.empty((capacity, 4), np.int32)
            n_chunks = kernels.grammar.find_chunks(*constants + (given or no_spans) + text, chunks)
            if n_chunks >= 0:
                return chunks[:n_chunks]
            capacity *= 4
