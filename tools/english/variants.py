"""Kinds of text that the corpus lacks, made by rewriting its sentences and keeping their labels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from .treebank import Document, Sentence, Word, sentences_of, words_of

PREFIX = "variant-"
"""The name of each rewritten document starts with this."""

_SENTENCES_A_DOCUMENT = 8
_HEADLINE_LENGTHS = range(3, 10)
_HEADLINE_DEPS = set("nsubj dobj prt prep pobj compound amod nummod poss case acomp xcomp".split())
_SMALL_WORDS = set("of in on at to for by as with from 's ’s".split())
_PICTURES = [
    chr(code)
    for first, last in [
        (0x1F600, 0x1F64F),
        (0x1F300, 0x1F3F0),
        (0x1F400, 0x1F4FC),
        (0x1F680, 0x1F6C5),
        (0x1F90C, 0x1F9FF),
        (0x1FA70, 0x1FA7C),
    ]
    for code in range(first, last + 1)
]
_SIGNS = "❤☀☁☺☹✌✔✖❄⚠✈☕⚡⭐✨✅❌❗❓⚽⌛⏰♥☝➡⬆▶‼⁉"
_PEOPLE = "👍👎👏🙏👋💪🙌👌🤷🤦🏃👩👨👧👦"
_SKIN_TONES = "🏻🏼🏽🏾🏿"
_FLAG_LETTERS = [chr(code) for code in range(0x1F1E6, 0x1F200)]
_AS_EMOJI, _JOINER, _KEYCAP = "\ufe0f", "\u200d", "\u20e3"


def variants(documents: list[Document]) -> Iterator[Document]:
    """Headlines, text in capitals, commands as people type them, and messages with emoji."""
    random = Random(0)
    present = {
        (w.lemma, w.tag): w
        for w in words_of(documents)
        if w.tag in ("VBZ", "VBP") and w.form.islower() and w.form[:2] == w.lemma[:2]
    }

    def made(
        kind: str, sources: str, n: int, rewrite: Callable[[Sentence], list[Word] | None]
    ) -> Iterator[Document]:
        pool = list(sentences_of(d for d in documents if d.name.startswith(tuple(sources.split()))))
        random.shuffle(pool)
        sentences = [
            Sentence(words) for _, words in zip(range(n), filter(None, map(rewrite, pool)))
        ]
        for i in range(0, len(sentences), _SENTENCES_A_DOCUMENT):
            yield Document(f"{PREFIX}{kind}-{i}", sentences[i : i + _SENTENCES_A_DOCUMENT])

    news, chat = "ntrex onestop wikisplit gap masc", "tatoeba queries masc"
    yield from made("headline", news, 5000, lambda s: _headline(s, present, random))
    yield from made("capitals", f"{news} {chat}", 2000, _in_capitals)
    yield from made("command", "recipes tldr tatoeba", 3000, _command)
    yield from made("emoji", chat, 2500, lambda s: _with_emoji(s, random))


def _headline(
    sentence: Sentence, present: dict[tuple[str, str], Word], random: Random
) -> list[Word] | None:
    """The main clause in the present tense, without articles, mostly in Title Case."""
    words = sentence.words
    root = next(i for i, word in enumerate(words) if word.head < 0)
    subjects = [i for i, w in enumerate(words[:root]) if w.head == root and w.dep == "nsubj"]
    verb = words[root]
    if verb.pos != "VERB" or verb.tag not in ("VBD", "VBZ", "VBP") or len(subjects) != 1:
        return None
    if any(w.dep in ("ccomp", "neg") for w in sentence.dependents(root)):
        return None

    def is_kept(i: int) -> bool:
        word = words[i]
        if i == root:
            return True
        is_wanted = word.dep in _HEADLINE_DEPS or (word.tag == "TO" and word.dep == "aux")
        is_fronted = word.head == root and i < subjects[0]
        return is_wanted and not is_fronted and word.tag != "PRP$" and is_kept(word.head)

    kept = list(filter(is_kept, range(len(words))))
    tag = "VBP" if words[subjects[0]].tag in ("NNS", "NNPS") else "VBZ"
    if (
        len(kept) not in _HEADLINE_LENGTHS
        or (verb.lemma, tag) not in present
        or words[subjects[0]].pos not in ("NOUN", "PROPN")
        or words[kept[-1]].tag in ("IN", "TO", "POS")
        or any(words[i].pos in ("PRON", "DET") for i in kept)
        or any(words[i].tag == "HYPH" for i in range(kept[0], kept[-1]))
    ):
        return None
    headline = _select(words, kept)
    form = present[verb.lemma, tag]
    headline[kept.index(root)] = replace(form, head=-1, dep="root", misc="Chunk=O|NE=O")
    is_title = random.random() < 0.75
    for i, word in enumerate(headline):
        if i == 0 or (is_title and word.form not in _SMALL_WORDS):
            word.form = word.form[0].upper() + word.form[1:]
    return headline


def _in_capitals(sentence: Sentence) -> list[Word] | None:
    if not 3 <= len(sentence.words) <= 16:
        return None
    return [replace(word, form=word.form.upper()) for word in sentence.words]


def _command(sentence: Sentence) -> list[Word] | None:
    """An imperative in lower case, without its full stop."""
    first, *rest = words = sentence.words
    if first.tag != "VB" or first.head >= 0 or not 3 <= len(rest) <= 12:
        return None
    command = _without_full_stop(words)
    command[0].form = first.form.lower()
    return command


def _with_emoji(sentence: Sentence, random: Random) -> list[Word] | None:
    """Up to three emoji: mostly at the end, else between phrases."""
    if not 2 <= len(sentence.words) <= 14:
        return None
    words = sentence.words
    words = _without_full_stop(words) if random.random() < 0.6 else list(map(replace, words))
    gaps = [
        i
        for i, word in enumerate(words)
        if "=I-" not in word.misc and (i == 0 or "SpaceAfter" not in words[i - 1].misc)
    ]
    at = random.choice(gaps) if gaps and random.random() < 0.35 else len(words)
    n = random.choice([1, 1, 1, 2, 3])
    root = next(i for i, word in enumerate(words) if word.head < 0)
    for word in words:
        word.head += n * (word.head >= at)
    head = root + n * (root >= at)
    forms = [_emoji(random) for _ in range(n)]
    words[at:at] = [Word(f, f, "SYM", "SYM", "_", head, "dep", "Chunk=O|NE=O") for f in forms]
    return words


def _emoji(random: Random) -> str:
    kinds = {
        random.choice(_PICTURES): 10,
        random.choice(_SIGNS) + random.choice(["", _AS_EMOJI]): 4,
        random.choice(_PEOPLE) + random.choice(_SKIN_TONES): 2,
        _JOINER.join(random.choices(_PEOPLE, k=random.randint(2, 4))): 1,
        random.choice(_PEOPLE) + _JOINER + random.choice("♀♂") + _AS_EMOJI: 1,
        "".join(random.choices(_FLAG_LETTERS, k=2)): 2,
        random.choice("0123456789#") + _AS_EMOJI + _KEYCAP: 0.5,
    }
    return random.choices(list(kinds), list(kinds.values()))[0]


def _without_full_stop(words: list[Word]) -> list[Word]:
    last = len(words) - 1
    is_loose = words[last].form == "." and words[last].head >= 0
    is_loose &= all(word.head != last for word in words)
    return _select(words, list(range(len(words) - is_loose)))


def _select(words: list[Word], kept: list[int]) -> list[Word]:
    """Copies of some words, which include their heads, with spaces and spans mended."""
    new_index = {old: new for new, old in enumerate(kept)} | {-1: -1}
    selected = []
    for previous, i in zip([-1, *kept], kept):
        misc = words[i].misc
        if i + 1 not in new_index:
            misc = misc.replace("|SpaceAfter=No", "")
        for key in ("Chunk=", "NE="):
            # A span that has lost its first words starts here.
            if not all(f"{key}I-" in word.misc for word in words[previous + 1 : i]):
                misc = misc.replace(f"{key}I-", f"{key}B-")
        selected.append(replace(words[i], head=new_index[words[i].head], misc=misc))
    return selected
