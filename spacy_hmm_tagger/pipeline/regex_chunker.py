"""The chunker that runs a grammar."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .. import serialize
from ..errors import InputError
from ..files import replacing
from ..grammar.builtin import BUILTIN, builtin_name
from ..grammar.engine import Grammar
from ..grammar.languages import head_side
from ..grammar.parser import parse_grammar
from ..grammar.syntax import Rule
from ..grammar.tag_sets import Slip, describe_slips, fit
from ..grids import Figure, Grid
from ..models.tagging import Detail
from ..text.spans import Phrase
from ..text.strings import Column, annotation_strings, overlaid
from ..text.table import Annotation, Table
from ..text.tagsets import PENN, UPOS
from .base import ScoreExamples, TableComponent
from .chunker import ChunkOutput


class RegexChunker(TableComponent):
    """Writes the chunks of a grammar to `doc.spans[spans_key]` and `doc.noun_chunks`.

    grammar: its text, or the name of a built-in one; by default, the one for the language.
    attr, loop: as for `Grammar`.
    spans_key, noun_chunks, head: as for `ChunkOutput`.
    taggers: the components ahead of it whose `labels` are the tags that it will meet.

    A Doc must have the columns `needs`. A grammar that mixes tag sets may read one more.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        grammar: str | None = None,
        *,
        attr: str | None = None,
        loop: int = 1,
        spans_key: str = "chunks",
        noun_chunks: bool = True,
        head: str | None = None,
        scorer: ScoreExamples | None = None,
        taggers: Sequence[Any] = (),
    ) -> None:
        super().__init__(vocab, name, scorer=scorer)
        usual = builtin_name(vocab.lang)
        grammar = usual if grammar is None else grammar
        if isinstance(grammar, str) and grammar.isidentifier() and grammar not in BUILTIN:
            raise InputError(
                f"There is no built-in grammar {grammar!r}. Name one of {', '.join(BUILTIN)}, "
                "or give a grammar's text, such as 'NP: {<DET>?<NOUN>+}'."
            )
        self._attr, self._loop = attr, loop
        self._builtin = grammar if isinstance(grammar, str) and grammar in BUILTIN else ""
        if head is None and self._builtin not in ("", usual):
            head = "first" if grammar == "adjective_after" else "last"
        self.cfg = {"spans_key": spans_key}
        self._output = ChunkOutput(vocab, spans_key, noun_chunks, head or head_side(vocab.lang))
        self._as_written: Grammar
        self._use(BUILTIN.get(self._builtin, grammar))
        self._taggers, self._is_checked = taggers, bool(self._builtin)
        self._fit_to_taggers()
        if not self._is_checked and self._as_written.spelt_tags <= {*UPOS, *PENN}:
            self.grammar = fit(self._as_written, PENN).grammar  # for Docs tagged elsewhere

    def _use(self, text: str) -> None:
        self.grammar = self._as_written = Grammar.parse(text, self._attr, self._loop)
        self.grammar_text, self.needs = text, self.grammar.needs
        self._output.set_labels(self.grammar.labels)

    def fit_to(self, tags: Iterable[str]) -> list[Slip]:
        """Expect these `tag_` values. Returns the grammar's tags that can then never match."""
        self.grammar, slips = fit(self._as_written, set(tags))
        self._is_checked, self._taggers = True, ()
        return slips

    def _fit_to_taggers(self) -> None:
        """A tagger has no labels until it is trained or loaded, so this may have to wait."""
        if not self._is_checked and (tags := [x for t in self._taggers for x in t.labels]):
            self._warn(self.fit_to(tags))

    def _warn(self, slips: list[Slip]) -> None:
        if slips:
            fixed = f" With attr={self._attr!r}, <...> reads that alone." if self._attr else ""
            warnings.warn(
                f"In the grammar of '{self.name}', from line {slips[0].test.place[0]}, something "
                f"can never match: the tagger never gives {describe_slips(slips)}{fixed}",
                stacklevel=2,
            )

    # The config holds only the name of a built-in grammar, whose text a later release may change.
    # So the text is saved too. A pipeline from before that has none, and gets this release's.

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self._builtin:
            with replacing(Path(path, f"{self._builtin}.txt")) as stream:
                stream.write(self.grammar_text.encode())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "RegexChunker":
        if self._builtin and (file := Path(path, f"{self._builtin}.txt")).is_file():
            try:
                self._use_saved(file.read_text("utf-8"))
            except (InputError, UnicodeError) as error:
                raise InputError(f"{file} cannot be used. {error}") from error
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return serialize.dumps("grammar", {"builtin": self._builtin, "text": self.grammar_text})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "RegexChunker":
        saved = serialize.loads(data, "grammar", f"The saved grammar of '{self.name}'")
        if self._builtin and saved.value("builtin", str) == self._builtin:
            self._use_saved(saved.value("text", str))
        return self

    def _use_saved(self, text: str) -> None:
        if text != self.grammar_text:
            if not parse_grammar(text):
                raise InputError("The saved grammar has no rules. Restore it from a copy.")
            with self.lock:
                self._use(text)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.grammar.labels)

    def read(self, docs: Sequence[Doc]) -> Table:
        self._fit_to_taggers()
        is_plain = self._is_checked and self.grammar is self._as_written
        return self._reader.read(docs, self.needs if is_plain else [*{*self.needs, "tag", "pos"}])

    def _find(self, table: Table) -> np.ndarray:
        self._fit_to_taggers()
        if not self._is_checked and len(table.word_rows):  # the Docs alone can tell the tag set
            self._is_checked = True
            is_penn = table.has("tag") and set(table.of_words("tag").values()) <= PENN.keys()
            self._warn(fit(self._as_written, PENN).slips if is_penn else [])
        other = "POS" if self._as_written.attr == "TAG" else "TAG"
        remedy = f'. For a grammar written for token.{other.lower()}_, set attr="{other}"'
        self._require(table, self.needs, remedy)
        if "pos" in self.grammar.needs and "pos" not in self.needs and table.lacks("pos"):
            table = table.annotated(Annotation({"pos": _pos_by_tags(table)}))
        return self.grammar.find(table.phrase_sentences(self.grammar.needs))

    def annotate(self, table: Table) -> Annotation:
        return self._output(table, self._find(table))

    def _rules_behind(self, table: Table) -> list[tuple[Phrase, Rule]]:
        labels, rules, rows = self.grammar.labels, self.grammar.rules, table.word_rows.tolist()
        return [
            ((rows[start], rows[end - 1] + 1, labels[label]), rules[rule])
            for start, end, label, rule in self._find(table).tolist()
        ]

    def explain(self, doc: Doc) -> list[tuple[Span, Rule]]:
        """Each chunk, with the rule that made it or last changed it. The Doc is left as it is."""
        with self.lock:
            found = self._rules_behind(self.read([doc]))
        return [(Span(doc, *phrase), rule) for phrase, rule in found]

    def explain_model(self, detail: Detail) -> list[Grid]:
        return [Grid("grammar", note=self.grammar_text.strip("\n"))]

    def explain_table(self, table: Table, n_rows: int) -> list[Grid]:
        found = self._rules_behind(table)
        rows = [
            [" ".join(table.spell(start, end).split()), label, Figure(rule.line), rule.comment]
            for (start, end, label), rule in found
        ]
        # A rule may be long, so each is spelt out once, below the rows.
        rules = sorted({(rule.line, rule.text) for _, rule in found})
        note = "\n".join(f"Line {line}: {text}" for line, text in rules) or "No rule matches."
        columns = ["Chunk", "Label", "Line", "Comment"]
        return [Grid("the rule behind each chunk", columns, rows, note)]


def taggers_of(nlp: Language) -> list[Any]:
    """The components that give `tag_` and list their labels."""
    return [
        pipe
        for name, pipe in nlp.pipeline
        if "token.tag" in nlp.get_pipe_meta(name).assigns and hasattr(pipe, "labels")
    ]


def _pos_by_tags(table: Table) -> Column:
    """The parts of speech, with those that are missing taken from Penn or universal tags."""
    own, (tags, ids) = table.column("pos"), table.column("tag")
    values = (tag if tag in UPOS else PENN.get(tag, "") for tag in tags)
    implied = Column.of(values, annotation_strings()).take(ids)
    return overlaid(implied, own, own.ids != 0)
