import pickle
import subprocess
import sys
import warnings

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.training import Example

from spacy_hmm_tagger import InputError, install_noun_chunks
from spacy_hmm_tagger.bridge.chunks import get_chunks
from spacy_hmm_tagger.bridge.reading import read_corpus
from spacy_hmm_tagger.grammar.builtin import BUILTIN
from spacy_hmm_tagger.grammar.word_order import grammar_for

FERRY = "the/DT old/JJ ferry/NN left/VBD a/DT wake/NN"
PENN = "NP: {<DT>?<JJ>*<NN>+}"


def tagged(nlp, text):
    words, tags = zip(*(word.rsplit("/", 1) for word in text.split(" ")))
    is_upos = all(tag in spacy.parts_of_speech.IDS for tag in tags)
    return Doc(nlp.vocab, words=list(words), **{"pos" if is_upos else "tags": list(tags)})


def pipeline(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("regex_chunker", config=config)
    return nlp


def phrases(doc):
    return [(chunk.text, chunk.root.text) for chunk in doc.noun_chunks]


@pytest.fixture(scope="module")
def english():
    return pipeline()


@pytest.fixture
def from_text():
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    nlp.add_pipe("regex_chunker")
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a/DET very/ADV touching/VERB relationship/NOUN", ["a very touching relationship"]),
        ('the/DET "/PUNCT old/ADJ "/PUNCT ferry/NOUN', ['the " old " ferry']),
        ("the/DET ran/VERB a/DET", []),
        (
            "Annual/ADJ report/NOUN \n\n/SPACE Sales/NOUN figures/NOUN",
            ["Annual report", "Sales figures"],
        ),
        ("the/DET garden/NOUN \n/SPACE gate/NOUN", ["the garden \n gate"]),
        ("my/PRON aunt/NOUN 's/PART broken/VERB clock/NOUN", ["my aunt 's broken clock"]),
        (
            "gave/VERB her/PRON the/DET well/ADV -/PUNCT worn/VERB map/NOUN",
            ["her", "the well - worn map"],
        ),
        (
            "cold/ADJ and/CCONJ wet/ADJ days/NOUN and/CCONJ nights/NOUN",
            ["cold and wet days", "nights"],
        ),
        ("there/PRON was/VERB a/DET storm/NOUN yesterday/NOUN", ["a storm"]),
        ("gave/VERB the/DET children/NOUN sweets/NOUN", ["the children", "sweets"]),
        ("sent/VERB the/DET sales/NOUN report/NOUN", ["the sales report"]),
        ("made/VERB the/DET guest/NOUN hot/ADJ soup/NOUN", ["the guest", "hot soup"]),
        ("During/ADP the/DET war/NOUN prices/NOUN rose/VERB", ["the war", "prices"]),
        ("After/SCONJ the/DET rain/NOUN clouds/NOUN left/VERB ,/PUNCT", ["the rain clouds"]),
        ("a/DET 5/NUM %/SYM pay/NOUN cut/NOUN", ["a 5 % pay cut"]),
        ("sold/VERB the/DET last/ADJ two/NUM", ["the last two"]),
        ("no/DET one/PRON knew/VERB what/PRON kind/NOUN", ["no one", "what kind"]),
        ("pizza/NOUN 🍕/NOUN cake/NOUN 🎂/SYM -/PUNCT tea/NOUN", ["pizza", "cake", "tea"]),
    ],
)
def test_english(english, text, expected):
    assert [chunk.text for chunk in english(tagged(english, text)).noun_chunks] == expected


@pytest.mark.parametrize(
    ("lang", "config", "text", "expected"),
    [
        ("en", {"grammar": PENN}, FERRY, [("the old ferry", "ferry"), ("a wake", "wake")]),
        (
            "pl",
            {"grammar": "NP: {<ADJ>*<NOUN>+}"},
            "stary/ADJ most/NOUN runął/VERB",
            [("stary most", "most")],
        ),
        ("de", {}, "die/DET alte/ADJ Fähre/NOUN rot/ADJ", [("die alte Fähre", "Fähre")]),
        ("it", {}, "il/DET treno/NOUN merci/NOUN lento/ADJ", [("il treno merci lento", "treno")]),
        ("xx", {"grammar": "adjective_after"}, "xe/NOUN lửa/NOUN cũ/ADJ", [("xe lửa cũ", "xe")]),
        ("xx", {"head": "first"}, "xe/NOUN lửa/NOUN", [("xe lửa", "xe")]),
        ("en", {"grammar": "NP: {<.*>+}"}, "roof/NN of/IN house/NN", [("roof of house", "roof")]),
        (
            "tr",
            {"grammar": "NP: {<NOUN|ADP>+}"},
            "buz/NOUN gibi/ADP su/NOUN",
            [("buz gibi su", "su")],
        ),
    ],
)
def test_phrases_and_heads_in_any_language(lang, config, text, expected):
    nlp = pipeline(lang, **config)
    doc = nlp(tagged(nlp, text))
    assert [(chunk.text, chunk.root.text) for chunk in doc.spans["chunks"]] == expected
    (restored,) = DocBin(docs=[doc]).get_docs(nlp.vocab)
    copies = [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
    ]
    for same in [doc, restored, *copies]:
        assert phrases(same) == expected


def test_tests_on_lemma_tag_and_pos():
    nlp = pipeline(grammar='NP: {<ADJ><NOUN lemma="boat" tag="NNS">}')
    doc = tagged(nlp, "small/ADJ boats/NOUN pass/VERB tall/ADJ cliffs/NOUN")
    for token in doc:
        token.tag_ = "NNS"
    with pytest.raises(InputError, match="lemmatizer"):
        nlp(doc)
    for token in doc:
        token.lemma_ = token.text.removesuffix("s")
    assert phrases(nlp(doc)) == [("small boats", "boats")]


def test_a_doc_without_the_attribute_is_an_error(english):
    with pytest.raises(InputError, match=r"token\.pos_"):
        english(tagged(english, FERRY))
    assert [len(doc.spans["chunks"]) for doc in english.pipe(["", "  "])] == [0, 0]


def test_an_unknown_name_lists_the_built_in_grammars():
    with pytest.raises(InputError, match="adjective_after"):
        pipeline(grammar="italian")


@pytest.mark.parametrize("config", [{}, {"grammar": "adjective_after"}])
def test_a_saved_pipeline_keeps_the_text_of_a_built_in_grammar(config, tmp_path, monkeypatch):
    nlp, text = pipeline(**config), "the/DET old/ADJ ferry/NOUN boat/NOUN"
    expected, data = phrases(nlp(tagged(nlp, text))), nlp.to_bytes()
    nlp.to_disk(tmp_path)
    name = config.get("grammar", "english")
    monkeypatch.setitem(BUILTIN, name, "NP: {<ADJ>}")  # as an upgrade might
    for opened in spacy.load(tmp_path), pipeline(**config).from_bytes(data):
        assert phrases(opened(tagged(opened, text))) == expected
    own = spacy.load(tmp_path, config={"components.regex_chunker.grammar": "NP: {<DET>}"})
    assert phrases(own(tagged(own, text))) == [("the", "the")]

    file = tmp_path / "regex_chunker" / f"{name}.txt"
    for damaged in b"", b"NP: {", b"\xff":
        file.write_bytes(damaged)
        with pytest.raises(ValueError, match=f"{name}.txt cannot be used"):
            spacy.load(tmp_path)
    file.unlink()  # as in a pipeline that holds only the name
    older = spacy.load(tmp_path)
    assert phrases(older(tagged(older, text))) == [("old", "old")]


def test_noun_chunks_are_the_innermost():
    nlp = pipeline(grammar="NP: {<NN>}\nPP: {<IN><NP>}\nNP: {<NP><PP>}\nNP: {<NP>}")
    doc = nlp(tagged(nlp, "roof/NN of/IN house/NN"))
    assert get_chunks(doc, "chunks") == [
        (0, 3, "NP"), (0, 3, "NP"), (0, 1, "NP"), (1, 3, "PP"), (2, 3, "NP"),
    ]  # fmt: skip
    assert [chunk.text for chunk in doc.noun_chunks] == ["roof", "house"]
    assert [chunk.text for chunk in doc[1:].noun_chunks] == ["house"]
    assert [chunk.root.text for chunk in doc.spans["chunks"] if chunk.label_ == "PP"] == ["of"]


@pytest.mark.parametrize(
    "config", [{"grammar": "VP: {<VBD>}"}, {"grammar": PENN, "noun_chunks": False}]
)
def test_noun_chunks_can_be_left_alone(config):
    nlp = pipeline(**config)
    with pytest.raises(ValueError, match="E029"):
        phrases(nlp(tagged(nlp, FERRY)))


def test_a_parse_keeps_its_roots_and_serves_unchunked_docs(english):
    words, pos, deps = ["attorney", "general"], ["NOUN"] * 2, ["ROOT", "dep"]
    doc = Doc(english.vocab, words=words, pos=pos, heads=[0, 0], deps=deps)
    assert phrases(doc) == [("attorney", "attorney")]
    assert phrases(english(doc)) == [("attorney general", "attorney")]


def test_no_chunk_crosses_a_sentence_or_a_doc():
    nlp = pipeline(grammar="NP: {<.*>+}")
    own = Doc(nlp.vocab, words=list("abc"), tags=["N"] * 3, sent_starts=[True, False, True])
    docs = [own, tagged(nlp, "\n/_SP a/N ./. b/N"), Doc(nlp.vocab), tagged(nlp, "c/N")]
    assert [[chunk[:2] for chunk in get_chunks(doc, "chunks")] for doc in nlp.pipe(docs)] == [
        [(0, 2), (2, 3)], [(1, 3), (3, 4)], [], [(0, 1)],
    ]  # fmt: skip


def test_explain_names_each_rule():
    nlp = pipeline(grammar="NP: {<DT><JJ><NN>}\n{<DT><NN>}")
    doc = tagged(nlp, FERRY)
    explained = nlp.get_pipe("regex_chunker").explain(doc)
    assert [(span.text, rule.line) for span, rule in explained] == [
        ("the old ferry", 1),
        ("a wake", 2),
    ]
    assert not doc.spans


def test_scores_skip_docs_that_are_not_annotated():
    nlp = pipeline(grammar=PENN, spans_key="np")
    gold = tagged(nlp, FERRY)
    gold.spans["np"] = [Span(gold, 0, 3, "NP")]
    scores = nlp.evaluate([Example(tagged(nlp, FERRY), doc) for doc in (gold, tagged(nlp, FERRY))])
    assert (scores["spans_np_p"], scores["spans_np_r"]) == (0.5, 1)
    assert scores["spans_np_per_type"]["NP"]["p"] == 0.5


def test_another_vocab_and_a_memory_zone(from_text):
    with from_text.memory_zone():
        data = DocBin(docs=[from_text("A comic book fell.")]).to_bytes()
    assert phrases(from_text("A comic book fell.")) == [("A comic book", "book")]
    other = spacy.blank("xx")
    install_noun_chunks(other)
    (doc,) = DocBin().from_bytes(data).get_docs(other.vocab)
    assert phrases(doc) == [("A comic book", "book")]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_saved_pipeline_in_several_processes(from_text, tmp_path, method):
    from_text.to_disk(tmp_path)
    script = f"""
import multiprocessing, pickle, spacy
multiprocessing.set_start_method({method!r})
nlp = pickle.loads(pickle.dumps(spacy.load({str(tmp_path)!r})))
docs = nlp.pipe(["I read a comic book."] * 2, n_process=2, batch_size=1)
print([[(chunk.text, chunk.root.text) for chunk in doc.noun_chunks] for doc in docs])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == str([[("I", "I"), ("a comic book", "book")]] * 2)


@pytest.mark.parametrize(
    ("entity", "text", "expected"),
    [
        ("Acme Corp.", "Acme Corp. hired the old captain", ["Acme Corp.", "the old captain"]),
        ("Bank of Spain", "The Bank of Spain hired a man", ["The Bank of Spain", "a man"]),
    ],
)
def test_chunks_follow_their_words_through_merge_entities(from_text, entity, text, expected):
    from_text.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": entity}])
    from_text.add_pipe("merge_entities")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        restored = Doc(from_text.vocab).from_bytes(from_text(text).to_bytes())
    for doc in (from_text(text), restored):
        assert [chunk.text for chunk in doc.spans["chunks"]] == expected
        assert [chunk.text for chunk in doc.noun_chunks] == expected


def test_a_restored_doc_can_be_retokenized(english):
    doc = english(tagged(english, "old/ADJ men/NOUN saw/VERB us/PRON")).copy()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert [chunk.text for chunk in doc.noun_chunks] == ["old men", "us"]


@pytest.mark.parametrize(
    ("labels", "tokens", "chunks"),
    [
        (None, ["sat/VBD", "on the mat/IN", "./."], ["on the mat"]),
        (["NP"], ["sat/VBD", "on/IN", "the mat/NN", "./."], ["on the mat", "the mat"]),
    ],
)
def test_merge_chunks_mends_every_group(labels, tokens, chunks):
    nlp = pipeline(grammar="NP: {<DT><NN>}\nPP: {<IN><NP>}")
    nlp.add_pipe("merge_chunks", config={"labels": labels})
    doc = tagged(nlp, "sat/VBD on/IN the/DT mat/NN ./.")
    doc.spans["mine"] = [Span(doc, 4, 5, "END", kb_id="Q1"), Span(doc, 3, 4), doc[:], doc[4:4]]
    doc.spans["mine"].attrs["by"] = "me"
    (doc,) = DocBin(docs=[nlp(doc)]).get_docs(nlp.vocab)
    assert [f"{token.text}/{token.tag_}" for token in doc] == tokens
    assert [span.text for span in doc.spans["chunks"]] == chunks
    assert [span.text for span in doc.spans["mine"]] == [".", "sat on the mat .", ""]
    assert (doc.spans["mine"][0].kb_id_, doc.spans["mine"].attrs) == ("Q1", {"by": "me"})


def test_merge_chunks_is_the_same_whether_or_not_the_spans_were_read(sample):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    nlp.add_pipe("regex_chunker", config={"grammar": "NP: {<DT><JJ>*<NN>}\nPP: {<IN><NP>}"})
    other = {"grammar": "X: {<.*>{3}}", "spans_key": "other"}
    nlp.add_pipe("regex_chunker", "other", config=other)
    merge, text = nlp.create_pipe("merge_chunks"), (sample / "sample.txt").read_text("utf-8")
    fresh, read = nlp(text), nlp(text)
    assert all(map(list, read.spans.values()))
    assert merge(fresh).to_json() == merge(read).to_json()
    assert len(fresh) < len(nlp(text))


@pytest.mark.parametrize(
    ("words", "ents", "expected"),
    [
        ("the/DT Oslo/NN ferry/NN", "O B-LOC O", []),
        ("Oslo/NN ferry/NN", "B-LOC O", []),
        ("the/DT Acme/NN Group/NN", "O B-ORG I-ORG", ["the Acme Group"]),
        ("a/DT Bank/NN of/IN New/NN York/NN", "O B-X I-X I-X I-X", ["a Bank of New York"]),
    ],
)
def test_a_merged_token_is_in_the_entity_of_its_head(words, ents, expected):
    nlp = pipeline(grammar="NP: {<DT>?<NN>+}")
    nlp.add_pipe("merge_chunks")
    words, tags = zip(*(word.split("/") for word in words.split()))
    doc = nlp(Doc(nlp.vocab, list(words), tags=list(tags), ents=ents.split()))
    assert [entity.text for entity in doc.ents] == expected


def test_merge_chunks_needs_a_chunker():
    nlp = spacy.blank("en")
    nlp.add_pipe("merge_chunks")
    with pytest.raises(InputError, match="Put a chunker"):
        nlp("a b")


def test_the_corpus_decides_the_order_of_adjective_and_noun(english):
    after, before = (tagged(english, t) for t in ("a/NOUN b/ADJ", "b/ADJ a/NOUN"))
    assert grammar_for(read_corpus([after] * 9 + [before], ["pos"]), "xx") == "adjective_after"
    assert grammar_for(read_corpus([after] + [before] * 9, ["pos"]), "it") == "adjective_before"
    assert grammar_for(read_corpus([], ["pos"]), "it") == "adjective_after"
    assert grammar_for(read_corpus([before] * 9, ["pos"]), "en") == "english"


def test_edits_to_the_group_are_seen():
    nlp = pipeline(grammar=PENN)
    docs = [nlp(tagged(nlp, FERRY)) for _ in range(4)]
    extra = [Span(doc, 3, 4, "VP") for doc in docs]
    docs[0].spans["chunks"].append(extra[0])
    docs[1].spans["chunks"].extend([extra[1]])
    docs[2].spans["chunks"] += [extra[2]]
    docs[3].spans["chunks"][1] = extra[3]
    assert [get_chunks(doc, "chunks")[-1] for doc in docs] == [(3, 4, "VP")] * 4


def test_a_fresh_group_serves_wherever_a_plain_one_does():
    nlp = pipeline(grammar=PENN)
    for use in (
        lambda doc, group: doc.spans.setdefault("plain") + group,
        lambda doc, group: group + doc.spans.setdefault("plain"),
        lambda doc, group: SpanGroup(doc, spans=group),
        lambda doc, group: SpanGroup(doc).from_bytes(group.to_bytes()),
        lambda doc, group: group.copy(),
    ):
        doc = nlp(tagged(nlp, FERRY))
        assert [span.text for span in use(doc, doc.spans["chunks"])] == ["the old ferry", "a wake"]
    assert len(nlp(tagged(nlp, FERRY)).spans["chunks"]) == 2
