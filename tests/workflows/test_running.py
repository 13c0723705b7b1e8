from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError, load, read_docs, write_docs
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.corpora import WRITE_FORMATS, read_pieces, render, render_table
from spacy_hmm_tagger.pipeline.fast_tokenizer import FastTokenizer
from spacy_hmm_tagger.workflows.ready_made import open_pipeline, with_fast_tokenizer
from spacy_hmm_tagger.workflows.running import Runner
from spacy_hmm_tagger.workflows.tag.run import annotate

CORPUS = Path(__file__).parents[2] / "corpus"
ODD = '  An owl of mine\tsaid "hoo\\"  .\xa0\n- a cat\n- =1+2\u2028東京 😀\n\n\n...\n\nIt can\'t. '
TOKENS = st.tuples(
    st.sampled_from(["a", ".", "。", '"', ",", "\n"]), st.sampled_from([0, 0, 1, -1])
)
SENTENCIZED = with_fast_tokenizer(spacy.blank("en"))
SENTENCIZED.add_pipe("sentencizer")


@given(st.lists(st.lists(TOKENS, max_size=8), min_size=1, max_size=4), st.booleans())
def test_sentences_are_the_sentencizers(texts, overwrite):
    nlp = SENTENCIZED
    nlp.get_pipe("sentencizer").__init__(overwrite=overwrite)
    docs = [Doc(nlp.vocab, [w for w, _ in t], sent_starts=[s for _, s in t]) for t in texts]
    found = Runner(nlp).annotate(from_docs(docs)).column("sent_start").values()
    assert found == from_docs(list(nlp.pipe(docs))).column("sent_start").values()


def relating():
    nlp = load("en")
    nlp.remove_pipe("regex_chunker")
    grammar = "NP: {<DET>?<ADJ>*<NOUN>+}\nPP: {<ADP><NP>}"
    nlp.add_pipe("regex_chunker", config={"grammar": grammar, "spans_key": "phrases"})
    pattern = {"label": "after", "subject": "NP", "between": "<.*>*", "object": "PP"}
    nlp.add_pipe("regex_relations", config={"patterns": [pattern], "spans_key": "phrases"})
    return nlp


def classifying():
    nlp = with_fast_tokenizer(spacy.blank("en"))
    nlp.add_pipe("naive_bayes_textcat").fit(read_docs(CORPUS / "reviews.csv", nlp))
    return nlp


def learnt():
    tokenizer = {"@tokenizers": "spacy_hmm_tagger.LearntTokenizer.v1"}
    nlp = spacy.blank("fr", config={"nlp": {"tokenizer": tokenizer}})
    docs = list(read_docs(CORPUS / "train.conllu", nlp))
    for doc in docs:
        doc.ents = [doc[t.i : t.i + 1].char_span(0, len(t), "X") for t in doc if t.pos_ == "NOUN"]
    nlp.tokenizer.fit(docs)
    for factory in "hmm_tagger", "crf_chunker", "crf_ner":
        nlp.add_pipe(factory).fit(docs)
    return nlp


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "odd.txt").write_text(ODD, "utf-8")
    (folder / "rows.jsonl").write_text('{"text": ""}\n{"text": " ", "n": 1.10}\n{"text": "Hi."}')
    nlp = spacy.blank("en")
    for name in "gold.spacy", "gold.jsonl", "gold.iob":
        write_docs(read_docs(CORPUS / "dev.conllu", nlp), folder / name)
    files = [*folder.iterdir(), *(CORPUS / x for x in ("sample.txt", "reviews.csv", "dev.conllu"))]
    tokenized = read_pieces(CORPUS / "sample.txt", tokenized=True)
    return [*tokenized, *(piece for file in files for piece in read_pieces(file))]


def outcome(write, *arguments):
    try:
        return write(*arguments)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("make", [lambda: load("en"), relating, classifying, learnt])
def test_tables_give_the_bytes_of_docs_and_leave_the_vocab_alone(make, pieces):
    nlp = make()
    runner, n_strings = Runner(nlp), len(nlp.vocab.strings)
    tables = list(map(runner.table, pieces))
    assert not runner.needs_docs and len(nlp.vocab.strings) == n_strings
    assert make is not relating or any(len(table.spans["relations"]) for table in tables)
    for piece, table in zip(pieces, tables):
        docs = list(runner.docs(piece))
        for format in set(WRITE_FORMATS) - {"spacy"}:
            ours = outcome(render_table, table, format, nlp.lang)
            assert ours == outcome(render, docs, format), (piece.file, format)


def test_other_components_get_docs(pieces):
    nlp = load("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "NO", "pattern": [{"NORM": "not"}]}])
    runner = Runner(nlp)
    table = runner.table(next(piece for piece in pieces if piece.file.endswith("odd.txt")))
    assert runner.needs_docs and table.text.values(table.entities.starts) == ["n't"]


def test_an_opened_pipeline_has_the_fast_tokenizer(tmp_path):
    nlp = spacy.blank("en")
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    nlp.to_disk(tmp_path)
    opened = open_pipeline(tmp_path)
    assert type(opened.tokenizer) is FastTokenizer and len(opened("gimme")) == 2


@pytest.mark.parametrize("factory", ["sentencizer", "entity_ruler"])
@pytest.mark.filterwarnings("ignore:.*W036")
def test_chunks_need_a_chunker_or_a_parser(tmp_path, factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    nlp.to_disk(tmp_path / "model")
    with pytest.raises(InputError, match="no chunker or parser"):
        annotate(CORPUS / "sample.txt", tmp_path / "out.csv", model=tmp_path / "model", to="chunks")
    assert not (tmp_path / "out.csv").exists()
