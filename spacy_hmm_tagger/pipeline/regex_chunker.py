"""The chunker that runs a grammar."""

import warnings
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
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
from ..grids import Figure, Grid
from ..models.tagging import Detail
from ..text.spans import Phrase
from ..text.table import Annotation, Table
from ..text.tagsets import UPOS
from .base import ScoreExamples, TableComponent
from .chunker import ChunkOutput


class RegexChunker(TableComponent):
    """Writes the chunks of a grammar to `doc.spans[spans_key]` and `doc.noun_chunks`.

    grammar: its text, or the name of a built-in one; by default, the one for the language.
    attr, loop: as for `Grammar`.
    spans_key, noun_chunks, head: as for `ChunkOutput`.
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
        self._use(BUILTIN.get(self._builtin, grammar))

    def _use(self, text: str) -> None:
        self.grammar = Grammar.parse(text, self._attr, self._loop)
        self.grammar_text, self.reads = text, self.grammar.needs
        self._output.set_labels(self.grammar.labels)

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

    def warn_of_unknown_tags(self, tags: Collection[str]) -> None:
        """Name what looks like a slip in a grammar that is to match these `tag_` values."""
        unknown = self.grammar.spelt_tags - set(tags) if self.grammar.attr == "TAG" else set()
        if any(tag.upper() in UPOS or tag.upper() in tags for tag in unknown):
            warnings.warn(
                f"'{self.name}' matches its grammar against token.tag_, but the tagger never gives "
                f"{', '.join(sorted(unknown))}. Check the spelling and letter case. A grammar is "
                "matched against token.pos_ only if all its tags are UPOS.",
                stacklevel=2,
            )

    def _find(self, table: Table) -> np.ndarray:
        other = "POS" if self.grammar.attr == "TAG" else "TAG"
        remedy = f'. For a grammar written for token.{other.lower()}_, set attr="{other}"'
        self._require(table, self.reads, remedy)
        return self.grammar.find(table.phrase_sentences(self.reads))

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
