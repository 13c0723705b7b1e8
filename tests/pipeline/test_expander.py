"""Multiword tokens: learning them, keeping them on a Doc, writing them and scoring them."""

import json
import lzma
import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_hmm_tagger import InputError, read_docs, write_docs
from spacy_hmm_tagger.analysis.explain import explain_model, explain_text
from spacy_hmm_tagger.models.multiword.letters import KEEP, edits_of
from spacy_hmm_tagger.workflows.evaluate import evaluate
from spacy_hmm_tagger.workflows.tag.run import annotate
from spacy_hmm_tagger.workflows.training.train import train

WORDS = {
    "di": "di ADP E _",
    "la": "il DET RD Gender=Fem",
    "porta": "porta NOUN S Gender=Fem",
    "casa": "casa NOUN S Gender=Fem",
    "apre": "aprire VERB V Mood=Ind",
    ".": ". PUNCT FS _",
}


def sentence(*tokens):
    """A token is a word, or a multiword token as in "della=di+la"."""
    lines, n = [], 0
    for token in tokens:
        form, _, parts = token.partition("=")
        words = parts.split("+") if parts else [form]
        if parts:
            lines.append(f"{n + 1}-{n + len(words)} {form}" + " _" * 8)
        for n, word in enumerate(words, n + 1):  # noqa: B020
            lines.append(f"{n} {word} {WORDS.get(word, f'{word} VERB V _')} _ _ _ _")
    return "\n".join(lines).replace(" ", "\t") + "\n\n"


DOOR = sentence("apre", "la", "porta", "della=di+la", "casa", ".")


def docs_of(text, nlp, tmp_path):
    (tmp_path / "gold.conllu").write_text(text, "utf-8")
    return list(read_docs(tmp_path / "gold.conllu", nlp))


def texts(token):
    return [word.text for word in token._.words]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expander")
    (folder / "a.conllu").write_text(DOOR * 20, "utf-8")
    train(folder / "a.conllu", folder / "model", "it")
    return folder / "model"


@pytest.fixture(scope="module")
def italian(model):
    return spacy.load(model)


def test_a_token_keeps_its_text_and_takes_its_first_words_annotation(italian):
    *_, door, token, _ = italian("apre la porta della casa")
    assert (token.text, token.lemma_, token.pos_) == ("della", "di", "ADP")
    assert token._.words == [("di", "di", "ADP", "E", ""), ("la", "il", "DET", "RD", "Gender=Fem")]
    assert door._.words == [("porta", "porta", "NOUN", "S", "Gender=Fem")]
    assert token._.words[1]._fields == ("text", "lemma", "pos", "tag", "morph")


def test_another_case_is_split_alike_and_a_closed_list_splits_nothing_new(italian):
    doc = italian("Della DELLA bella")
    assert list(map(texts, doc)) == [["Di", "la"], ["DI", "LA"], ["bella"]]


def test_words_go_wherever_the_doc_goes(italian):
    doc = italian("la porta della casa")
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        doc.copy(),
        Doc(italian.vocab).from_bytes(doc.to_bytes()),
        *DocBin(store_user_data=True).from_bytes(packed).get_docs(italian.vocab),
        Doc.from_docs([italian("apre"), doc]),
        doc[1:].as_doc(copy_user_data=True),
        italian(doc.copy()),
        pickle.loads(pickle.dumps(italian))(doc.text),
    ]
    assert all(copy[-2]._.words == doc[2]._.words and copy[-2]._.words[1:] for copy in copies)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:])
    assert texts(doc[2]) == ["della casa"]


@pytest.mark.parametrize("text", ["", " ", "della", "  della\n\ndella  "])
def test_short_texts_and_whitespace(italian, text):
    doc = italian(text)
    assert sum(len(token._.words) - 1 for token in doc) == text.count("della")


def test_after_a_tagger_it_gives_later_words_their_commonest_annotation(tmp_path):
    nlp = spacy.blank("it")
    gold = docs_of(DOOR * 3, nlp, tmp_path)
    nlp.add_pipe("hmm_tagger").fit(gold)
    nlp.add_pipe("multiword_expander").fit(gold)
    assert [word.pos for word in nlp("porta della casa")[1]._.words] == ["ADP", "DET"]


def test_a_taggers_alternatives_are_those_of_first_words(italian):
    tagger, doc = italian.get_pipe("hmm_tagger"), italian("la porta della casa")
    assert tagger.n_best(doc[1:], 1)[0].pos == ["NOUN", "ADP", "NOUN"]
    assert tagger.labels[tagger.probabilities(doc)[2].argmax()] == "E"


def test_new_tokens_are_split_by_their_letters(tmp_path):
    *stems, new = map("".join, product("bcdfg", "aeiou", "mnp"))
    nlp = spacy.blank("xx")
    corpus = "".join(sentence(f"{x}arla={x}are+la", f"{x}are", f"{x}ata") for x in stems)
    nlp.add_pipe("multiword_expander").fit(docs_of(corpus, nlp, tmp_path))
    doc = nlp.from_bytes(nlp.to_bytes())(f"{new}arla {new}ata {'a' * 100}rla")
    assert list(map(texts, doc))[:2] == [[f"{new}are", "la"], [f"{new}ata"]]
    assert len(doc[2]._.words) == 1


def test_neighbours_decide_where_a_form_is_often_both(tmp_path):
    nlp = spacy.blank("xx")
    corpus = sentence("porte", "des=de+les", "amis") + sentence("voit", "des", "amis")
    nlp.add_pipe("multiword_expander").fit(docs_of(corpus * 30, nlp, tmp_path))
    docs = nlp.pipe(["porte des amis", "voit des amis"])
    assert [texts(doc[1]) for doc in docs] == [["de", "les"], ["des"]]


@pytest.mark.parametrize("token", ["della", "a", "zum", "farlo", "xdi"])
@pytest.mark.parametrize("words", ["di\tla", "a\ta", "zu\tdem", "far\tlo"])
def test_edits_spell_the_words(token, words):
    assert "".join(edit.replace(KEEP, x) for edit, x in zip(edits_of(token, words), token)) == words


def test_a_corpus_without_them_teaches_that_there_are_none():
    nlp = spacy.blank("it")
    nlp.add_pipe("multiword_expander").fit([nlp.make_doc("la casa")])
    assert texts(nlp("della")[0]) == ["della"]


def test_a_tokenizer_that_cuts_out_the_wrong_words_gives_way(tmp_path):
    corpus = sentence("porta", "del=de+el", "mas", ".").replace("_\n5", "SpaceAfter=No\n5")
    (tmp_path / "a.conllu").write_text(corpus * 100, "utf-8")
    assert len(spacy.blank("ca")("del")) == 2
    doc = train(tmp_path / "a.conllu", tmp_path / "model", "ca").nlp("porta del mas.")
    assert list(map(texts, doc)) == [["porta"], ["de", "el"], ["mas"], ["."]]


def test_it_explains_itself(italian):
    assert ["della", "di + la"] in (row for grid in explain_model(italian) for row in grid.rows)
    rows = [row for grid in explain_text(italian, "porta della casa") for row in grid.rows]
    assert ["della", "di + la", "seen in training"] in rows


def test_conllu_has_the_range_line_with_the_spacing(model, italian, tmp_path):
    (tmp_path / "a.txt").write_text("apre la porta della.", "utf-8")
    annotate(tmp_path / "a.txt", tmp_path / "a.conllu", model=model)
    write_docs([italian("apre la porta della.")], tmp_path / "b.conllu")
    for name in "a.conllu", "b.conllu":
        written = (tmp_path / name).read_text("utf-8")
        assert "# text = apre la porta della.\n" in written
        rows = [line.split("\t") for line in written.splitlines()[-5:-2]]
        assert [(*row[:4], row[9].endswith("SpaceAfter=No")) for row in rows] == [
            ("4-5", "della", "_", "_", True),
            ("4", "di", "di", "ADP", False),
            ("5", "la", "il", "DET", False),
        ]


def test_tagging_conllu_annotates_every_word(model, tmp_path):
    (tmp_path / "a.conllu").write_text(DOOR.replace("DET", "NUM"), "utf-8")
    annotate(tmp_path / "a.conllu", tmp_path / "b.conllu", model=model)
    assert "5\tla\til\tDET\tRD\tGender=Fem" in (tmp_path / "b.conllu").read_text("utf-8")


@pytest.mark.parametrize("name", ["a.jsonl", "a.spacy", "a.conllu"])
def test_files_keep_the_words(italian, tmp_path, name):
    doc = italian("la porta della casa")
    write_docs([doc], tmp_path / name)
    [back] = read_docs(tmp_path / name, italian)
    assert [token._.words for token in back] == [token._.words for token in doc]


def test_json_with_a_bad_word_is_refused(italian, tmp_path):
    write_docs([italian("della")], path := tmp_path / "a.jsonl")
    row = json.loads(path.read_text("utf-8"))
    row["tokens"][0]["words"][1]["text"] = "l\ta"
    path.write_text(json.dumps(row), "utf-8")
    with pytest.raises(InputError, match="do not fit"):
        list(read_docs(path, italian))


@pytest.mark.parametrize(("code", "lang"), [("cop", "xx"), ("he", "he"), ("gl", "xx")])
def test_evaluate_agrees_with_the_official_scorer(data, tmp_path, monkeypatch, code, lang):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from languages import chained, official_scores, raw_text, sentences_of

    whole = lzma.decompress((data / f"treebanks/samples/{code}.conllu.xz").read_bytes()).decode()
    sentences = [f"{sentence}\n\n" for sentence in sentences_of(whole)]
    gold = "".join(sentences[len(sentences) // 2 :])
    a, b, text, out = (tmp_path / name for name in ("a.conllu", "b.conllu", "b.txt", "c.conllu"))
    a.write_text("".join(sentences[: len(sentences) // 2]), "utf-8")
    b.write_text(gold, "utf-8")
    text.write_text(raw_text(gold), "utf-8")
    train(a, tmp_path / "model", lang)
    annotate(text, out, model=tmp_path / "model")

    scores = evaluate(tmp_path / "model", b, raw=True).scores
    ours = [
        100 * scores[key] for key in ("token_f", "sents_f", "pos_acc", "morph_acc", "lemma_acc")
    ]
    assert ours == pytest.approx(official_scores(gold, out.read_text("utf-8")))
    out.write_text(chained(out.read_text("utf-8")), "utf-8")
    validate = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "2", out]
    done = subprocess.run(validate, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_a_token_that_is_expanded_wrongly_costs_precision(tmp_path):
    def sentence(*rows):
        return "".join(f"{number}\t{form}\t_\tX" + "\t_" * 6 + "\n" for number, form in rows) + "\n"

    split = sentence(("1-2", "zum"), (1, "zu"), (2, "dem"), (3, "Hafen"))
    (tmp_path / "train.conllu").write_text(split * 5)
    (tmp_path / "test.conllu").write_text(split + sentence((1, "zum"), (2, "Hafen")))
    nlp = spacy.blank("de")
    nlp.add_pipe("multiword_expander").fit(read_docs(tmp_path / "train.conllu", nlp))
    scores = evaluate(nlp, tmp_path / "test.conllu").scores
    assert scores["words_acc"] == pytest.approx(2 / 3)  # F of one right in two said
