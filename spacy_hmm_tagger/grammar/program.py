"""Compiles rules into the arrays that `kernels.grammar` runs; its docstring describes them."""

from collections.abc import Iterable
from graphlib import TopologicalSorter
from itertools import chain
from typing import NamedTuple

import numpy as np

from .. import kernels
from .syntax import Anchor, Choice, Kind, Pattern, Repeat, Rule, Series, Stage, Test


class Program(NamedTuple):
    """A compiled grammar. `bits_by_test` gives the bits that stand for each distinct test."""

    steps: np.ndarray
    nodes: np.ndarray
    reach: np.ndarray
    before: np.ndarray
    bits_by_test: dict[Test, int]
    width: int


def bit_rows(bit_sets: Iterable[int], width: int) -> np.ndarray:
    """Sets of bits, as Python ints, to uint64 (n_sets, width)."""
    data = bytearray().join([bits.to_bytes(8 * width, "little") for bits in bit_sets])
    return np.frombuffer(data, "<u8").astype(np.uint64).reshape(-1, width)


def compile_stages(stages: list[Stage], labels: list[str]) -> Program:
    """Compile the stages. Rules are numbered through all of them, in order."""
    builder = _Builder()
    n_rules = 0
    for stage in stages:
        for rule in stage:
            builder.add_rule(rule, n_rules)
            n_rules += 1
        builder.steps.append([kernels.grammar.END_STAGE, labels.index(stage[0].label), 0, 0, 0, 0])
    return builder.finish()


class _Builder:
    """Thompson's construction, back to front: each pattern is built onto what follows it."""

    def __init__(self) -> None:
        self.steps: list[list[int]] = []
        self._names = kernels.grammar
        self._nodes: list[list[int]] = []
        self._bits_by_test: dict[Test, int] = {}
        self._n_bits = 0
        self._match_bit = 0
        self._allows_anchors = False

    def add_rule(self, rule: Rule, number: int) -> None:
        names = self._names
        # In NLTK a brace stands between a chunk and the sentence's edge, so no anchor holds.
        self._allows_anchors = rule.kind in (Kind.CHUNK, Kind.LEAD)
        if rule.kind is Kind.MERGE:
            self._add_step(names.MERGE_LEFT, number, [rule.left])
            self._add_step(names.MERGE_RIGHT, number, [rule.right])
        else:
            kind = getattr(names, rule.kind.name)
            self._add_step(kind, number, [rule.left, rule.middle, rule.right])

    def _add_step(self, kind: int, number: int, parts: list[Pattern]) -> None:
        names = self._names
        # Both match bits lie in one uint64.
        first = self._match_bit = self._n_bits + (self._n_bits % 64 == 63)
        self._n_bits = first + 2
        entry = self._add_node(names.MATCH, 0, first)
        if kind == names.MERGE_LEFT:
            entry = self._add_node(names.AT_END, entry, first)
        for mark, part in zip((None, names.CLOSE, names.OPEN), reversed(parts)):
            entry = self._add(part, entry if mark is None else self._add_node(mark, entry))
        self.steps.append([kind, number, entry, first, first // 64, (self._n_bits + 63) // 64])

    def _add_node(self, operator: int, then: int, other: int = 0) -> int:
        self._nodes.append([operator, then, other])
        return len(self._nodes) - 1

    def _add(self, pattern: Pattern, then: int) -> int:
        names = self._names
        if isinstance(pattern, Test):
            self._bits_by_test[pattern] = self._bits_by_test.get(pattern, 0) | 1 << self._n_bits
            self._n_bits += 1
            return self._add_node(names.TAKE, then, self._n_bits - 1)
        if isinstance(pattern, Series):
            for part in reversed(pattern.parts):
                then = self._add(part, then)
            return then
        if isinstance(pattern, Choice):
            entry = self._add(pattern.options[-1], then)
            for option in reversed(pattern.options[:-1]):
                entry = self._add_node(names.FORK, self._add(option, then), entry)
            return entry
        if isinstance(pattern, Repeat):
            return self._add_repeat(pattern, then)
        anchor = names.AT_END if pattern is Anchor.END else names.AT_START
        return self._add_node(anchor if self._allows_anchors else names.FAIL, then, self._match_bit)

    def _add_repeat(self, repeat: Repeat, then: int) -> int:
        order = -1 if repeat.lazy else 1
        entry, n_required = then, repeat.least
        if repeat.most is None:
            loop = self._add_node(self._names.FORK, then)
            body = self._add(repeat.body, loop)
            self._nodes[loop][1:] = [body, then][::order]
            entry, n_required = (body, n_required - 1) if n_required else (loop, 0)
        else:
            for _ in range(repeat.most - repeat.least):
                branches = [self._add(repeat.body, entry), then][::order]
                entry = self._add_node(self._names.FORK, *branches)
        for _ in range(n_required):
            entry = self._add(repeat.body, entry)
        return entry

    def finish(self) -> Program:
        width = max(1, (self._n_bits + 63) // 64)
        reach = bit_rows(chain.from_iterable(_reach(self._nodes)), width)
        nodes = np.array(self._nodes, np.int32).reshape(-1, 3)
        takes = nodes[nodes[:, 0] == self._names.TAKE]
        follows = np.zeros((64 * width, 64 * width), np.uint8)
        follows[takes[:, 2]] = _unpacked(reach[2 * takes[:, 1]])
        before = np.packbits(follows.T, axis=1, bitorder="little").copy().view("<u8")
        steps = np.array(self.steps, np.int32).reshape(-1, 6)
        return Program(steps, nodes, reach, before.astype(np.uint64), self._bits_by_test, width)


def _reach(nodes: list[list[int]]) -> list[tuple[int, int]]:
    """The bits that each node reaches without taking a word: elsewhere, and where `^` holds."""
    names = kernels.grammar
    leaves = (names.TAKE, names.MATCH, names.FAIL)
    leads_to = {
        i: () if operator in leaves else (then, other) if operator == names.FORK else (then,)
        for i, (operator, then, other) in enumerate(nodes)
    }
    reach = [(0, 0)] * len(nodes)
    # No cycle: every turn of a loop takes a word.
    for i in TopologicalSorter(leads_to).static_order():
        operator, then, other = nodes[i]
        elsewhere, at_start = reach[then]
        if operator in leaves:
            elsewhere = at_start = (operator != names.FAIL) << other
        elif operator == names.FORK:
            elsewhere, at_start = elsewhere | reach[other][0], at_start | reach[other][1]
        elif operator == names.AT_START:
            elsewhere = 0
        elif operator == names.AT_END:  # only the second match bit, which holds at the end alone
            elsewhere, at_start = (bool(bits >> other & 3) << other + 1 for bits in reach[then])
        reach[i] = elsewhere, at_start
    return reach


def _unpacked(rows: np.ndarray) -> np.ndarray:
    return np.unpackbits(rows.astype("<u8").view(np.uint8), axis=1, bitorder="little")
