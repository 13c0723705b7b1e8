"""The ready-made pipelines, and the opening of saved ones."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ..errors import InputError
from ..lazy import collector_paused
from ..models.pretrained import BUNDLED
from ..pipeline.fast_tokenizer import FastTokenizer
from ..registry.rows import TASK_OF
from ..registry.short_names import full_name
from ..registry.tokenizers import ONE_PASS, OUR_TOKENIZER
from .catalogue import home, treebank_for

_BUNDLED = {
    "en": [
        "learnt_senter",
        "hmm_tagger",
        "crf_morphologizer",
        "lookup_lemmatizer",
        "regex_chunker",
    ],
    "en_full": [
        "learnt_senter",
        "crf_tagger",
        "crf_morphologizer",
        "lookup_lemmatizer",
        "crf_chunker",
        "crf_ner",
    ],
}

Names = str | Iterable[str]


@collector_paused()
def load(
    language: str, *, disable: Names = (), enable: Names = (), exclude: Names = ()
) -> Language:
    """The bundled pipeline "en" or "en_full", or one that `download` made, such as "de".

    disable, enable, exclude: names of components, as for `spacy.load`. spaCy's usual names, such
        as "ner", stand for our component for that task.
    """
    given = {"disable": disable, "enable": enable, "exclude": exclude}
    chosen: dict[str, Any] = {
        key: [names] if isinstance(names, str) else list(names)
        for key, names in given.items()
        if names
    }
    if language in _BUNDLED:
        return _assemble(language, chosen)
    folder = _downloaded(language)
    components = spacy.util.load_config(folder / "config.cfg")["components"]
    return spacy.load(folder, **_in_our_names(chosen, components))


def _in_our_names(chosen: dict[str, Any], components: dict[str, Any]) -> dict[str, Any]:
    """Replace the name of a task, which is what spaCy calls its component, with our own."""
    by_task = {
        task.name: name
        for factory, task in TASK_OF.items()
        for name, block in components.items()
        if block.get("factory") in (factory, full_name(factory))
    }
    return {
        key: [name if name in components else by_task.get(name, name) for name in names]
        for key, names in chosen.items()
    }


def _assemble(name: str, chosen: dict[str, Any]) -> Language:
    components = {}
    for factory in _BUNDLED[name]:
        task = TASK_OF[factory]
        model = {} if factory == task.untrained else {"pretrained": "en"}
        components[task.component or factory] = {"factory": full_name(factory), **model}
    config = {
        "nlp": {
            "lang": "en",
            "pipeline": list(components),
            "tokenizer": OUR_TOKENIZER,
            "after_creation": ONE_PASS,
        },
        "components": components,
    }
    meta = {"name": name.replace("en", "hmm_tagger", 1), "license": "CC BY-SA 4.0"}
    return get_lang_class("en").from_config(config, meta=meta, **_in_our_names(chosen, components))


def _downloaded(name: str) -> Path:
    if not isinstance(name, str) or not (treebank := treebank_for(name)):
        raise InputError(
            f"There is no pipeline {name!r}. 'en' and 'en_full' are bundled, and `spacy-hmm-tagger "
            "download --list` shows the other languages. Open one that `train` wrote with "
            "`spacy.load`."
        )
    if not is_pipeline(home() / name):
        raise InputError(
            f"{treebank.language} is not installed as {name!r}. "
            f"Run: spacy-hmm-tagger download {name}"
        )
    return home() / name


def open_pipeline(model: str | Path | None) -> Language:
    """The pipeline that a user names: a folder, an installed package, or a name for `load`."""
    folder = pipeline_folder(model)
    if folder == BUNDLED:
        return load(str(model or "en"))
    try:
        return with_fast_tokenizer(spacy.load(folder if is_pipeline(folder) else str(model)))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # spaCy and its config parser raise many kinds
        raise InputError(f"spaCy cannot open the pipeline {model}: {error}") from error


def pipeline_folder(model: str | Path | None) -> Path:
    """The folder that holds the files of the pipeline that `open_pipeline` opens."""
    if model is not None and is_pipeline(Path(model)):
        return Path(model)
    if model is None or str(model) in _BUNDLED:
        return BUNDLED
    if treebank_for(str(model)):
        return _downloaded(str(model))
    if str(model).isidentifier() and spacy.util.is_package(str(model)):
        return spacy.util.get_package_path(str(model))
    raise InputError(
        f"{model} is neither a pipeline's folder nor an installed pipeline. "
        "Give a folder that `train` wrote, or 'en' or 'en_full' for a bundled one."
    )


def pipeline_package(model: str | Path | None) -> str | None:
    """The installed package that `open_pipeline` imports, if any."""
    folder = pipeline_folder(model)
    return None if folder == BUNDLED or is_pipeline(folder) else str(model)


def is_pipeline(folder: Path) -> bool:
    """Whether `nlp.to_disk` wrote this folder."""
    return all((folder / part).exists() for part in ("config.cfg", "meta.json", "vocab"))


def with_fast_tokenizer(nlp: Language) -> Language:
    """Put ours in the place of spaCy's tokenizer, which stalls on long runs of punctuation."""
    if type(nlp.tokenizer) is Tokenizer:
        nlp.tokenizer = FastTokenizer.like(nlp.tokenizer)
    return nlp
