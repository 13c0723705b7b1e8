"""Clears a corpus of corrections of what would teach a pipeline the wrong thing."""

from collections import Counter
from operator import eq

import numpy as np
from spacy.language import Language

from ...pipeline.base import keeping_existing
from ...pipeline.tagger import Tagger
from ...text.combinations import combinations
from ...text.multiword import LATER
from ...text.strings import Column
from ...text.table import Annotation, Table
from ...text.tagsets import UPOS, builtin_tag_map
from ..running import Runner
from .components import Note

# New tags are another tag set, and no additions to the model's, if they are on this share of the
# tagged words and either are a well-known set's, or are several and on this share of all words.
_MOST_FOREIGN, _SEVERAL_TAGS = 0.15, 3
_SHOWN = 5
_TAGS = ("tag", "pos")


def lesson_for(nlp: Language, corpus: Table, note: Note) -> tuple[Table, str]:
    """What a pipeline should learn of a corpus, and why its tags were left out, if they were."""
    table, foreign_tags = _in_own_tag_set(nlp, corpus)
    taggers = [component for _, component in nlp.pipeline if isinstance(component, Tagger)]
    if not taggers:  # ours may read the tags of another package's tagger
        given = _predicted(nlp, table)
        columns = keeping_existing(table, {name: given.column(name) for name in _TAGS})
        return table.annotated(Annotation(columns)), foreign_tags
    if any(map(table.has, _TAGS)):
        table = _without_leftovers(table, _predicted(nlp, table), taggers[-1], note)
    return table, foreign_tags


def _predicted(nlp: Language, table: Table) -> Table:
    return Runner(nlp).annotate(table.unannotated())


def _in_own_tag_set(nlp: Language, table: Table) -> tuple[Table, str]:
    own = {
        tag
        for name, labels in nlp.pipe_labels.items()
        if "token.tag" in nlp.get_pipe_meta(name).assigns
        for tag in labels
    }
    tags = Counter(filter(None, table.of_words("tag").values()))
    foreign = Counter({tag: count for tag, count in tags.items() if tag not in own})
    if not own or foreign.total() <= _MOST_FOREIGN * tags.total():
        return table, ""
    is_thorough = foreign.total() > _MOST_FOREIGN * len(table.word_rows)
    if not (builtin_tag_map(foreign) or (is_thorough and len(foreign) >= _SEVERAL_TAGS)):
        return table, ""
    untagged = _blanked(table, {"tag": np.ones(len(table), bool)})
    if tags.keys() <= UPOS:
        pos = keeping_existing(table, {"pos": _upos_only(table.column("tag"))})
        return untagged.annotated(Annotation(pos)), ""
    commonest = ", ".join(tag for tag, _ in foreign.most_common(_SHOWN))
    return untagged, (
        f"The corpus has another tag set: {foreign.total() / tags.total():.0%} of its tags are "
        f"unknown to the model ({commonest}). `train` makes a model that gives those."
    )


def _upos_only(tags: Column) -> Column:
    return Column(tags.strings, tags.ids * np.isin(list(tags.strings), list(UPOS))[tags.ids])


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
