"""The table of English word classes, from `spacy-lookups-data` and the census lists of names."""

from collections import defaultdict
from pathlib import Path

from spacy.util import load_language_data, registry

from spacy_hmm_tagger.models.names.census import load_census
from spacy_hmm_tagger.text.case import fold

_FILE = "word-classes.tsv"
_COARSE_BITS = 6  # a cluster's number holds its path from the root, lowest bit first
_RAREST = -17.5  # the log probability of a word that only its use of capitals describes
_NAME_SHARES = (0, 5e-4), (0, 1e-5, 1e-4)  # bounds, for first names and for surnames
_UNSEEN = -20.5
_CAPITAL_ODDS = (-3, -1.5, 0, 1, 2, 3)  # bounds, as log odds of a capital


def word_classes(work: Path) -> str:
    """Write the table unless it is there, and return its path. Its columns are:

    1. the forms that WordNet allows, such as "n v" for a noun or verb and "ns vs" for its -s form;
    2. how often the word has a capital, from 0 to 6;
    3. and 4. its Brown cluster in lower case, whole and coarse;
    5. and 6. the same with a capital;
    7. how common it is as a first name, and as a surname.
    """
    path = work / _FILE
    if not path.exists():
        path.write_text("".join("\t".join(row) + "\n" for row in _rows()), encoding="utf-8")
    return str(path)


def table(name: str) -> dict:
    """One of the English tables of `spacy-lookups-data`."""
    return load_language_data(registry.lookups.get("en")[name])


def _rows() -> list[list[str]]:
    clusters, log_probability, forms = (
        table("lexeme_cluster"),
        table("lexeme_prob"),
        wordnet_forms(),
    )
    words = {
        word.lower()
        for word, cluster in clusters.items()
        if (cluster or log_probability[word] > _RAREST) and word.isalpha()
    }
    rows = []
    for word in sorted(words | {word for word in forms if word.isalpha() and word in clusters}):
        if word == fold(word):
            capital = max(word.title(), word.upper(), key=lambda w: log_probability.get(w, _UNSEEN))
            odds = log_probability.get(capital, _UNSEEN) - log_probability.get(word, _UNSEEN)
            row = [word, " ".join(sorted(forms.get(word, "-")))]
            row.append(str(sum(odds > bound for bound in _CAPITAL_ODDS)))
            for cluster in clusters.get(word), clusters.get(capital):
                row += [str(cluster), str(cluster % 2**_COARSE_BITS)] if cluster else ["-", "-"]
            rows.append([*row, _as_name(word.upper())])
    return rows


def _as_name(word: str) -> str:
    female, male, surname = (names.shares.get(word, 0.0) for names in load_census())
    shares = max(female, male), surname
    return "".join(str(sum(s > b for b in bounds)) for s, bounds in zip(shares, _NAME_SHARES))


def wordnet_forms() -> dict[str, set[str]]:
    """For each word: the initial of each part of speech that it may be, with its ending if any."""
    forms = defaultdict(set)
    index, exceptions, rules = map(table, ("lemma_index", "lemma_exc", "lemma_rules"))
    for pos, initial in {"noun": "n", "verb": "v", "adj": "j", "adv": "r"}.items():
        for lemma in index[pos]:
            forms[lemma].add(initial)
            for ending, replaced in rules[pos]:
                if ending and lemma.endswith(replaced):
                    forms[lemma.removesuffix(replaced) + ending].add(initial + ending[-1])
        for word in exceptions[pos]:
            usual = {"n": "s", "v": "g" if word.endswith("ing") else "d"}
            forms[word].add(initial + usual.get(initial, word[-1]))
    return forms
