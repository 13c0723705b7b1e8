"""What a pipeline learnt, why it annotated a text as it did, and where it is unsure.

Each component explains itself; see `pipeline.base.TableComponent`.
"""

from collections.abc import Iterable
from heapq import nsmallest
from math import inf

from spacy.language import Language
from spacy.tokens import Doc

from ..bridge.reading import from_docs, in_batches
from ..errors import InputError, check_range
from ..grids import Cell, Excerpt, Grid, percent
from ..models.explaining.doubts import Doubt
from ..models.hmm import HiddenMarkovModel
from ..models.hmm.explaining import HMMProbabilities
from ..models.tagging import Detail, TagModel
from ..pipeline.base import TableComponent

MAX_CHARACTERS = 20_000

_SHOWN_CHARACTERS = 160


def explain_model(nlp: Language, n: int = 10, *, depth: int = 2) -> list[Grid]:
    """Grids of up to `n` rows on what each component has learnt.

    depth: the levels of a decision tree to show.
    """
    check_range("n", n, 1, whole=True)
    grids: list[Grid] = []
    detail = Detail(n, depth)
    for name, component in _ours(nlp).items():
        with component.lock:
            grids += _titled(name, component.explain_model(detail))
        detail = detail._replace(tags=component.tags_given or detail.tags)
    return _at_least_one(grids, "to look into")


def explain_text(nlp: Language, text: str, n: int = 10) -> list[Grid]:
    """Grids on each component's work on a text. `n` bounds the features shown for a classifier."""
    check_range("n", n, 1, whole=True)
    if not text.strip():
        raise InputError("The text is empty. Give a sentence, or none to explain the model itself.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text has over {MAX_CHARACTERS:,} characters, too many to explain word by word. "
            "Give a part of it, or find its least certain sentences with --uncertain."
        )
    doc, ours = nlp.make_doc(text), _ours(nlp)
    grids: list[Grid] = []
    for name, component in nlp.pipeline:
        if name in ours:  # each is asked about the text as it receives it
            with ours[name].lock:
                table = ours[name].as_seen(from_docs([doc]))
                grids += _titled(name, ours[name].explain_table(table, n))
        doc = component(doc)
    return _at_least_one(grids, "to ask")


def least_certain(
    nlp: Language, docs: Iterable[Doc], n: int = 10, *, component: str | None = None
) -> list[Doubt]:
    """The `n` distinct sentences of some unannotated Docs with the least certain word.

    component: the tagger, learnt chunker, entity model or classifier to ask; by default the first.
    """
    check_range("n", n, 1, whole=True)
    able = {name: pipe for name, pipe in _ours(nlp).items() if pipe.has_probabilities}
    name = component or next(iter(able), "")
    if name not in able:
        choices = f"Ask one of {', '.join(able)}" if able else "Give one that `train` wrote"
        raise InputError(
            f"The pipeline has no {name or 'component'} with probabilities. {choices}."
        )
    asked, later = able[name], nlp.pipe_names[nlp.pipe_names.index(name) :]
    doubts: list[Doubt] = []
    for batch in in_batches(nlp.pipe(docs, disable=later)):
        limit = doubts[-1].probability if len(doubts) == n else inf
        with asked.lock:
            found = [*asked.doubts(asked.as_seen(from_docs(batch)), limit), *doubts]
        doubts = nsmallest(n, {doubt.text: doubt for doubt in found}.values())
    return doubts


def doubt_grid(doubts: Iterable[Doubt]) -> Grid:
    rows: list[list[Cell]] = []
    for probability, text, start, end, labels in doubts:
        line = text.translate(dict.fromkeys(b"\t\r\n", " "))
        before, after = line[:start], line[end:]
        if len(before) > _SHOWN_CHARACTERS:
            before = f"…{before[-_SHOWN_CHARACTERS:]}"
        if len(after) > _SHOWN_CHARACTERS:
            after = f"{after[:_SHOWN_CHARACTERS]}…"
        excerpt = Excerpt(before, line[start:end], after)
        rows.append([percent(probability, 1), " or ".join(labels), excerpt])
    note = "Least certain first: labelling these teaches the model most."
    return Grid("To label next", ["Certainty", "Between", "Text"], rows, note)


def hmm_probabilities(model: TagModel, *, by_upos: bool = False) -> HMMProbabilities:
    """The probabilities of `tagger.learnt`, for an hmm_tagger or a gibbs_tagger.

    by_upos: keep apart a tag's parts of speech, as the model and its trellis do: "IN/ADP".
    """
    hmm = getattr(model, "hmm", model)
    if not isinstance(hmm, HiddenMarkovModel):
        raise InputError("Only hmm_tagger and gibbs_tagger have an HMM's probabilities.")
    return HMMProbabilities.of(hmm, hmm.counts, by_upos)


def _ours(nlp: Language) -> dict[str, TableComponent]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TableComponent)}


def _titled(name: str, grids: Iterable[Grid]) -> list[Grid]:
    return [grid._replace(title=f"{name}: {grid.title}" if grid.title else name) for grid in grids]


def _at_least_one(grids: list[Grid], purpose: str) -> list[Grid]:
    if not grids:
        raise InputError(
            "This pipeline has no tagger, lemmatizer, chunker or classifier of spacy-hmm-tagger "
            f"{purpose}. Give one that `train` wrote, or 'en'."
        )
    return grids
