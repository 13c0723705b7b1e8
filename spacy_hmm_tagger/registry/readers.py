"""What configs need to read text: the corpus reader, and the tokenizer of any language."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..errors import InputError


@registry.readers("spacy_hmm_tagger.Corpus.v1")
def make_corpus(
    path: str | Path | None,
    format: str | None = None,
    encoding: str = "utf-8-sig",
    categories: Any = None,
    columns: Any = None,
    label_column: Any = None,
    labels: Any = None,
    lines: bool | None = None,
    multiword: str | None = None,
    tag_names: Any = None,
    text_column: Any = None,
    tokenized: bool | None = None,
) -> Callable[[Language], Iterator[Example]]:
    """`read_docs` as Examples, whose predicted side has the gold tokens and no annotation."""
    options = dict(locals())  # spaCy takes a config's keys from the signature, so no **options
    del options["path"]

    def read_examples(nlp: Language) -> Iterator[Example]:
        from ..corpora import read_docs, unannotated

        if not path:
            raise InputError("The corpus has no `path`. Give one, as in --paths.train FILE.")
        assigned = {attr for name in nlp.pipe_names for attr in nlp.get_pipe_meta(name).assigns}
        # A component that finds sentences is scored on them.
        sentences = "token.is_sent_start" not in assigned
        for doc in read_docs(str(path), nlp, **options):
            if len(doc):
                yield Example(unannotated(doc, sentences=sentences), doc)

    return read_examples


def _make_language_tokenizer(nlp: Language) -> Callable:
    block = nlp.default_config["nlp"]["tokenizer"]
    return registry.resolve({"tokenizer": block})["tokenizer"](nlp)


@registry.tokenizers("spacy_hmm_tagger.LanguageTokenizer.v1")
def language_tokenizer_maker() -> Callable[[Language], Callable]:
    """The tokenizer of `spacy.blank`. A complete config must name one, whatever `--nlp.lang` is."""
    return _make_language_tokenizer


@registry.callbacks("spacy_hmm_tagger.SuitCorpus.v1")
def corpus_suiter(corpus: Callable) -> Callable[[Language], None]:
    """For `initialize.before_init`: the choices that `train` would make for this corpus."""
    suit_corpus = import_module("..workflows.training.configs", __package__).suit_corpus
    return partial(suit_corpus, corpus, print)
