import numpy as np
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.pipeline import Sentencizer
from spacy.strings import get_string_id
from spacy.tokens import Doc

from spacy_hmm_tagger import load
from spacy_hmm_tagger.corpora import piece_docs, read_pieces
from spacy_hmm_tagger.workflows.raw_text import PieceRunner, mark_sentences

VOCAB = spacy.blank("en").vocab
TOKENS = st.tuples(
    st.sampled_from(["a", ".", "。", '"', ",", "\n"]), st.sampled_from([0, 0, 1, -1])
)


@given(st.lists(st.lists(TOKENS, max_size=8), max_size=4))
def test_sentences_are_the_sentencizers(texts):
    def docs():
        return [Doc(VOCAB, [w for w, _ in t], sent_starts=[s for _, s in t]) for t in texts]

    def starts(marked):
        return [doc.to_array("SENT_START").tolist() for doc in marked]

    sentencizer = Sentencizer()
    stops = np.array(sorted(map(get_string_id, sentencizer.punct_chars)), np.uint64)
    assert starts(mark_sentences(docs(), stops)) == starts(map(sentencizer, docs()))


def test_the_docs_are_those_of_the_plain_pipeline(data, tmp_path):
    lines = (data / "ud-english-ewt/dev.conllu").read_text("utf-8").splitlines()
    file = tmp_path / "web.txt"
    file.write_text("\n".join(s[9:] for s in lines if s.startswith("# text = ")), "utf-8")
    plain, run = load("en"), PieceRunner(load("en"))
    for piece in read_pieces(file, max_length=5000):
        expected = [doc.to_json() for doc in plain.pipe(piece_docs(piece, plain))]
        assert [doc.to_json() for doc in run(piece)] == expected


def test_a_long_run_of_marks_reaches_the_tokenizer_in_short_parts(tmp_path):
    text = "It can't be" + "!?" * 1000 + "so, see https://example.org/" + "a=b&" * 100 + "c."
    (file := tmp_path / "shout.txt").write_text(text)
    nlp, lengths = load("en"), []
    search = nlp.tokenizer.suffix_search
    nlp.tokenizer.suffix_search = lambda string: lengths.append(len(string)) or search(string)
    (doc,) = PieceRunner(nlp)(next(read_pieces(file)))
    assert doc.text == text and max(lengths) < 500
    assert doc[2].norm_ == "not" and doc[-2].text.startswith("https")


def test_only_others_components_get_every_lexical_attribute():
    ours, mixed = load("en"), load("en")
    mixed.add_pipe("entity_ruler")
    shapes = [PieceRunner(nlp).nlp.make_doc("Snorfle")[0].shape_ for nlp in (ours, mixed)]
    assert shapes == ["", "Xxxxx"]
