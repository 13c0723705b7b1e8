"""What a lemmatizer learnt, and where each lemma of a text comes from."""

from collections import Counter, defaultdict

from spacy.tokens import Doc

from ...grids import Grid, count, counted
from ...models.lemmas.lookup import LemmaTable
from ...models.lemmas.rules import Rule

_SHOWN = 3


def change_table(name: str, model: LemmaTable, n: int) -> Grid:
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
    return Grid(f"{name}: commonest changes", ["Change", "UPOS", "Words", "Examples"], rows, note)


def lemma_table(name: str, model: LemmaTable, doc: Doc) -> Grid:
    """The model's lemma for each word of a Doc that is tagged as the lemmatizer receives it."""
    rows = []
    for token in doc:
        if not token.is_space:
            lemma = model.lemma(token.text, token.tag_, token.pos_)
            rows.append(
                [token.text, token.pos_, lemma, _reason(model, token.text, token.pos_, lemma)]
            )
    return Grid(f"{name}: where each lemma comes from", ["Word", "UPOS", "Lemma", "Why"], rows)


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
