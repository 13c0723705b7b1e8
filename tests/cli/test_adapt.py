"""The `adapt` command, and what `train` says that it trained."""

import tarfile
from pathlib import Path

import pytest
import spacy

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.workflows.evaluate import evaluate
from spacy_hmm_tagger.workflows.training.adapt import adapt
from spacy_hmm_tagger.workflows.training.train import train

SAVED = Path(__file__).parent.parent / "saved_v1" / "pipelines"
TEXT = "The ferry left the harbour."


@pytest.fixture(scope="module")
def model(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapt") / "model"
    components = ["hmm_tagger", "lookup_lemmatizer", "crf_chunker"]
    train(sample / "train.conllu", folder, "en", components=components)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_one_corrected_column_in_the_output_of_tag_is_enough(run, model, sample, tmp_path):
    tagged = run("tag", "--model", model, "--to", "conllu", stdin=TEXT).out
    assert "\tleft\tleave\tVERB\tVBD" in tagged
    (tmp_path / "c.conllu").write_text(tagged.replace("VERB", "ADJ"), "utf-8")
    before, dev = contents(model), sample / "dev.conllu"
    done = run("adapt", model, tmp_path / "new", "--corpus", tmp_path / "c.conllu", "--dev", dev)
    assert "Changed: hmm_tagger.\n" in done.out
    assert "Not changed: crf_chunker. It finds nothing" in done.out
    assert "Not changed: sentencizer. It has no model" in done.out
    assert done.out.partition("UPOS")[2].splitlines()[0].count("%") == 2
    left = spacy.load(tmp_path / "new")(TEXT)[2]
    assert (left.pos_, left.tag_[:2]) == ("ADJ", "JJ")
    assert contents(model) == before


@pytest.mark.parametrize(
    ("name", "text", "pos", "tag"),
    [
        ("en", "Soggy crusts again!", "ADJ", "JJ"),
        ("en_full", "Chiffonade basil, spatchcock chicken.", "VERB", "VB"),
    ],
)
def test_a_stale_tag_is_not_learnt_though_the_model_has_the_pair(
    run, tmp_path, name, text, pos, tag
):
    tagged = run("tag", "--model", name, "--to", "conllu", stdin=text).out
    assert "PROPN\tNNP" in tagged.partition("\n2\t")[0]
    (tmp_path / "c.conllu").write_text(tagged.replace("PROPN", pos, 1), "utf-8")
    word = adapt(name, tmp_path / "new", corpus=tmp_path / "c.conllu").nlp(text)[0]
    assert (word.pos_, word.tag_, word.lemma_) == (pos, tag, word.lower_)


def test_another_tag_set_is_refused_and_new_tags_for_terms_are_not(run, model, tmp_path):
    corpus, output = tmp_path / "c.txt", tmp_path / "new"
    arguments = "adapt", model, output, "--corpus", corpus, "--format", "tagged"
    corpus.write_text("He/PPS was/BEDZ in/IN the/AT boat/NN with/IN them/PPO ./.\n")
    done = run(*arguments)
    assert done.status == 1
    assert "another tag set" in done.err
    assert not output.exists()
    corpus.write_text("Take/VB 5/DOSE mg/UNIT of/IN heparin/DRUG ./.\n")
    assert "New labels of hmm_tagger: DOSE, DRUG, UNIT." in run(*arguments).err
    assert spacy.load(output)("She took heparin.")[2].tag_ == "DRUG"
    corpus.write_text("The/DET ferry/NOUN left/ADJ the/DET harbour/NOUN ./PUNCT\n")
    assert "no lemmas" in run(*arguments).out
    assert [token.tag_ for token in spacy.load(output)(TEXT)][:3] == ["DT", "NN", "JJ"]


def test_a_layer_without_a_component_is_named(run, tmp_path):
    (corpus := tmp_path / "c.jsonl").write_text('{"text": "Add sumac.", "label": [[4, 9, "FOOD"]]}')
    done = run("adapt", "en", tmp_path / "new", "--corpus", corpus)
    assert "no component to learn the corpus's entities. en_full has one." in done.err
    assert done.err.count("has no component") == 1


def test_dev_names_the_entity_types_that_the_model_lacks(run, tmp_path):
    row = '{"text": "Add sumac in Paris.", "label": [[4, 9, "FOOD"], [13, 18, "GPE"]]}'
    (dev := tmp_path / "dev.jsonl").write_text(row)
    (terms := tmp_path / "terms.csv").write_text("word,tag\nsumac,NN\n")
    done = run("adapt", "en_full", tmp_path / "new", "--lexicon", terms, "--dev", dev)
    assert done.err.count("types that the model lacks (FOOD)") == 1


def test_the_model_is_never_the_output(run, model, sample, tmp_path):
    (tmp_path / "link").symlink_to(model)
    done = run("adapt", model, tmp_path / "link", "--corpus", sample / "dev.conllu")
    assert "would be lost" in done.err


def test_a_released_pipeline_adapts(sample, tmp_path):
    with tarfile.open(SAVED / "trained.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    dev = tmp_path / "c.conllu"
    dev.write_text((sample / "dev.conllu").read_text("utf-8").replace("\tDT\t", "\tART\t"), "utf-8")
    done = adapt(tmp_path / "trained", tmp_path / "new", corpus=dev, dev=dev)
    assert done.before["tag_acc"] < 0.97 < done.after["tag_acc"]
    assert evaluate(tmp_path / "new", dev).scores["tag_acc"] == done.after["tag_acc"]


def test_ours_adapts_among_other_components(sample, tmp_path):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"TAG": "NN", "POS": "NOUN"})
    nlp.add_pipe("lookup_lemmatizer").fit(read_docs(sample / "dev.conllu", nlp))
    nlp.to_disk(tmp_path / "mixed")
    (tmp_path / "c.conllu").write_text("1\toxen\tox" + "\t_" * 7 + "\n\n")
    done = adapt(tmp_path / "mixed", tmp_path / "new", corpus=tmp_path / "c.conllu")
    assert (done.changed, list(done.unchanged)) == (["lookup_lemmatizer"], ["attribute_ruler"])
    assert spacy.load(tmp_path / "new")("oxen")[0].lemma_ == "ox"


def test_english_gains_on_queries_and_keeps_the_rest(data, tmp_path):
    sentences = (data / "ud-english-atis" / "train.conllu").read_text("utf-8").split("\n\n")
    (tmp_path / "c.conllu").write_text("\n\n".join(sentences[:200]) + "\n\n", "utf-8")
    dev = data / "ud-english-atis" / "dev.conllu"
    done = adapt("en", tmp_path / "new", corpus=tmp_path / "c.conllu", dev=dev)
    assert done.after["pos_acc"] > done.before["pos_acc"] + 0.02
    assert "another scheme of features" in done.unchanged["crf_morphologizer"]
    gum = data / "ud-english-gum" / "dev.conllu"
    old, new = (evaluate(nlp, gum, raw=True).scores for nlp in ("en", done.nlp))
    for key in "sents_f", "tag_acc", "pos_acc", "morph_acc", "lemma_acc":
        assert new[key] > old[key] - 0.005, key


def test_train_names_what_it_did_not_train(run, sample, tmp_path):
    chosen = "-c regex_chunker -c lookup_lemmatizer --set hmm_tagger.pretrained=en --lang en"
    trained, untrained, *_ = run(
        "train", sample / "dev.conllu", tmp_path / "new", *chosen.split()
    ).out.splitlines()
    assert trained.startswith("Saved lookup_lemmatizer to")
    assert "hmm_tagger (the bundled model), regex_chunker (rules)" in untrained
