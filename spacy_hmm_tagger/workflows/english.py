"""The class of the bundled pipelines, which passes one table through all components."""

from collections.abc import Iterable, Iterator
from threading import Lock
from typing import Any

from spacy.lang import en
from spacy.tokens import Doc
from spacy.util import raise_error

from ..bridge.reading import shared_reader
from ..bridge.writing import DocWriter
from ..pipeline.base import TableComponent
from ..pipeline.fast_tokenizer import FastTokenizer, text_batches
from ..text.table import Annotation

_WRITING = Lock()  # threads may share a pipeline, and so its writer


class English(en.English):
    """spaCy's English, but quicker. That class tokenizes a text at a time, and has each component
    read and write the Docs for itself, which for models as quick as ours is a third of the time.
    """

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._writer = DocWriter()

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
        return type(self.tokenizer) is FastTokenizer and all(
            getattr(type(component), "annotate_docs", None) is TableComponent.annotate_docs
            and component.get_error_handler() is raise_error  # type: ignore[attr-defined]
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
