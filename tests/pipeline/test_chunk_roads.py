"""Chunks are the same however a Doc has travelled, and reading them changes nothing else."""

import pickle
from random import Random

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_hmm_tagger import write_docs
from spacy_hmm_tagger.bridge.chunks import BY_CHUNKER

TEXT = "The old ferry left a wake behind it as we slept on and on."
POS = "DET ADJ NOUN VERB DET NOUN ADP PRON SCONJ PRON VERB ADV CCONJ ADV PUNCT".split()

ROADS = {
    "fresh": lambda doc: doc,
    "copy": Doc.copy,
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_hooks"])),
    "docbin": lambda doc: next(DocBin(docs=[doc]).get_docs(doc.vocab)),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
}
every_road = pytest.mark.parametrize("road", ROADS.values(), ids=ROADS)


def chunker_keys(doc):
    return [key for key, group in doc.spans.items() if group.attrs.get(BY_CHUNKER)]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("regex_chunker", config={"grammar": "NP: {<DET>?<ADJ>*<NOUN|PRON>}"})
    return nlp


def tagged(nlp):
    doc = nlp.make_doc(TEXT)
    for token, pos in zip(doc, POS, strict=True):
        token.pos_ = pos
    return doc


def shown(spans):
    return [(span.text, span.root.text) for span in spans]


def merge(doc, start, end):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    return doc


def split(doc, i):
    token = doc[i]
    with doc.retokenize() as retokenizer:
        retokenizer.split(token, [token.text[:1], token.text[1:]], [(token, 1), (token, 1)])
    return doc


MERGED = [("The old ferry", "The old ferry"), ("a wake", "wake"), ("it", "it"), ("we", "we")]


@every_road
@pytest.mark.parametrize("then", ROADS.values(), ids=ROADS)
def test_noun_chunks_follow_a_merge_between_any_two_roads(nlp, road, then):
    doc = then(merge(road(nlp(tagged(nlp))), 0, 3))
    assert shown(doc.noun_chunks) == MERGED
    assert shown(doc.spans["chunks"]) == MERGED
    assert chunker_keys(doc) == ["chunks"]


def test_noun_chunks_from_another_process_follow_a_merge(nlp):
    for doc in nlp.pipe([tagged(nlp), tagged(nlp)], n_process=2, batch_size=1):
        assert shown(merge(doc, 0, 3).noun_chunks) == MERGED


def test_the_group_of_a_copy_follows_a_merge_unread(nlp):
    doc = merge(nlp(tagged(nlp)).copy().copy(), 0, 3)
    assert shown(doc.spans["chunks"]) == MERGED


@every_road
def test_random_merges_and_splits_give_the_chunks_of_a_fresh_doc(nlp, road):
    for seed in range(40):
        docs = [nlp(tagged(nlp)), road(nlp(tagged(nlp)))]
        for doc in docs:
            random = Random(seed)
            for _ in range(random.randint(1, 4)):
                i = random.randrange(len(doc) - 1)
                if random.random() < 0.5 and len(doc[i]) > 1:
                    split(doc, i)
                else:
                    merge(doc, i, i + 2)
        assert shown(docs[1].noun_chunks) == shown(docs[0].noun_chunks), seed


@pytest.mark.parametrize("road", [ROADS["fresh"], Doc.copy])
@pytest.mark.parametrize(
    ("read", "expected"), [(len, 3), (lambda group: group[2].text, "we")], ids=["len", "index"]
)
def test_the_group_follows_a_merge_and_splits_that_cancel_out(nlp, road, read, expected):
    doc = road(nlp(tagged(nlp)))
    assert len(doc.spans["chunks"]) == 4
    split(split(merge(doc, 2, 5), 1), 0)
    assert len(doc) == len(POS)
    assert read(doc.spans["chunks"]) == expected


def test_a_span_appended_after_a_merge_stays_on_its_words(nlp):
    doc = nlp(tagged(nlp))
    assert len(doc.spans["chunks"]) == 4
    merge(doc, 0, 3).spans["chunks"].append(Span(doc, 8, 9, "VP"))
    assert shown(doc.spans["chunks"]) == [*MERGED, ("slept", "slept")]


def test_chunks_can_be_merged_one_by_one_in_a_loop_over_the_group(nlp):
    doc = nlp(tagged(nlp))
    for chunk in doc.spans["chunks"]:
        merge(doc, chunk.start, chunk.end)
    assert [token.text for token in doc[:4]] == ["The old ferry", "left", "a wake", "behind"]


@every_road
def test_reading_noun_chunks_changes_no_other_root_and_no_merge(nlp, road):
    results = []
    for reads in (False, True):
        doc = road(nlp(tagged(nlp)))
        doc.ents = [Span(doc, 0, 3, "PRODUCT")]
        split(doc, 10)  # gives two tokens heads
        if reads:
            assert shown(doc.noun_chunks)[0] == ("The old ferry", "ferry")
        spans = [doc[a:b] for a in range(len(doc)) for b in range(a, len(doc) + 1)]
        roots = shown([*spans, *doc.ents, Span(doc, 1, 6, "NP")])
        nlp.create_pipe("merge_entities")(doc)
        results.append((roots, [(token.text, token.pos_) for token in doc]))
    assert results[0] == results[1]


def test_a_parse_that_comes_after_reading_decides_the_roots(nlp):
    doc = nlp(tagged(nlp))
    chunk = next(doc.noun_chunks)
    for token in doc[:3]:
        token.head, token.dep_ = doc[1], "dep"
    assert (chunk.root.text, doc[:3].root.text) == ("old", "old")


@pytest.mark.parametrize(
    ("format", "key"), [("jsonl", "mine"), ("conllu", "chunks"), ("chunks", "chunks")]
)
def test_writing_and_reading_leave_a_users_group_alone(nlp, tmp_path, format, key):
    doc = tagged(nlp)
    doc.spans[key] = [Span(doc, 4, 6, "NP")]
    saved = merge(doc, 0, 3).spans[key].to_bytes()
    write_docs([doc], tmp_path / "out", format=format)
    if key == "chunks":
        assert shown(doc.noun_chunks) == [("a wake", "wake")]
    assert doc.spans[key].attrs == {}
    assert doc.spans[key].to_bytes() == saved
    assert chunker_keys(doc) == []
