"""The ready-made pipelines, and the opening of saved ones."""

from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..errors import InputError
from ..models.pretrained import BUNDLED
from ..pipeline.fast_tokenizer import FastTokenizer
from ..registry.short_names import full_name
from ..registry.tokenizers import OUR_TOKENIZER


def load(language: str) -> Language:
    """The bundled pipeline for a language: sentences, tags, lemmas and noun chunks."""
    if language != "en":
        raise InputError(
            f"No pipeline is bundled for {language!r}, only for 'en'. "
            "Make one with `spacy-hmm-tagger train`, and open it with `spacy.load`."
        )
    nlp = spacy.blank(language, config={"nlp": {"tokenizer": OUR_TOKENIZER}})
    nlp.add_pipe("sentencizer")
    for factory in ("hmm_tagger", "lookup_lemmatizer"):
        nlp.add_pipe(full_name(factory), factory, config={"pretrained": language})
    nlp.add_pipe(full_name("regex_chunker"), "regex_chunker")
    return nlp


def open_pipeline(model: str | Path | None) -> Language:
    """The pipeline that a user names: a folder, an installed package, or "en" (also None)."""
    folder = pipeline_folder(model)
    if folder == BUNDLED:
        return load("en")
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
    if model is None or str(model) == "en":
        return BUNDLED
    if str(model).isidentifier() and spacy.util.is_package(str(model)):
        return spacy.util.get_package_path(str(model))
    raise InputError(
        f"{model} is neither a pipeline's folder nor an installed pipeline. "
        "Give a folder that `train` wrote, or 'en' for the bundled one."
    )


def pipeline_package(model: str | Path | None) -> str | None:
    """The installed package that `open_pipeline` imports, if any."""
    is_folder = pipeline_folder(model) == BUNDLED or is_pipeline(Path(str(model)))
    return None if is_folder else str(model)


def is_pipeline(folder: Path) -> bool:
    """Whether `nlp.to_disk` wrote this folder."""
    return all((folder / part).exists() for part in ("config.cfg", "meta.json", "vocab"))


def with_fast_tokenizer(nlp: Language) -> Language:
    """Put ours in the place of spaCy's tokenizer, which stalls on long runs of punctuation."""
    if type(nlp.tokenizer) is Tokenizer:
        nlp.tokenizer = FastTokenizer.like(nlp.tokenizer)
    return nlp
