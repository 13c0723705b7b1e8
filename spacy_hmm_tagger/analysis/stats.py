"""Frequencies of a corpus's tags, words and suffixes, and words that are used alike."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError, check_choice
from ..grids import Figure, Grid, count, counted, percent
from ..text.case import fold_case
from ..text.strings import Column, Strings
from ..text.table import Cats, Table
from .columns import caseless_words, word_column

Counts = dict[str, int]
"""Commonest first."""

_SUFFIX_LENGTHS = (1, 2, 3)
_EXAMPLES = 5
_CATEGORY_TAGS = 8
_UNTAGGED = "_"
_SHOWN_ROWS = 20
_REPR_CHARACTERS = 500


class Tally(dict[str, Any]):
    """A result of `Stats`, with the `grids` that show it."""

    def __init__(self, items: Mapping[str, Any], grids: Iterable[Grid] = ()) -> None:
        super().__init__(items)
        self.grids = list(grids)

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        whole = str(self)
        if len(whole) <= _REPR_CHARACTERS:
            return whole
        return f"{whole[:_REPR_CHARACTERS].rpartition(', ')[0]}, ... ({len(self):,} keys)}}"

    def _repr_html_(self) -> str | None:
        from .report.html import grids_cell  # which loads spaCy

        return grids_cell(self.grids) if self.grids else None


class Stats:
    """Counts over a corpus. Words are counted in lower case.

    attr: "TAG" or "POS", the column that counts as the tags.
    """

    def __init__(self, corpus: Table, attr: str = "TAG") -> None:
        check_choice("attr", attr.upper(), ("TAG", "POS"))
        self.corpus = corpus
        tags = word_column(corpus, attr.lower())
        self._tags, self._tag_ids = tags.renumbered(Strings(), lambda tag: tag or _UNTAGGED)
        self._words, self._word_ids = caseless_words(corpus)

    def __repr__(self) -> str:
        return f"<Stats of {len(self._word_ids):,} words with {len(self.tags()):,} tags>"

    def _repr_html_(self) -> str | None:
        return self.overview(_SHOWN_ROWS)._repr_html_()

    @cached_property
    def _categories(self) -> Column:
        """The category of each word's document."""
        names, ids = Column.of(map(_category, self.corpus.cats))
        n_words = np.diff(self.corpus.word_rows.searchsorted(self.corpus.doc_offsets))
        return Column(names, ids.repeat(n_words))

    def _is_word(self, word: str) -> np.ndarray:
        folded = list(map(fold_case, self._words))
        if fold_case(word) not in folded:
            raise InputError(f"The corpus does not have the word {word!r}. Try another.")
        return self._word_ids == folded.index(fold_case(word))

    def _is_tag(self, tag: str) -> np.ndarray:
        for spelling in (tag, tag.upper()):
            if spelling in self._tags:
                return self._tag_ids == self._tags.index(spelling)
        raise InputError(
            f"The corpus has no tag {tag!r}. Its commonest are {', '.join([*self.tags()][:20])}."
        )

    def size(self) -> Counts:
        n_sentences = len(self.corpus.sentences.offsets) - 1
        distinct = {"distinct_words": len(self._words), "distinct_tags": len(self.tags())}
        return {"words": len(self._word_ids), "sentences": n_sentences, **distinct}

    def tags(self, word: str | None = None) -> Tally:
        """The tags of the corpus, or of one word."""
        ids = self._tag_ids if word is None else self._tag_ids[self._is_word(word)]
        found, title = _commonest(self._tags, np.bincount(ids)), _of("Tags", word and f"'{word}'")
        return Tally(found, [_share_grid(title, "Tag", found, len(ids), _SHOWN_ROWS)])

    def tags_by_category(self, word: str | None = None) -> Tally:
        """As `tags`, for each category, such as Brown's genres; empty if the corpus has none."""
        names, ids = self._categories
        chosen = slice(None) if word is None else self._is_word(word)
        n_tags = len(self._tags)
        cells = ids[chosen].astype(np.int64) * n_tags + self._tag_ids[chosen]
        counts = np.bincount(cells, minlength=len(names) * n_tags).reshape(-1, n_tags)
        rows = {name: row for name, row in zip(names, counts) if name}
        found = {name: _commonest(self._tags, rows[name]) for name in sorted(rows)}
        return Tally(found, [_category_grid(found, list(self.tags(word)), word)] if found else [])

    def entities(self) -> Tally:
        """The number of entities of each type; empty if the corpus has none."""
        types, ids = self.corpus.entities.labels
        found = _commonest(types, np.bincount(ids))
        grid = _share_grid("Entities", "Type", found, len(ids), _SHOWN_ROWS)
        return Tally(found, [grid] if found else [])

    def words(self, tag: str | None = None, n: int | None = None) -> Tally:
        """The `n` commonest words of the corpus, or of one tag."""
        ids = self._word_ids if tag is None else self._word_ids[self._is_tag(tag)]
        found, title = _commonest(self._words, np.bincount(ids), n), _of("Commonest words", tag)
        return Tally(found, [_share_grid(title, "Word", found, len(ids), n or _SHOWN_ROWS)])

    def suffixes(self, n: int, tag: str | None = None) -> Tally:
        """The `n` commonest endings of up to three letters, each with its tags.

        Each distinct word counts once with each of its tags, or "-he" would lead, for "the".
        """
        chosen = slice(None) if tag is None else self._is_tag(tag)
        cells = self._word_ids[chosen].astype(np.int64) * len(self._tags) + self._tag_ids[chosen]
        word_ids, tag_ids = np.divmod(_distinct(cells), len(self._tags))
        endings = [
            word[-length:] if len(word) > length and word[-length:].isalpha() else ""
            for word in self._words
            for length in _SUFFIX_LENGTHS
        ]
        strings, index = Column.of(endings)
        rows = index.reshape(len(self._words), -1)[word_ids]
        found = [s for s in _commonest(strings, np.bincount(rows.ravel()), n + 1) if s][:n]
        having = ((rows == strings.index(suffix)).any(axis=1) for suffix in found)
        tags = {
            suffix: _commonest(self._tags, np.bincount(tag_ids[has_suffix]))
            for suffix, has_suffix in zip(found, having)
        }
        return Tally(tags, [_suffix_grid(_of("Suffixes", tag), tags)])

    def similar(self, word: str, n: int) -> Tally:
        """The `n` words most often found between the same two neighbours as `word`.

        The measure, from 0 to 1, is the share of both words' neighbour pairs that they have in
        common (Jaccard's index).
        """
        is_word, ids, offsets = self._is_word(word), self._word_ids, self.corpus.sentences.offsets
        edge = len(self._words)
        before, after = np.roll(ids, 1).astype(np.int64), np.roll(ids, -1)
        before[offsets[:-1]] = after[offsets[1:] - 1] = edge
        _, contexts = np.unique(before * (edge + 1) + after, return_inverse=True)
        is_shared = np.bincount(contexts, is_word) > 0
        pair_contexts, pair_words = np.divmod(_distinct(contexts * edge + ids), edge)
        shared = np.bincount(pair_words, is_shared[pair_contexts])
        overlaps = shared / (np.bincount(pair_words) + is_shared.sum() - shared)
        overlaps[ids[is_word.argmax()]] = 0
        best = np.argsort(-overlaps, kind="stable")[:n].tolist()
        found = {self._words[i]: float(overlaps[i]) for i in best if overlaps[i]}
        rows = [[other, Figure(f"{overlap:.3f}")] for other, overlap in found.items()]
        note = "Words found between the same two neighbours; 1 would be all the same ones."
        return Tally(found, [Grid(f"Used like '{word}'", ["Word", "Likeness"], rows, note)])

    def overview(self, n: int) -> Tally:
        size, tags = self.size(), self.tags()
        words = {tag: self.words(tag, _EXAMPLES) for tag in list(tags)[:n]}
        categories, suffixes = self.tags_by_category(), self.suffixes(n)
        found = {"size": size, "tags": tags, "words_by_tag": words}
        grids = [_tag_grid(size, tags, words), *categories.grids, *suffixes.grids]
        found |= {"categories": categories, "suffixes": suffixes}
        entities = self.entities()
        return Tally(found | {"entities": entities}, grids + entities.grids)

    def about_tag(self, tag: str, n: int) -> Tally:
        words, suffixes = self.words(tag, n), self.suffixes(n, tag)
        found = {"count": int(self._is_tag(tag).sum()), "words": words, "suffixes": suffixes}
        return Tally(found, words.grids + suffixes.grids)

    def about_word(self, word: str, n: int) -> Tally:
        found = {
            "tags": self.tags(word),
            "categories": self.tags_by_category(word),
            "similar": self.similar(word, n),
        }
        return Tally(found, (grid for part in found.values() for grid in part.grids))


def _category(cats: Cats) -> str:
    return "+".join(label for label, value in cats.items() if value and value >= 0.5)


def _commonest(strings: list[str], counts: np.ndarray, n: int | None = None) -> Counts:
    """The `n` strings with the highest counts; of equals, the one that came first."""
    used = np.flatnonzero(counts)
    best = used[np.argsort(-counts[used], kind="stable")[:n]]
    return {strings[i]: int(counts[i]) for i in best.tolist()}


def _distinct(cells: np.ndarray) -> np.ndarray:
    """As `np.unique`, which hashes and takes several times as long."""
    cells = np.sort(cells)
    return cells[np.diff(cells, prepend=-1) != 0]


def _of(title: str, owner: str | None) -> str:
    return f"{title} of {owner}" if owner else title


def _tag_grid(size: Counts, tags: Counts, words_by_tag: Mapping[str, Counts]) -> Grid:
    note = (
        "{words:,} words in {sentences:,} sentences; "
        "{distinct_words:,} distinct words and {distinct_tags:,} tags."
    )
    rows = [
        [tag, count(tags[tag]), percent(tags[tag] / size["words"], 1), counted(words.items())]
        for tag, words in words_by_tag.items()
    ]
    return Grid("Tags", ["Tag", "Count", "Share", "Commonest words"], rows, note.format(**size))


def _category_grid(categories: dict[str, Counts], tags: list[str], word: str | None) -> Grid:
    """The counts of one word's tags, or the shares of the commonest tags."""
    shown, rows = tags[:_CATEGORY_TAGS], []
    if word:
        rows = [[name, *(count(own.get(t, 0)) for t in shown)] for name, own in categories.items()]
        return Grid(f"Tags of '{word}' by category", ["Category", *shown], rows)
    for name, own in categories.items():
        total = sum(own.values())
        rows.append(
            [name, count(total), *(percent(own.get(t, 0) / (total or 1), 1) for t in shown)]
        )
    return Grid("Tags by category", ["Category", "Words", *shown], rows)


def _share_grid(title: str, kind: str, counts: Counts, total: int, n_rows: int) -> Grid:
    rows = [[name, count(n), percent(n / total, 1)] for name, n in islice(counts.items(), n_rows)]
    note = f"The commonest {n_rows} of {len(counts):,}." if n_rows < len(counts) else ""
    return Grid(title, [kind, "Count", "Share"], rows, note)


def _suffix_grid(title: str, suffixes: dict[str, Counts]) -> Grid:
    rows = [
        [f"-{suffix}", count(sum(tags.values())), counted(list(tags.items())[:_EXAMPLES])]
        for suffix, tags in suffixes.items()
    ]
    note = "Each distinct word counts once with each of its tags."
    return Grid(title, ["Suffix", "Words", "Tags"], rows, note)
