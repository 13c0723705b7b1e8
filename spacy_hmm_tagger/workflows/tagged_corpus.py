"""Reads a corpus for `stats` and `search`. spaCy loads only if there is raw text to tag."""

from collections.abc import Iterator
from functools import cache
from itertools import count, islice, repeat
from pathlib import Path
from typing import Any

from ..analysis.corpus import Part, TaggedCorpus
from ..corpora import read_pieces
from ..corpora.formats.tagged import parse_tokens, split_tokens
from ..corpora.pieces import Gold, Piece
from ..corpora.reading import parse_record
from ..errors import InputError

_WORD_FORMATS = ("conllu", "tagged", "pairs", "iob")


def read_tagged(
    path: str | Path, *, model: str | Path | None = None, **reading: Any
) -> TaggedCorpus:
    """A corpus with its own tags, or with those of `model`.

    Raw text is tagged with the bundled English pipeline unless `model` names another.
    """

    @cache
    def pipeline() -> Any:
        from .ready_made import open_pipeline

        return open_pipeline(model)

    def parts() -> Iterator[Part]:
        rows = _Rows()
        for piece in read_pieces(path, **reading):
            if model is not None or piece.format not in _WORD_FORMATS:
                gold, categories = _through_docs(piece, pipeline(), retag=model is not None)
                yield Part(gold, piece.file, categories, rows.of_words(gold))
                continue
            category = _category(piece.cats)
            for gold, own_rows in rows.read(piece):
                categories = [category] * (len(gold.offsets) - 1)
                yield Part(gold, piece.file, categories, own_rows)

    corpus = TaggedCorpus(parts())
    if not len(corpus):
        raise InputError(f"{path} is empty. Give a tagged corpus or some text.")
    if not corpus.has("TAG"):
        lacking = f"{path} has no tags" if model is None else f"{model} gives no tags"
        raise InputError(f"{lacking}. Name a pipeline with a tagger: --model en.")
    return corpus


class _Rows(dict[str, int]):
    """Numbers a corpus's words. Equal `word/TAG` share a number, and so are parsed once."""

    def __init__(self) -> None:
        self._next = count()
        self._new: list[str] = []
        self._capitals = None

    def __missing__(self, token: str) -> int:
        self._new.append(token)
        return self.setdefault(token, next(self._next))

    def of_words(self, gold: Gold) -> list[int]:
        return list(islice(self._next, len(gold.words)))

    def read(self, piece: Piece) -> Iterator[tuple[Gold, list[int]]]:
        """The words that have no number yet, and the numbers of all."""
        if piece.format != "tagged":
            golds = filter(None, map(parse_record, piece.records, repeat(piece)))
            yield from ((gold, self.of_words(gold)) for gold in golds if gold.words)
            return
        for record in piece.records:
            if record.data != self._capitals:  # this file's tags are spelt by another rule
                self._capitals = record.data
                self.clear()
            tokens, offsets = split_tokens(record)
            self._new = []
            rows = list(map(self.__getitem__, tokens))
            yield parse_tokens(self._new, offsets, record, piece), rows


def _category(cats: dict[str, float]) -> str:
    return "+".join(label for label, value in cats.items() if value and value >= 0.5)


def _through_docs(piece: Piece, nlp: Any, *, retag: bool) -> tuple[Gold, list[str]]:
    from ..analysis.annotations import Annotations
    from ..corpora import piece_docs, unannotated

    docs = list(piece_docs(piece, nlp))
    categories = [_category(doc.cats) for doc in docs]
    is_tagged = any(len(d) and (d.has_annotation("TAG") or d.has_annotation("POS")) for d in docs)
    found = Annotations(nlp.pipe(map(unannotated, docs)) if retag or not is_tagged else docs)
    sentences = found.sentences
    columns = {"word": (sentences.words, sentences.ids), **found.columns}
    spelt = {
        name.upper(): list(map(strings.__getitem__, ids.tolist()))
        for name, (strings, ids) in columns.items()
    }
    gold = Gold(spelt.pop("WORD"), sentences.offsets.tolist(), strings=spelt)
    return gold, [categories[i] for i in found.doc_of[sentences.offsets[:-1]]]
