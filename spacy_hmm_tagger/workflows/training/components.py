"""Chooses the components that a corpus can teach, and fits them."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...bridge.reading import read_corpus
from ...errors import InputError
from ...grammar.word_order import grammar_for
from ...pipeline.tagger import Tagger
from ...registry.rows import FACTORIES
from ...registry.short_names import full_name
from ..gold import not_annotated

DEFAULT_TAGGER = "hmm_tagger"
DEFAULT_CLASSIFIER = "naive_bayes_textcat"

# The kind of a factory is the end of its name. Each may need the work of those before it.
_KINDS = ("tagger", "lemmatizer", "chunker", "ner", "textcat", "relations", "chunks", "predictor")

_WORD_ORDER_SAMPLE = 50_000

Note = Callable[[str], None]
"""Takes a sentence that tells the user of a choice made for them."""


class Part(NamedTuple):
    """A component to be added."""

    factory: str
    name: str
    config: dict[str, Any]


def fit_components(
    nlp: Language,
    docs: Sequence[Doc],
    *,
    factories: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    label_groups: Sequence[Sequence[str]] = (),
    note: Note = lambda _: None,
) -> Language:
    """Add a sentencizer and trained components to a blank pipeline.

    factories: by default, those that `docs` can teach.
    settings: values by "NAME.KEY", as in {"hmm_tagger.model.ngram": 2}.
    label_groups: each adds a classifier, named after its labels.
    """
    chosen = _completed(factories, docs, note) if factories else default_factories(docs)
    parts = _parts(chosen, label_groups)
    for key, value in (settings or {}).items():
        _apply_setting(parts, key, value)
    nlp.add_pipe("sentencizer")
    # All are added first, so that a wrong setting is refused before any training.
    components = [_add(nlp, part) for part in parts]
    for part, component in zip(parts, components):
        if part.factory == "regex_chunker" and "grammar" not in part.config:
            _suit_grammar(nlp, part, docs, note, required=bool(factories))
        elif hasattr(component, "fit") and not part.config.get("pretrained"):
            component.fit(docs)
    return nlp


def check_factories(factories: Sequence[str]) -> None:
    """Refuse a name that is none of this package's components."""
    for factory in factories:
        if factory not in FACTORIES and factory != "sentencizer":
            raise InputError(
                f"There is no component '{factory}'. Use one of {', '.join(sorted(FACTORIES))}."
            )


def kind_of(factory: str) -> str:
    """What a factory does, as one of _KINDS."""
    return factory.rpartition("_")[2]


def _holds(docs: Sequence[Doc], *attrs: str) -> bool:
    return any(len(doc) and doc.has_annotation(attr) for doc in docs for attr in attrs)


def teachable(docs: Sequence[Doc]) -> list[str]:
    """A factory for each kind of annotation that these Docs hold."""
    tagged = _holds(docs, "TAG", "POS")
    chunked = any(doc.spans.get("chunks") for doc in docs)
    taught = {
        DEFAULT_TAGGER: tagged,
        "lookup_lemmatizer": _holds(docs, "LEMMA"),
        "crf_chunker": chunked,
        "regex_chunker": tagged and not chunked,
        "crf_ner": any(doc.ents for doc in docs),
        DEFAULT_CLASSIFIER: any(doc.cats for doc in docs),
    }
    return [factory for factory, is_taught in taught.items() if is_taught]


def has_gold_words(docs: Sequence[Doc]) -> bool:
    """Whether the corpus annotates words, rather than whole texts."""
    return _holds(docs, "TAG", "POS", "LEMMA", "ENT_IOB") or any(doc.spans for doc in docs)


def default_factories(docs: Sequence[Doc], corpus: str | Path = "The corpus") -> list[str]:
    """The factories that `train` picks for these Docs. `corpus` names them in an error."""
    factories = teachable(docs)
    if not factories:
        raise not_annotated(corpus, "learn from")
    # A tagged corpus's genres are no reason for a classifier that nobody asked for.
    return [factory for factory in factories if factory != DEFAULT_CLASSIFIER] or factories


def _completed(factories: Sequence[str], docs: Sequence[Doc], note: Note) -> list[str]:
    """The user's components in working order, with the tagger that they need on raw text."""
    check_factories(factories)
    chosen = [factory for factory in dict.fromkeys(factories) if factory != "sentencizer"]
    kinds = set(map(kind_of, chosen))
    if "tagger" not in kinds and kinds & {"chunker", "ner"} and _holds(docs, "TAG", "POS"):
        note(f"Added {DEFAULT_TAGGER}, since raw text comes without the tags of this corpus.")
        chosen.append(DEFAULT_TAGGER)
    return sorted(chosen, key=lambda factory: _KINDS.index(kind_of(factory)))


def _parts(factories: list[str], label_groups: Sequence[Sequence[str]]) -> list[Part]:
    if not label_groups:
        return [Part(factory, factory, {}) for factory in factories]
    classifiers = [factory for factory in factories if kind_of(factory) == "textcat"]
    if len(classifiers) > 1:
        raise InputError("With --labels, name one classifier: it is trained once for each group.")
    classifier = classifiers[0] if classifiers else DEFAULT_CLASSIFIER
    # A name becomes a folder and a section of the config.
    names = ["_".join(re.findall(r"[\w-]+", " ".join(labels))) for labels in label_groups]
    return [Part(factory, factory, {}) for factory in factories if factory != classifier] + [
        Part(classifier, name or classifier, {"labels": list(labels)})
        for name, labels in zip(names, label_groups)
    ]


def _apply_setting(parts: list[Part], key: str, value: Any) -> None:
    name, *path = key.split(".")
    matches = [part for part in parts if name in (part.name, part.factory)]
    if not matches or not path:
        raise InputError(
            f"--set {key} must have the form NAME.KEY, where NAME is one of this pipeline's "
            f"components: {', '.join(part.name for part in parts)}."
        )
    for part in matches:
        block = part.config
        for section in path[:-1]:
            block = block.setdefault(section, {})
            if not isinstance(block, dict):
                raise InputError(f"--set {key} conflicts with an earlier --set. Give only one.")
        block[path[-1]] = value


def _add(nlp: Language, part: Part) -> Any:
    try:
        return nlp.add_pipe(full_name(part.factory), part.name, config=part.config)
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        # spaCy's message ends with the whole config.
        reason = " ".join(str(error).partition("\n{")[0].split())
        remedy = f"A model's own settings go under `model`: --set {part.name}.model.KEY=VALUE."
        raise InputError(
            f"'{part.name}' cannot take its settings: {reason.rstrip('.')}. "
            + ("Check what --set gives it." if "model" in part.config else remedy)
        ) from error


def _suit_grammar(
    nlp: Language, part: Part, docs: Sequence[Doc], note: Note, *, required: bool
) -> None:
    """Give the grammar chunker the corpus's word order, or drop it if no `pos_` will reach it."""
    # What the tagger says, since the corpus may have no UPOS itself.
    words = [token.text for token in islice(chain.from_iterable(docs), _WORD_ORDER_SAMPLE)]
    sample = Doc(nlp.vocab, words)
    for _, component in nlp.pipeline:
        if isinstance(component, Tagger):
            component(sample)
    if _holds([sample], "POS"):
        grammar = grammar_for(read_corpus([sample], ["pos"]), sample.lang_)
        nlp.replace_pipe(
            part.name, full_name(part.factory), config={**part.config, "grammar": grammar}
        )
        return
    reason = (
        "its built-in grammar needs UPOS, and no built-in map fits this corpus's tags. "
        "Give the tagger a `tag_map`, or the chunker a `grammar`, with --set."
    )
    if required:
        raise InputError(f"regex_chunker cannot work: {reason}")
    note(f"Left out regex_chunker: {reason}")
    nlp.remove_pipe(part.name)
