"""The decision tree's settings, and the model that they make."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ... import kernels
from ...errors import InputError, check_range
from ...features.casing import CaseReader
from ...features.extractor import Extractor
from ...grids import Grid
from ...serialize import Saved
from ...text.sentences import Sentences
from ..lattice import Candidates
from ..linear.trainer import TemplateTrainer
from ..linear.training_set import TrainingSet
from ..ranked import RankedModel, Rankings
from ..tagging import (
    UNLABELLED,
    Choice,
    Detail,
    Label,
    LabelledSentences,
    Pins,
    Reasons,
    label_fields,
    restore_labels,
)
from .growing import grow
from .wording import shortened, template_values

MAX_DEPTH = 200
DEFAULT_FEATURES = [
    *"lower commonest classes shape pattern ending100 suffix1 suffix2 suffix3".split(),
    *"commonest[-2] commonest[-1] commonest[+1] commonest[+2]".split(),
    *"lower[-1] lower[+1] case[-1] case[+1] case".split(),
    "case usual_case",
]
_SLICE_WORDS = 20_000


@dataclass
class Nodes:
    """See `kernels.lookup.descend_tree`. `values` spells each node's answer."""

    questions: np.ndarray
    child_offsets: np.ndarray
    answers: np.ndarray
    values: list[str]
    rankings: Rankings

    def fields(self) -> dict[str, Any]:
        return {**vars(self), "rankings": self.rankings.fields()}

    @classmethod
    def restore(cls, saved: Saved, n_templates: int, n_labels: int) -> "Nodes":
        questions = saved.array("questions", np.int32, None, within=(-1, n_templates))
        n_nodes = len(questions)
        offsets = saved.array("child_offsets", np.int64, n_nodes + 1, within=(1, n_nodes + 1))
        saved.require(
            (offsets[:-1] > np.arange(n_nodes)).all()
            and np.array_equal(np.sign(np.diff(offsets)), questions >= 0),
            "its nodes do not form a tree",
        )
        return cls(
            questions,
            offsets,
            saved.array("answers", np.uint64, n_nodes),
            saved.strings("values", n_nodes),
            Rankings.restore(saved.part("rankings"), n_nodes, n_labels),
        )


@dataclass(frozen=True, kw_only=True)
class DecisionTree(TemplateTrainer):
    """A tree on the shared features; docs/textbook.md describes the settings."""

    default_features: ClassVar[list[str]] = DEFAULT_FEATURES
    guides_fine_tags: ClassVar[bool] = False

    max_depth: int = 12
    branch_cost: float = 0.27

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("max_depth", self.max_depth, 1, MAX_DEPTH, whole=True)
        check_range("branch_cost", self.branch_cost, 0, 1000)

    def fit(self, corpus: LabelledSentences) -> "TreeModel":
        templates = self.templates()
        data = TrainingSet(corpus, templates, reads_case=True)
        rows, gold, _ = data.examples
        # Number the features in the order of their keys, so that siblings come sorted.
        keys, ranks = np.unique(data.index.keys, return_inverse=True)
        rows = np.append(ranks, -1).astype(np.int32)[rows]
        # A large corpus offers more chance patterns; a tiny one is to be learnt by heart.
        cost = self.branch_cost * len(gold) ** 0.25
        grown = grow(rows, gold, len(corpus.labels), self.max_depth, cost)

        values = np.full(len(grown.features), "", object)
        asked = np.append(-1, np.repeat(grown.questions, np.diff(grown.child_offsets)))
        places = np.flatnonzero(corpus.gold != UNLABELLED)[grown.examples]
        for i, template in enumerate(templates):
            if (here := (asked == i) & (grown.features >= 0)).any():
                values[here] = template_values(template, places[here], corpus.sentences, data)
        answers = np.append(keys, np.uint64(0))[grown.features]
        nodes = Nodes(grown.questions, grown.child_offsets, answers, list(values), grown.rankings)
        return TreeModel(corpus.labels, data.extractor, nodes)

    def restore_own(self, saved: Saved) -> "TreeModel":
        labels, extractor = restore_labels(saved), Extractor.restore(saved.part("extractor"))
        nodes = Nodes.restore(saved.part("nodes"), len(extractor.templates), len(labels))
        return TreeModel(labels, extractor, nodes)


class TreeModel(RankedModel):
    """Gives a word the labels of the training words that reached the same leaf."""

    def __init__(self, labels: list[Label], extractor: Extractor, nodes: Nodes) -> None:
        self.labels, self.extractor, self._nodes = labels, extractor, nodes
        self._case_reader = CaseReader(extractor.lexicon.case_votes)

    def known_words(self) -> set[str]:
        return set(self.extractor.lexicon.words)

    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        extractor, nodes, n_words = self.extractor, self._nodes, len(sentences.ids)
        values, leaves = extractor.values(sentences), np.empty(n_words, np.int32)
        caseless = self._case_reader(sentences) % 2 == 1 if len(extractor.case_columns) else None
        for first in range(0, n_words, _SLICE_WORDS):
            last = min(first + _SLICE_WORDS, n_words)
            keys = extractor.keys_at(values, sentences.offsets, first, last)
            if caseless is not None:
                keys[caseless[first:last, None] & extractor.case_sensitive] = 0
            leaves[first:last] = kernels.lookup.descend_tree(
                keys, nodes.questions, nodes.child_offsets, nodes.answers
            )
        return self.pinned(nodes.rankings.candidates(leaves), pins)

    def classify(self, word: str) -> str:
        """The tag of one word on its own."""
        if not isinstance(word, str) or not word.strip():
            raise InputError(f"`classify` takes one word, as a string, not {word!r:.60}.")
        # A model of its own, so that the component's caches stay as they are.
        extractor = Extractor(self.extractor.templates, self.extractor.lexicon)
        model = TreeModel(self.labels, extractor, self._nodes)
        return self.labels[model.predict(Sentences.of([[word.strip()]]))[0]][0]

    def pseudocode(self, depth: int = 2) -> str:
        """The tree as nested conditions. Below `depth`, a node shows its commonest tag."""
        check_range("depth", depth, 0, MAX_DEPTH, whole=True)
        return "".join(f"{line}\n" for line in self._lines(0, depth))

    def _lines(self, node: int, depth: int) -> Iterator[str]:
        nodes = self._nodes
        if depth == 0 or nodes.questions[node] < 0:
            yield f"return {self.labels[nodes.rankings.labels[nodes.rankings.offsets[node]]][0]!r}"
            return
        template = self.extractor.templates[nodes.questions[node]]
        others, *children = range(*nodes.child_offsets[node : node + 2])
        children.sort(key=nodes.values.__getitem__)
        heads = [
            f"{'elif' if i else 'if'} {template} == {nodes.values[child]!r}:"
            for i, child in enumerate(children)
        ]
        for head, child in zip([*heads, "else:"], [*children, others]):
            body = list(self._lines(child, depth - 1))
            if len(body) == 1:
                yield f"{head} {body[0]}"
            else:
                yield head
                yield from (f"    {line}" for line in body)

    def explain(self, detail: Detail) -> Iterator[Grid]:
        lines = shortened(self.pseudocode(detail.depth).splitlines(), detail.n_rows)
        yield Grid(f"the tree to depth {detail.depth}", note="\n".join(lines))
        yield from super().explain(detail)

    def reasons(self, choice: Choice) -> Reasons:
        leaves = self.candidates(choice.sentences, None).lists.tolist()
        lines = [", ".join(self._tests_above(leaf)) or "the commonest tag" for leaf in leaves]
        return Reasons(lines, "The tests on the way to the word's leaf.")

    def _tests_above(self, node: int) -> Iterator[str]:
        if node:
            nodes = self._nodes
            parent = int(np.searchsorted(nodes.child_offsets, node, "right")) - 1
            yield from self._tests_above(parent)
            template = self.extractor.templates[nodes.questions[parent]]
            is_else = node == nodes.child_offsets[parent]
            yield f"any other {template}" if is_else else f"{template}={nodes.values[node]}"

    def own_fields(self) -> dict[str, Any]:
        return {
            **label_fields(self.labels),
            "extractor": self.extractor.fields(),
            "nodes": self._nodes.fields(),
        }
