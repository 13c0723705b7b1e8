"""Lets a pipeline of our components pass one table through them all.

spaCy tokenizes a text at a time, and has each component read and write the Docs for itself. For
models as quick as ours, that is a third of the time.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import raise_error

from ..bridge.reading import shared_reader
from ..bridge.writing import DocWriter
from ..text.table import Annotation
from .base import TableComponent
from .fast_tokenizer import text_batches

_WRITING = Lock()  # threads may share a pipeline, and so its writer


def in_one_pass(nlp: Language) -> Language:
    """Give a pipeline the subclass of its language that has `_OnePass`. Its results stay."""
    if not isinstance(nlp, _OnePass):
        language: Any = type(nlp)
        nlp.__class__ = _subclass(language)
    return nlp


@cache
def _subclass(language: Any) -> type[Language]:
    return type(language.__name__, (_OnePass, language), {})


def _empty(language: Any) -> Language:
    return object.__new__(_subclass(language))


class _OnePass(Language if TYPE_CHECKING else object):  # type: ignore[misc]
    def __reduce__(self) -> tuple[Any, ...]:
        return _empty, (type(self).__bases__[1],), vars(self)  # the subclass cannot be imported

    @cached_property
    def _writer(self) -> DocWriter:
        return DocWriter()

    def __call__(self, text: str | Doc, **options: Any) -> Doc:
        if options or not (isinstance(text, str) and self._needs_no_docs()):
            return super().__call__(text, **options)
        return self._annotated([self.make_doc(text)])[0]

    def pipe(self, texts: Iterable, *, batch_size: int | None = None, **options: Any) -> Iterator:
        if options or not self._needs_no_docs():
            yield from super().pipe(texts, batch_size=batch_size, **options)
            return
        tokenizer: Any = self.tokenizer
        for batch in text_batches(texts, batch_size or self.batch_size):
            if all(isinstance(text, str) and len(text) <= self.max_length for text in batch):
                yield from self._annotated(list(tokenizer.pipe(batch, len(batch))))
            else:
                yield from super().pipe(batch, batch_size=batch_size)

    def _needs_no_docs(self) -> bool:
        """Whether no component and no error handler can look at a Doc before it is finished."""
        return getattr(self.tokenizer, "makes_tables", False) and all(
            getattr(type(component), "annotate_docs", None) is TableComponent.annotate_docs
            and component.get_error_handler() is raise_error
            for _, component in self.pipeline
        )

    def _annotated(self, docs: list[Doc]) -> list[Doc]:
        table, added = shared_reader(self.vocab).read(docs, ["space"]), Annotation()
        component: Any
        for _, component in self.pipeline:
            with component.lock:
                annotation = component.annotate(table)
            table = table.annotated(annotation)
            added.columns |= annotation.columns
            added.spans |= annotation.spans
        added.cats = list(table.cats) if any(table.cats) else None
        with _WRITING:
            self._writer.write(docs, table.doc_offsets, added)
        return docs
