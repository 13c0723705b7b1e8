"""What a lemmatizer learnt, and where each lemma of a text comes from."""

from collections import Counter, defaultdict

from ...grids import Grid, count, counted
from ...text.strings import Column
from ...text.table import Table
from ..lemmas.lookup import LemmaTable
from ..lemmas.rules import Rule

_SHOWN = 3


def change_grid(model: LemmaTable, n: int) -> Grid:
    """The `n` changes from word to lemma that most distinct training words undergo."""
    words: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, _, pos, lemma, times in model.entries.rows:
        if change := _change(model, word, lemma):
            words[change, pos][model.casing.lower(word)] += times
    rows = [
        [*kind, count(len(own)), ", ".join(word for word, _ in own.most_common(_SHOWN))]
        for kind, own in sorted(words.items(), key=lambda item: -len(item[1]))[:n]
    ]
    note = f"It knows the lemmas of {len({entry[0] for entry in model.entries.rows}):,} words."
    return Grid("commonest changes", ["Change", "UPOS", "Words", "Examples"], rows, note)


def lemma_grid(model: LemmaTable, table: Table, lemmas: Column) -> Grid:
    """The lemmas that the model gave the words of a table, and where each comes from."""
    columns = (table.text, table.column("tag"), table.column("pos"), lemmas)
    rows = [
        [word, pos, lemma, _reason(model, word, tag, pos, lemma)]
        for word, tag, pos, lemma in zip(*(column.values(table.word_rows) for column in columns))
    ]
    return Grid("where each lemma comes from", ["Word", "UPOS", "Lemma", "Why"], rows)


def _reason(model: LemmaTable, word: str, tag: str, pos: str, lemma: str) -> str:
    seen = Counter[str]()
    for _, _, seen_pos, seen_lemma, times in model.seen(word, tag, pos):
        seen[f"{seen_lemma} {seen_pos}".rstrip()] += times
    if seen:
        by_context = ", and chosen by context" * (lemma != model.lemma(word, tag, pos))
        return f"seen as {counted(seen.most_common(_SHOWN))}{by_context}"
    change = _change(model, word, lemma)
    reason = f"unknown, guessed by the rule {change}" if change else "unknown, so its ending stays"
    is_known = model.guesser and model.guesser.is_known(model.casing.lower(lemma), "")
    return reason + ", which gives a known lemma" * bool(is_known)


def _change(model: LemmaTable, word: str, lemma: str) -> str:
    """As "-ies > -y", in lower case; empty if there is none."""
    word, lemma = model.casing.lower(word), model.casing.lower(lemma)
    if word == lemma:
        return ""
    old_start, new_start, old_end, new_end = Rule.between(word, lemma)
    return f"{old_start}-{old_end} > {new_start}-{new_end}"
