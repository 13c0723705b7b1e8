"""What a lemmatizer learnt, and where each lemma of a text comes from."""

from collections import Counter, defaultdict

from ...grids import Grid, count, counted
from ...text.table import Table
from ..lemmas.lookup import LemmaTable
from ..lemmas.rules import Rule

_SHOWN = 3


def change_grid(model: LemmaTable, n: int) -> Grid:
    """The `n` changes from word to lemma that most distinct training words undergo."""
    words: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (word, _, pos, lemma), times in model.counts.items():
        if change := _change(model, word, lemma):
            words[change, pos][model.casing.lower(word)] += times
    rows = [
        [*kind, count(len(own)), ", ".join(word for word, _ in own.most_common(_SHOWN))]
        for kind, own in sorted(words.items(), key=lambda item: -len(item[1]))[:n]
    ]
    note = f"It knows the lemmas of {len({entry[0] for entry in model.counts}):,} words."
    return Grid("commonest changes", ["Change", "UPOS", "Words", "Examples"], rows, note)


def lemma_grid(model: LemmaTable, table: Table) -> Grid:
    """The model's lemma for each word of a table, and where it comes from."""
    rows = []
    tags = (table.of_words(name).values() for name in ("tag", "pos"))
    for word, tag, pos in zip(table.text.values(table.word_rows), *tags):
        lemma = model.lemma(word, tag, pos)
        rows.append([word, pos, lemma, _reason(model, word, pos, lemma)])
    return Grid("where each lemma comes from", ["Word", "UPOS", "Lemma", "Why"], rows)


def _reason(model: LemmaTable, word: str, pos: str, lemma: str) -> str:
    seen = Counter[str]()
    for entry in model.seen(word, pos):
        seen[f"{entry[3]} {entry[2]}".rstrip()] += model.counts[entry]
    if seen:
        return f"seen as {counted(seen.most_common(_SHOWN))}"
    change = _change(model, word, lemma)
    return f"unknown, guessed by the rule {change}" if change else "unknown, so its ending stays"


def _change(model: LemmaTable, word: str, lemma: str) -> str:
    """As "-ies > -y", in lower case; empty if there is none."""
    word, lemma = model.casing.lower(word), model.casing.lower(lemma)
    if word == lemma:
        return ""
    old_start, new_start, old_end, new_end = Rule.between(word, lemma)
    return f"{old_start}-{old_end} > {new_start}-{new_end}"
