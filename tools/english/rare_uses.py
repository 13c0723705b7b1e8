"""Made-up sentences for constructions that a large corpus still has too few of."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from .treebank import Sentence, Word
from .word_classes import wordnet_forms

_SHORT = range(3, 13)
# A verb's tag; the tag of the nouns that may stand in for it, and WordNet's name for the form.
_STAND_INS = {"VB": ("NN", "v"), "VBP": ("NN", "v"), "VBZ": ("NNS", "vs")}
_NOUNS = ("NN", "NNS")
_COMPOUNDS = (["det", "compound"], ["poss", "compound"])
_ONLY_PEOPLE = {
    *(("nsubj", verb) for verb in "ask think want know believe decide agree like love".split()),
    *(("dobj", verb) for verb in "thank invite persuade encourage marry hire".split()),
}


def nouns_as_verbs(corpus: list[Sentence], random: Random, share: float) -> Iterator[Sentence]:
    """Short sentences whose verb is replaced by one that the corpus mostly has as a noun.

    They teach that after "can", or at the head of a command or a headline, context decides.
    """
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for word in (word for sentence in corpus for word in sentence.words if word.form.islower()):
        tags[word.form][word.tag] += 1
    forms = wordnet_forms()
    choices = {
        tag: [
            w for w, n in tags.items() if form in forms.get(w, ()) and 2 * n[noun] > n.total() > 3
        ]
        for tag, (noun, form) in _STAND_INS.items()
    }
    for words in (sentence.words for sentence in corpus if len(sentence.words) in _SHORT):
        for i, word in enumerate(words):
            if _is_plainly_verb(words, i) and random.random() < share:
                form = random.choice(choices[word.tag])
                verb = replace(word, form=form.capitalize() if word.form.istitle() else form)
                yield Sentence([*words[:i], verb, *words[i + 1 :]])


def _is_plainly_verb(words: list[Word], i: int) -> bool:
    word = words[i]
    if word.pos != "VERB" or word.tag not in _STAND_INS or word.form.isupper():
        return False
    following = words[i + 1].tag if i + 1 < len(words) else ""
    if i == 0:
        return word.tag == "VB" and following in ("DT", "PRP$", "PRP")
    is_headline = word.form.istitle() and word.head < 0
    return is_headline or words[i - 1].tag == "MD" or (word.tag, words[i - 1].tag) == ("VBP", "NNS")


def in_lower_case(corpus: list[Sentence], random: Random, share: float) -> Iterator[Sentence]:
    """Short sentences without names, as typed in haste.

    Training hides the capitals of names now and then, so a tagger would see too many in such text.
    """
    for words in (sentence.words for sentence in corpus if len(sentence.words) in _SHORT):
        if not any(word.tag.startswith("NNP") for word in words) and random.random() < share:
            kept = words[:-1] if words[-1].form == "." else words
            yield Sentence([replace(word, form=word.form.lower()) for word in kept])


def touching_phrases(corpus: list[Sentence], random: Random, n: int) -> Iterator[Sentence]:
    """`n` of each kind in which two chunks meet with nothing between, made from the corpus's parts.

    The kinds are "gave the boy sweets" and "After the storm farmers came". Sentences such as
    "gave the school books" keep the verb from deciding alone.
    """
    people, things, compounds, openings, gifts, clauses = [], [], [], [], [], []
    for words in (sentence.words for sentence in corpus if len(sentence.words) <= 25):
        chunks = _chunks(words)
        for (start, end), following in zip(chunks, [*chunks[1:], None]):
            chunk, head = words[start:end], words[end - 1]
            if (
                head.dep == "dative"
                and head.head == start - 1
                and following
                and following[0] == end
            ):
                gifts.append((words[:start], words[following[1] :]))
            if head.tag not in _NOUNS or len(chunk) > 3:
                continue
            is_bare = len(chunk) == 1 or [word.tag for word in chunk[:-1]] == ["JJ"]
            is_person = head.dep == "dative" or (head.dep, words[head.head].lemma) in _ONLY_PEOPLE
            if is_person and chunk[0].tag in ("DT", "PRP$"):
                people.append(_uncapitalised(chunk))
            elif head.dep == "dobj" and [word.dep for word in chunk[:-1]] in _COMPOUNDS:
                compounds.append(chunk)
            elif is_bare and head.dep == "dobj":
                things.append(chunk)
            elif is_bare and head.dep == "nsubj" and head.tag == "NNS" and head.head == end:
                clauses.append(_uncapitalised(words[start:]))
            elif start == 1 and words[0].pos == "ADP" and words[end:] and words[end].form == ",":
                openings.append(words[:end])
    for _ in range(n):
        before, after = random.choice(gifts)
        middle = [*random.choice(people), *random.choice(things)]
        yield Sentence([*before, *middle, *after])
        yield Sentence([*before, *random.choice(compounds), *after])
        yield Sentence([*random.choice(openings), *random.choice(clauses)])


def mark_counted_phrases(corpus: list[Sentence]) -> None:
    """Make chunks of phrases such as "the last two", which the teacher's rules pass over."""
    for words in (sentence.words for sentence in corpus):
        for i in range(2, len(words)):
            phrase = article, adjective, number = words[i - 2 : i + 1]
            if (
                (article.dep, adjective.dep, number.tag) == ("det", "amod", "CD")
                and article.head == adjective.head == i
                and all("Chunk=O" in word.misc for word in phrase)
            ):
                for word, place in zip(phrase, "BII"):
                    word.misc = word.misc.replace("Chunk=O", f"Chunk={place}-NP")


def _chunks(words: list[Word]) -> list[tuple[int, int]]:
    bounds = [*(i for i, word in enumerate(words) if "Chunk=I" not in word.misc), len(words)]
    return [(start, end) for start, end in pairwise(bounds) if "Chunk=B" in words[start].misc]


def _uncapitalised(words: list[Word]) -> list[Word]:
    return [replace(words[0], form=words[0].form.lower()), *words[1:]]
