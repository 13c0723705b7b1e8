"""Clears a corpus of corrections of what would teach a pipeline the wrong thing."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from operator import eq

import numpy as np
from spacy.language import Language

from ...analysis.scores.matching import Alignment
from ...models.corrections import odd_labels
from ...pipeline.base import keeping_existing
from ...pipeline.tagger import Tagger
from ...text.combinations import combinations
from ...text.layers import covered, word_layers
from ...text.multiword import LATER
from ...text.strings import Column
from ...text.table import Annotation, Table
from ...text.tagsets import UPOS
from ..running import Runner
from .components import Note

NOTHING_TO_CORRECT = "It finds nothing that it can correct."

_TAGS = ("tag", "pos")
_SCHEMES = {"tag": "tag set", "morph": "scheme of features"}
# A user's new labels are for the terms of a field. Another scheme also renames these words.
_FUNCTION_WORDS = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"}
_MOST_FOREIGN, _SEVERAL_LABELS = 0.1, 3
_REPLACED = 0.8  # of the uses of a label; the corpus has another name for it
# Where fewer of the corrected words have a tag and a UPOS that clash, those are new labels.
_LEAST_CLASHES = 0.1
_FEW_WORDS = 10
_SHOWN = 3


def lesson_for(nlp: Language, corpus: Table, note: Note) -> tuple[Table, dict[str, str]]:
    """What a pipeline should learn of a corpus; and, by layer, why it should not learn others."""
    given = _predicted(nlp, corpus)
    table = _with_upos_in_place(corpus, _labels(nlp, "tag"))
    reasons = {name: _other_scheme(table, given, name, _labels(nlp, name)) for name in _SCHEMES}
    if reasons["tag"]:
        table = _blanked(table, {"tag": np.ones(len(table), bool)})
    if taggers := [component for _, component in nlp.pipeline if isinstance(component, Tagger)]:
        table = _without_leftovers(table, given, taggers[-1], note)
    else:  # ours may read the tags of another package's tagger
        tags = keeping_existing(table, {name: given.column(name) for name in _TAGS})
        table = table.annotated(Annotation(tags))
    reasons = {
        name: f"{reason} `train` makes a model that follows the corpus."
        for name, reason in reasons.items()
        if reason
    }
    # Spans that nobody touched were found under the old tags, and would teach their errors.
    return table, reasons | dict.fromkeys(_unchanged_spans(table, given), NOTHING_TO_CORRECT)


def _predicted(nlp: Language, corpus: Table) -> Table:
    """What a pipeline gives for a corpus's tokens; nothing, if it does not keep to those."""
    merging = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).retokenizes]
    with nlp.select_pipes(disable=merging):
        given = Runner(nlp).annotate(corpus.unannotated())
    return given if len(given) == len(corpus) else corpus.unannotated()


def _unchanged_spans(table: Table, given: Table) -> Iterator[str]:
    """The keys of the layers of spans in which a corpus has just what the pipeline gives."""
    alignment = Alignment(table, given)
    for layer in word_layers(table):
        if layer.kind in ("spans", "entities") and covered(given, layer).any():
            outcomes = alignment.outcomes(layer)
            if outcomes and outcomes.scores(None)[layer.headline[0]] == 1:
                yield layer.key


def _labels(nlp: Language, column: str) -> set[str]:
    """The values that a pipeline can give in a column."""
    return {
        label
        for name, labels in nlp.pipe_labels.items()
        if f"token.{column}" in nlp.get_pipe_meta(name).assigns
        for label in labels
    }


def _with_upos_in_place(table: Table, own_tags: set[str]) -> Table:
    """Formats with one column of tags may have UPOS there, which is not for `tag_` to learn."""
    strings, ids = table.column("tag")
    tags = set(table.of_words("tag").values()) - {""}
    if not tags or not tags <= UPOS or 2 * len(own_tags & UPOS) >= len(own_tags):
        return table
    if tags <= own_tags:  # SYM is a Penn tag too
        return table
    upos = Column(strings, ids * np.array([tag in UPOS for tag in strings])[ids])
    untagged = _blanked(table, {"tag": np.ones(len(table), bool)})
    return untagged.annotated(Annotation(keeping_existing(table, {"pos": upos})))


def _other_scheme(table: Table, given: Table, column: str, own: set[str]) -> str:
    """A message if the corpus has other labels in place of the pipeline's own; else empty."""
    parts = given.of_words("pos").values()
    chosen = [pos in _FUNCTION_WORDS or not pos for pos in parts]
    gold, said = (list(compress(t.of_words(column).values(), chosen)) for t in (table, given))
    foreign = Counter(label for label in gold if label and label not in own)
    # A model that is merely small lacks labels too, but most of those that it gives are right.
    n_given = Counter(compress(said, gold))
    n_foreign = Counter(ours for ours, theirs in zip(said, gold) if theirs in foreign)
    replaced = Counter({ours: n for ours, n in n_foreign.items() if n > _REPLACED * n_given[ours]})
    is_common = replaced.total() > _MOST_FOREIGN * len(gold)
    if not (own and is_common and len(foreign) >= _SEVERAL_LABELS):
        return ""
    theirs, ours = ("; ".join(x for x, _ in c.most_common(_SHOWN)) for c in (foreign, replaced))
    return f"The corpus has another {_SCHEMES[column]} ({theirs}) than the model ({ours})."


def _without_leftovers(table: Table, given: Table, tagger: Tagger, note: Note) -> Table:
    """Drop what the pipeline itself said of a word under a tag that has since been corrected.

    Whoever changes VERB to NOUN in the output of `tag` may leave VBZ, its lemma and its features.
    """
    is_same = {
        name: np.fromiter(map(eq, table.column(name).values(), given.column(name).values()), bool)
        for name in (*_TAGS, "lemma", "morph")
    }
    is_changed = {name: ~is_same[name] & (table.column(name).ids != 0) for name in _TAGS}
    pairs, pair_of_row = combinations(*map(table.column, _TAGS))
    labels = set(tagger.tags_given)
    tags, parts = map(set, zip(*labels))
    clashes = [tag in tags and pos in parts and (tag, pos) not in labels for tag, pos in pairs]
    is_clash, is_corrected = np.array(clashes)[pair_of_row], is_changed["tag"] | is_changed["pos"]
    is_clash &= is_corrected
    if is_clash.sum() < _LEAST_CLASHES * is_corrected.sum():
        is_clash[:] = False
    # A treebank means its odd pairs. It mostly differs from the model in both columns at once.
    in_both = is_changed["tag"] & is_changed["pos"]
    if in_both.sum() <= max(_FEW_WORDS, is_corrected.sum() / 2):
        odd = odd_labels(tagger.tags_given)
        is_clash |= np.array([pair in odd for pair in pairs])[pair_of_row] & is_corrected
    leftovers = {
        name: same & is_corrected & (is_clash if name in _TAGS else True)
        for name, same in is_same.items()
    }
    if n_words := np.count_nonzero(leftovers["tag"] | leftovers["pos"]):
        note(
            f"Words whose tag and UPOS do not go together: {n_words:,}. "
            "Of the two, the one that differs from the model's counts as the correction."
        )
    return _blanked(table, leftovers)


def _blanked(table: Table, rows_by_column: dict[str, np.ndarray]) -> Table:
    """The table without some rows' values, those of a multiword token's later words included."""
    columns = {
        name: Column(table.columns[name].strings, table.columns[name].ids * ~rows)
        for first, rows in rows_by_column.items()
        for name in (first, LATER[first])
        if name in table.columns
    }
    return table.annotated(Annotation(columns))
