"""The Penn Treebank's trees, and the `word_TAG` of taggers that spell words as it does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..files import Source, error_at
from ..options import Options
from ..pieces import Record
from .word_columns import Bound, Word, cut_words

MAX_DEPTH = 500

_BRACKETS = dict(zip("-LRB- -RRB- -LSB- -RSB- -LCB- -RCB-".split(), "()[]{}"))
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
# The Stanford tagger keeps "3 1/2" together by a no-break space.
_UNDERSCORED = re.compile(r"(?:[^\s_]+\xa0)*\S+")
_ITEM = re.compile(r"[()]|[^\s()]+")
_BETWEEN_TREES = re.compile(r"\s*(\*x\*|#|%|;|<.*>\s*$)")
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=].*")
_NOUN_PHRASES = ("NP", "WHNP")
_AFTER_HEAD = frozenset("PP WHPP S SBAR SBARQ SQ SINV VP RRC PRN , : .".split())


def _unescape(word: str) -> str:
    return _ESCAPE.sub(lambda found: _BRACKETS.get(found[0], found[0][1]), word)


def cut_underscores(source: Source, options: Options) -> Iterator[Record]:
    def words() -> Iterator[Word | Bound]:
        for number, line in enumerate(source.lines(), 1):
            for token in _UNDERSCORED.findall(line):
                word, _, tag = token.rpartition("_")
                if not (word and tag):
                    message = f"{token[:60]!r} is not word_TAG. Give every word a tag."
                    raise error_at(source.name, number, message)
                yield number, [_unescape(word), tag]
            yield Bound.SENTENCE

    return cut_words(words(), ["word", "tag"], source.name)


@dataclass(slots=True)
class _Node:
    """A bracket. It spans words[start:stop] of its sentence.

    atoms: its label and, if it is a leaf, its word.
    children: the brackets in it that hold words.
    """

    line: int
    start: int
    stop: int = 0
    atoms: list[str] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)
    is_leaf: bool = True

    @property
    def category(self) -> str:
        return _FUNCTION_TAGS.sub("", self.atoms[0]).upper() if self.atoms else ""


def cut_trees(source: Source, options: Options) -> Iterator[Record]:
    return cut_words(_leaves(source), ["word", "tag", "chunks"], source.name)


def _leaves(source: Source) -> Iterator[Word | Bound]:
    stack: list[_Node] = []
    words: list[Word] = []
    for number, line in enumerate(source.lines(), 1):
        if not stack and _BETWEEN_TREES.match(line):
            continue
        for item in (found[0] for found in _ITEM.finditer(line)):
            if problem := _problem(item, stack):
                raise error_at(source.name, number, problem)
            if item == "(":
                if stack:
                    stack[-1].is_leaf = False
                stack.append(_Node(number, len(words)))
            elif item != ")":
                stack[-1].atoms.append(item)
            else:
                _close(stack, words)
                if not stack:
                    yield from words
                    yield Bound.SENTENCE
                    words = []
    if stack:
        raise error_at(source.name, stack[0].line, "this tree never ends. Add the missing ).")


def _problem(item: str, stack: list[_Node]) -> str | None:
    """Why an item cannot come next, if it cannot."""
    if not stack:
        return None if item == "(" else f"{item[:60]!r} is in no tree. Check the brackets."
    node = stack[-1]
    if item == "(" and len(stack) >= MAX_DEPTH:
        return (
            f"a tree may be {MAX_DEPTH} brackets deep. Is a ) missing since line {stack[0].line}?"
        )
    if item == "(" and not node.atoms and stack[1:] and (stack[-2].atoms or stack[-2].children):
        return f"a tree starts inside that of line {stack[0].line}. Add the missing )."
    if item == ")":
        fits = not node.is_leaf or len(node.atoms) != 1
    else:
        fits = len(node.atoms) < 2 and (item == "(" or node.is_leaf)
    return None if fits else "expected (TAG word). Write a bracket in a word as -LRB- or -RRB-."


def _close(stack: list[_Node], words: list[Word]) -> None:
    node = stack.pop()
    if len(node.atoms) == 2 and node.atoms[0].upper() != "-NONE-":
        words.append((node.line, [_unescape(node.atoms[1]), node.atoms[0], "O"]))
    node.stop = len(words)
    if node.children and node.category in _NOUN_PHRASES:
        for i in range(node.start, _base_phrase_end(node)):
            words[i][1][2] = "I-NP" if i > node.start else "B-NP"
    if stack and node.start < node.stop:
        stack[-1].children.append(node)


def _base_phrase_end(phrase: _Node) -> int:
    """Where the chunk at the start of a noun phrase ends; 0 if those within it are the chunks."""
    for child in phrase.children:
        is_possessor = child.children and child.children[-1].category == "POS"
        if child.children and child.category in _NOUN_PHRASES and not is_possessor:
            return 0
    return max((x.stop for x in phrase.children if x.category not in _AFTER_HEAD), default=0)
