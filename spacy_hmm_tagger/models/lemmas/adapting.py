"""Changes a lemmatizer's entries where they contradict some corrections."""

from collections import Counter, defaultdict
from dataclasses import replace

from ...text.case import compose
from ...text.combinations import PerCombination
from ...text.strings import Column
from ...text.table import Table
from .entries import Seen
from .gold import count_entries
from .guessing import Entry, known_lemmas
from .lookup import LemmaTable

# A person may correct some uses of a word and miss the rest. A rarer lemma than this is a slip.
_LEAST_SHARE = 0.1


def adapt_lemmas(model: LemmaTable, table: Table, lemmas: Column) -> LemmaTable:
    """A model that gives these lemmas to these words; `model` itself if it does already."""
    columns = table.text, table.column("tag"), table.column("pos")
    plain = Column(lemmas.strings, lemmas.ids.copy())
    plain.ids[model.context.settles(table, lemmas, PerCombination(model.lemma)(*columns))] = 0
    if corrections := _corrections(model, count_entries(table, plain)):
        model = _with_entries(model, corrections)
    context = model.context.adapted(table, lemmas, PerCombination(model.lemma)(*columns))
    return model if context is model.context else replace(model, context=context)


def _with_entries(model: LemmaTable, corrections: list[Entry]) -> LemmaTable:
    lower = model.casing.lower
    groups: dict[str, list[Seen]] = {}
    for entry in corrections:
        key = lower(compose(entry[0])) if model.guesser else entry[0]
        groups[key] = _corrected(model, groups.get(key) or model.entries.find(key), entry)
    if guesser := model.guesser:  # so that the other forms of a new word find its lemma
        new = known_lemmas((word, tag, pos, lower(lemma)) for word, tag, pos, lemma in corrections)
        known = {x: tuple(sorted({*own, *guesser.known.get(x, ())})) for x, own in new.items()}
        guesser = replace(guesser, known=guesser.known | known)
    return replace(model, entries=model.entries.updated(groups), guesser=guesser)


def _corrections(model: LemmaTable, counts: dict[Entry, int]) -> list[Entry]:
    """The entries to add, with their tags as the model reads them; the least exact first."""
    uses: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for (word, tag, pos, lemma), count in counts.items():
        pos = model.pos_of_tag.get(f" {pos}") or model.pos_of_tag.get(tag, "")
        uses[(word, tag, pos) if model.guesser else (word, "", "")][lemma] += count
    found = []
    for use, own in uses.items():
        least = _LEAST_SHARE * own.total()
        del own[model.lemma(*use)]
        found += [(*use, lemma) for lemma, count in own.most_common(1) if count >= least]
    return sorted(found, key=lambda entry: sum(map(bool, entry)))


def _corrected(model: LemmaTable, entries: list[Seen], correction: Entry) -> list[Seen]:
    """The entries of a word in all its spellings, with a correction that outvotes them."""
    word, tag, pos, lemma = correction
    lower = model.casing.lower
    wrong = lower(model.lemma(word, tag, pos))

    def agrees(entry: Seen) -> bool:
        return tag in ("", entry[1]) and pos in ("", entry[2])

    def is_wrong(entry: Seen) -> bool:
        return agrees(entry) and (bool(tag and pos) or lower(entry[3]) == wrong)

    # Where tags are missing, an entry that has the lemma already shows which of them was meant.
    is_new = all(entry[3] != lemma for entry in filter(agrees, entries))
    if (tag and pos) or is_new or wrong == lower(lemma):
        spelt = {(word, *entry[1:3], lemma, 1) for entry in filter(is_wrong, entries)}
        entries = sorted(spelt) + [
            (*entry[:3], lemma, entry[4])
            if is_wrong(entry) and (entry[0] == word or lower(entry[3]) == wrong != lower(lemma))
            else entry
            for entry in entries
        ]
    n_rivals = sum(entry[4] for entry in filter(agrees, entries) if entry[3] != lemma)
    return [*entries, (*correction, 1 + n_rivals)]
