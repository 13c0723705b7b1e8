"""What each component of a pipeline has learnt."""

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.language import Language

from ...errors import InputError, check_range
from ...grids import Figure, Grid, count
from ...models.backoff.model import BackoffModel
from ...models.classifiers.model import Evidence
from ...models.linear.model import LinearModel
from ...models.tagging import Label
from ...models.tree.model import TreeModel
from ...pipeline.classifier import TextClassifier
from ...pipeline.lemmatizer import Lemmatizer
from ...pipeline.regex_chunker import RegexChunker
from ...pipeline.span_finders import SpanFinder
from ...pipeline.tagger import Tagger
from .hmm import hmm_of, hmm_tables
from .informative import HeaviestFeatures
from .lemmas import change_table
from .reasons import step_name
from .suffixes import suffix_table


def explain_model(nlp: Language, n: int = 10, *, depth: int = 2) -> list[Grid]:
    """Tables of up to `n` rows on each component that can be explained.

    depth: the levels of a decision tree to show.
    """
    check_range("n", n, 1, whole=True)
    tables: list[Grid] = []
    tags: Sequence[Label] = ()
    for name, component in nlp.pipeline:
        if isinstance(component, Tagger):
            with component.lock:
                tags = component.learnt.labels
                tables += _tagger_tables(name, component.learnt, n, depth)
        elif isinstance(component, SpanFinder) and isinstance(component.learnt, LinearModel):
            with component.lock:
                tables += HeaviestFeatures(component.learnt, tags).tables(name, n)
        elif isinstance(component, Lemmatizer):
            tables.append(change_table(name, component.learnt, n))
        elif isinstance(component, RegexChunker):
            tables.append(Grid(f"{name}: grammar", note=component.grammar_text.strip("\n")))
        elif isinstance(component, TextClassifier):
            evidence = component.most_informative(n)
            tables.append(evidence_table(f"{name}: most informative features", evidence))
    if not tables:
        raise InputError(
            "This pipeline has no tagger, lemmatizer, chunker or classifier of spacy-hmm-tagger "
            "to look into. Give one that `train` wrote, or 'en'."
        )
    return tables


def _tagger_tables(name: str, model: Any, n: int, depth: int) -> Iterator[Grid]:
    n_tags = len({tag for tag, _ in model.labels if tag})
    yield Grid(name, note=f"It knows {n_tags:,} tags and {len(model.known_words()):,} words.")
    if isinstance(model, LinearModel):
        yield from HeaviestFeatures(model).tables(name, n)
        return
    if hmm := hmm_of(model):
        yield from hmm_tables(name, hmm, n)
    elif isinstance(model, TreeModel):
        lines = _shortened(model.pseudocode(depth).splitlines(), n)
        yield Grid(f"{name}: the tree to depth {depth}", note="\n".join(lines))
    elif isinstance(model, BackoffModel):
        contexts = model.fields()["contexts"]
        bounds = contexts["form_offsets"][contexts["step_offsets"]]
        sizes = zip(model.settings.chain or (), bounds[1:] - bounds[:-1])
        rows = [[step_name(step), count(size)] for step, size in sizes]
        note = "A step is asked only if those above it have no answer."
        yield Grid(f"{name}: the chain", ["Step", "Contexts"], rows, note)
    yield suffix_table(name, model, n)


def _shortened(lines: list[str], n: int) -> Iterator[str]:
    """Pseudocode with at most `n` branches to a test, which may have one for every word."""
    n_branches: dict[int, int] = {}
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if any(seen > n for level, seen in n_branches.items() if level < indent):
            continue
        if line.startswith("else:", indent):
            if (hidden := n_branches.pop(indent) - n) > 0:
                yield f"{' ' * indent}# ... and {hidden:,} more"
        elif line.startswith(("if ", "elif "), indent):
            n_branches[indent] = n_branches.get(indent, 0) + 1
        if n_branches.get(indent, 0) <= n:
            yield line


def evidence_table(title: str, evidence: Sequence[Evidence]) -> Grid:
    rows = [
        [feature, label, against, Figure(f"{ratio:.1f} : 1"), Figure(f"{weight:+.2f}")]
        for feature, label, against, ratio, weight in evidence
    ]
    return Grid(title, ["Feature", "For", "Against", "Likelihood ratio", "Weight"], rows)
