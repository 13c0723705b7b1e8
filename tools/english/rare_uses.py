"""Made-up sentences for constructions that a large corpus still has too few of."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from .treebank import Sentence, Word
from .word_classes import wordnet_forms

_SHORT = range(3, 13)
# A verb's tag; the tag of the nouns that may stand in for it, and WordNet's name for the form.
_STAND_INS = {"VB": ("NN", "v"), "VBP": ("NN", "v"), "VBZ": ("NNS", "vs")}
_NOUNS = ("NN", "NNS")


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


def touching_phrases(corpus: list[Sentence]) -> Iterator[Sentence]:
    """Sentences in which two noun phrases meet with nothing between, as in "gave the boy sweets".

    They lose the article of a second object, or the comma between an opening phrase and a subject.
    """
    for words in (sentence.words for sentence in corpus if len(sentence.words) <= 30):
        for i in range(1, len(words) - 1):
            before, word, after = words[i - 1 : i + 2]
            if before.tag not in _NOUNS or "Chunk=O" in before.misc or after.tag not in _NOUNS:
                continue
            is_article = before.dep == "dative" and word.tag in ("DT", "PRP$", "CD")
            opens = words[0].tag == "IN" and before.dep == "pobj" and before.head == 0
            if is_article or (opens and word.tag in (",", "DT") and after.dep == "nsubj"):
                first = replace(after, misc=after.misc.replace("Chunk=I", "Chunk=B"))
                yield Sentence([*words[:i], first, *words[i + 2 :]])
