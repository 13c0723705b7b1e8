"""Lets `spacy train` make the choices that `train` makes for a corpus."""

from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ...bridge.reading import read_corpus
from ...grammar.word_order import grammar_for
from ...pipeline.regex_chunker import RegexChunker
from ...pipeline.word_annotator import WordAnnotator
from ...registry.rows import TASK_OF
from ...registry.short_names import full_name
from ...registry.tokenizers import OUR_TOKENIZER
from ...tasks import CHUNKS, MULTIWORD, SENTENCES
from ...text.layers import layer_columns
from ...text.table import Table
from .components import Note, default_factories
from .tokenizers import blank_pipeline, choose_tokenizer

_TASKS = TASK_OF | {full_name(factory): task for factory, task in TASK_OF.items()}


def suit_corpus(corpus: Callable[[Language], Iterable[Example]], note: Note, nlp: Language) -> None:
    """Choose the tokenizer, and take out or replace the components that cannot be taught."""
    docs = (example.reference for example in corpus(nlp))
    table = read_corpus(docs, ["space", *layer_columns()], [CHUNKS.writes[0].spans_key])
    if nlp.config["nlp"]["tokenizer"] == OUR_TOKENIZER:
        block = nlp.config["nlp"]["tokenizer"] = blank_pipeline(str(nlp.lang)).config["nlp"][
            "tokenizer"
        ]
        nlp.tokenizer = registry.resolve({"tokenizer": block})["tokenizer"](nlp)
        choose_tokenizer(nlp, table, note)
    taught = {TASK_OF[factory] for factory in default_factories(table, rules=False)}
    for name, component in nlp.pipeline:
        task = _TASKS.get(nlp.get_pipe_meta(name).factory)
        if isinstance(component, RegexChunker):
            _suit_grammar(nlp, name, table)
        elif task is SENTENCES and task not in taught:
            nlp.replace_pipe(name, "sentencizer")
        elif task and task.untrained and task not in taught:
            note(f"Using {task.untrained}, since the corpus cannot teach '{name}'.")
            nlp.replace_pipe(name, full_name(task.untrained))
            _suit_grammar(nlp, name, table)
        elif task and task not in taught:
            note(f"Left out '{name}', which the corpus cannot teach.")
            nlp.remove_pipe(name)
        elif isinstance(component, WordAnnotator) and MULTIWORD not in taught:
            component.expanded = nlp.get_pipe_config(name)["expanded"] = False
    # The saved config lists what was chosen, and needs no corpus to be initialized.
    nlp.config["initialize"]["before_init"] = None


def _suit_grammar(nlp: Language, name: str, table: Table) -> None:
    config = dict(nlp.get_pipe_config(name))
    factory = config.pop("factory")
    if table.has("pos") and config["grammar"] is None:
        nlp.replace_pipe(
            name, factory, config=config | {"grammar": grammar_for(table, nlp.vocab.lang)}
        )
