"""What a pipeline learnt, why it annotated a text as it did, and where it is unsure.

Each component explains itself; see `pipeline.base.TableComponent`.
"""

from collections.abc import Iterable
from heapq import nsmallest
from math import inf
from typing import NamedTuple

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
from .report.html import explanation_cell, hmm_cell
from .report.trellis import Drawing, drawings

MAX_CHARACTERS = 20_000

_SHOWN_CHARACTERS = 160
_DRAWN_SENTENCES = 10


class Section(NamedTuple):
    """One component's grids, and the trellises of the first of the `n_sentences` that it saw."""

    name: str
    grids: list[Grid]
    trellises: list[list[Drawing]]
    n_sentences: int


class Explanation(list[Grid]):
    """The grids of all `sections`, each with its component's name before its title."""

    def __init__(self, sections: Iterable[Section], text: str = "") -> None:
        self.sections, self.text = [section for section in sections if section.grids], text
        super().__init__(
            grid._replace(title=": ".join(filter(None, [section.name, grid.title])))
            for section in self.sections
            for grid in section.grids
        )

    def __repr__(self) -> str:
        return f"<{len(self)} grids on {', '.join(section.name for section in self.sections)}>"

    def _repr_html_(self) -> str:
        return explanation_cell(self)


class ShownProbabilities(HMMProbabilities):
    """`HMMProbabilities`, as a notebook shows them."""

    def __repr__(self) -> str:
        return f"<HMMProbabilities of {len(self.tags):,} tags: {', '.join(self._fields)}>"

    def _repr_html_(self) -> str:
        return hmm_cell(self)


def explain_model(nlp: Language, n: int = 10, *, depth: int = 2) -> Explanation:
    """Grids of up to `n` rows on what each component has learnt.

    depth: the levels of a decision tree to show.
    """
    check_range("n", n, 1, whole=True)
    sections, detail = [], Detail(n, depth)
    for name, component in _ours(nlp).items():
        with component.lock:
            sections.append(Section(name, list(component.explain_model(detail)), [], 0))
        detail = detail._replace(tags=component.tags_given or detail.tags)
    return _at_least_one(Explanation(sections), "to look into")


def explain_text(nlp: Language, text: str, n: int = 10) -> Explanation:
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
    sections = []
    for name, component in nlp.pipeline:
        if name in ours:  # each is asked about the text as it receives it
            with ours[name].lock:
                table = ours[name].as_seen(from_docs([doc]))
                grids = list(ours[name].explain_table(table, n))
            drawn = drawings(component, table, _DRAWN_SENTENCES)
            sections.append(Section(name, grids, drawn, len(table.sentences.offsets) - 1))
        doc = component(doc)
    return _at_least_one(Explanation(sections, text), "to ask")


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
        rows.append([percent(probability, 1), labels[0], "".join(labels[1:]), excerpt])
    note = "Least certain first: labelling these teaches the model most."
    return Grid("To label next", ["Certainty", "Given", "Rival", "Text"], rows, note)


def hmm_probabilities(model: TagModel, *, by_upos: bool = False) -> HMMProbabilities:
    """The probabilities of `tagger.learnt`, for an hmm_tagger or a gibbs_tagger.

    by_upos: keep apart a tag's parts of speech, as the model and its trellis do: "IN/ADP".
    """
    hmm = getattr(model, "hmm", model)
    if not isinstance(hmm, HiddenMarkovModel):
        raise InputError("Only hmm_tagger and gibbs_tagger have an HMM's probabilities.")
    return ShownProbabilities.of(hmm, hmm.counts, by_upos)


def _ours(nlp: Language) -> dict[str, TableComponent]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TableComponent)}


def _at_least_one(grids: Explanation, purpose: str) -> Explanation:
    if not grids:
        raise InputError(
            "This pipeline has no tagger, lemmatizer, chunker or classifier of spacy-hmm-tagger "
            f"{purpose}. Give one that `train` wrote, or 'en'."
        )
    return grids
