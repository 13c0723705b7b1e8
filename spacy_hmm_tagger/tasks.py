"""A row for each task: what it reads and writes, who does it, and how it is scored.

Training, scoring and reports go by these rows, so a new task is a model, a component, a row here
and a factory in `registry` that names the row. Every `spacy.blank` imports this module.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

Kind = Literal["words", "spans", "entities", "sentences", "texts"]

# For each kind: its main score, and those that `spacy train` shows beside it.
_SUFFIXES = {"words": ["acc"], "texts": ["score"]}
_SPAN_SUFFIXES = ["f", "p", "r"]
_ASSIGNS = {
    "spans": ["doc.spans"],
    "entities": ["doc.ents", "token.ent_iob", "token.ent_type"],
    "sentences": ["token.is_sent_start"],
    "texts": ["doc.cats"],
}
_COLUMNS = {"entities": ["ent_iob", "ent_type"], "sentences": ["sent_start"]}
_CATS_DETAILS = "score_desc micro_p micro_r micro_f macro_p macro_r macro_f macro_auc f_per_type"


class Layer(NamedTuple):
    """One layer of annotation, which is scored according to its kind.

    key: what its scores start with. For "words" it is also the table's column, and for "spans"
        it is "spans_" and the group's key.
    has_label_set: whether figures by label make sense.
    normalize: for "words", spells values that mean the same in the same way.
    blank: for "words", what a pipeline means by giving a word no value.
    """

    key: str
    title: str
    kind: Kind
    has_label_set: bool = True
    normalize: Callable[[str], str] = str
    blank: str = ""

    @property
    def columns(self) -> list[str]:
        """The table's columns that hold it."""
        return [self.key] if self.kind == "words" else _COLUMNS.get(self.kind, [])

    @property
    def spans_key(self) -> str:
        return self.key.removeprefix("spans_")

    @property
    def headline(self) -> tuple[str, str]:
        """The key and the title of the score that stands for it in a summary."""
        if self.kind == "words":
            return f"{self.key}_acc", self.title
        if self.kind == "texts":
            return f"{self.key}_macro_f", f"{self.title}, macro F1"
        return f"{self.key}_f", f"{self.title}, F1"


class Task(NamedTuple):
    """A job that several factories may do.

    name: its scorer is registered as "spacy_hmm_tagger.NAME_scorer.v1".
    factory: what `train` uses. The task is not trained unless that is registered.
    accurate: a slower and more accurate factory, if there is one.
    untrained: a factory that needs no gold for the task, only what the task `reads`.
    reads: the columns that a trained component relies on, if its corpus had them.
    is_optional: whether it can also be trained without those.
    component: the name that its component always has, if not the factory's.
    """

    name: str
    writes: tuple[Layer, ...]
    factory: str
    accurate: str | None = None
    untrained: str | None = None
    reads: tuple[str, ...] = ()
    is_optional: bool = False
    component: str | None = None

    def best(self, accurate: bool) -> str:
        """The factory for those who prefer accuracy to speed, or for those who do not."""
        return (accurate and self.accurate) or self.factory

    @property
    def assigns(self) -> list[str]:
        """What it writes, in spaCy's terms."""
        return [a for out in self.writes for a in _ASSIGNS.get(out.kind, [f"token.{out.key}"])]

    @property
    def requires(self) -> list[str]:
        """What it cannot do without, in spaCy's terms."""
        return [] if self.is_optional else [f"token.{column}" for column in self.reads]

    @property
    def score_weights(self) -> dict[str, float | None]:
        """Its score keys, with their weights in `spacy train`."""
        weights: dict[str, float | None] = {}
        for layer in self.writes:
            main, *others = _SUFFIXES.get(layer.kind, _SPAN_SUFFIXES)
            weights[f"{layer.key}_{main}"] = 1 / len(self.writes)
            weights |= {f"{layer.key}_{suffix}": 0.0 for suffix in others}
            if layer.kind == "texts":
                weights |= {f"{layer.key}_{suffix}": None for suffix in _CATS_DETAILS.split()}
            elif layer.kind in ("spans", "entities"):
                weights[f"{layer.key}_per_type"] = None
        return weights


def _sorted_features(bundle: str) -> str:
    features = (feature.partition("=") for feature in bundle.split("|"))
    return "|".join(sorted(f + eq + ",".join(sorted(v.split(","))) for f, eq, v in features))


_TAG_COLUMNS = ("tag", "pos")

SENTENCES = Task(
    "senter",
    (Layer("sents", "Sentences", "sentences", has_label_set=False),),
    "learnt_senter",
    component="sentencizer",
)
MULTIWORD = Task(
    "expander",
    (Layer("words", "Multiword tokens", "words", has_label_set=False),),
    "multiword_expander",
)
TAGS = Task(
    "tagger",
    (Layer("tag", "Tags", "words"), Layer("pos", "UPOS", "words")),
    "hmm_tagger",
    accurate="crf_tagger",
)
MORPHOLOGY = Task(
    "morphologizer",
    (Layer("morph", "Morphology", "words", False, normalize=_sorted_features, blank="_"),),
    "crf_morphologizer",
    reads=_TAG_COLUMNS,
)
LEMMAS = Task(
    "lemmatizer", (Layer("lemma", "Lemmas", "words", has_label_set=False),), "lookup_lemmatizer"
)
CHUNKS = Task(
    "chunk",
    (Layer("spans_chunks", "Chunks", "spans"),),
    "crf_chunker",
    untrained="regex_chunker",
    reads=_TAG_COLUMNS,
)
ENTITIES = Task(
    "ner", (Layer("ents", "Entities", "entities"),), "crf_ner", reads=_TAG_COLUMNS, is_optional=True
)
CATEGORIES = Task("textcat", (Layer("cats", "Categories", "texts"),), "naive_bayes_textcat")

TASKS = [SENTENCES, MULTIWORD, TAGS, MORPHOLOGY, LEMMAS, CHUNKS, ENTITIES, CATEGORIES]
"""Every task, in the order of a pipeline."""


def all_layers() -> list[Layer]:
    """The layers of every task."""
    return [layer for task in TASKS for layer in task.writes]
