"""One life cycle, over the whole factory table."""

import json
import os
import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.training import Example

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.corpora import doc_to_dict
from spacy_hmm_tagger.registry.rows import FACTORIES

TEXTS = ["The council in Greece bought a small boat. It sank!", "", "JOHN AND MARY SMITH"]
RELATION = {"label": "SVO", "subject": "NP", "between": "<VERB>", "object": "NP"}


def output(nlp, **options):
    return [doc_to_dict(doc) for doc in nlp.pipe(TEXTS, **options)]


@pytest.fixture(scope="module")
def pipelines(learners, gold_for):
    """Each factory, initialized, after the components that it needs."""
    made = {}
    for factory in FACTORIES:
        nlp = spacy.blank("en")
        if factory in learners:
            nlp.add_pipe(factory)
            nlp.initialize(lambda f=factory, n=nlp: [Example(d, d) for d in gold_for(f, n)])
        else:
            nlp.add_pipe(factory, config={"patterns": [RELATION]} if "relations" in factory else {})
        if factory in ("merge_chunks", "regex_relations"):
            nlp.add_pipe("regex_chunker", first=True)
        if not factory.endswith("_tagger"):
            nlp.add_pipe("hmm_tagger", config={"pretrained": "en"}, first=True)
        made[factory] = nlp
    return made


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_pipeline_loads_in_a_new_process(pipelines, tmp_path):
    for factory, nlp in pipelines.items():
        nlp.to_disk(tmp_path / factory)
    code = f"""
import json, sys, spacy
pipelines = [spacy.load(path) for path in sys.argv[1:]]
from spacy_hmm_tagger.corpora import doc_to_dict
print(json.dumps([[doc_to_dict(nlp(text)) for text in {TEXTS}] for nlp in pipelines]))
"""
    found = json.loads(python(code, *(tmp_path / factory for factory in pipelines)))
    assert found == [json.loads(json.dumps(output(nlp))) for nlp in pipelines.values()]


@pytest.mark.parametrize("factory", FACTORIES)
def test_pickle_and_two_processes(pipelines, factory):
    nlp = pipelines[factory]
    assert output(pickle.loads(pickle.dumps(nlp))) == output(nlp)
    assert output(nlp, n_process=2, batch_size=1) == output(nlp)


def test_fit_initialize_and_loading_give_the_same_bytes(pipelines, learner, gold_for):
    data = pipelines[learner].get_pipe(learner).to_bytes()
    nlp = spacy.blank("en")
    assert nlp.create_pipe(learner).fit(iter(gold_for(learner, nlp))).to_bytes() == data
    assert nlp.create_pipe(learner).from_bytes(data).to_bytes() == data


def test_the_hash_seed_changes_no_model(pipelines, learners, gold_for, tmp_path):
    for factory in learners:
        docs = gold_for(factory, spacy.blank("en"))
        spacy.tokens.DocBin(docs=docs).to_disk(tmp_path / factory)
    code = """
import pathlib, sys, spacy
for path in pathlib.Path(sys.argv[1]).iterdir():
    nlp = spacy.blank("en")
    docs = spacy.tokens.DocBin().from_disk(path).get_docs(nlp.vocab)
    path.write_bytes(nlp.add_pipe(path.name).fit(docs).to_bytes())
"""
    python(code, tmp_path, PYTHONHASHSEED="12345")
    for factory in learners:
        assert (tmp_path / factory).read_bytes() == pipelines[factory].get_pipe(factory).to_bytes()


def test_an_untrained_component_says_so_and_can_be_saved(learner, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(learner)
    nlp.to_disk(tmp_path)
    with pytest.raises(InputError, match="no model yet"):
        spacy.load(tmp_path)("text")


def test_a_cut_damaged_foreign_or_newer_file_is_refused(pipelines, learner):
    data = pipelines[learner].get_pipe(learner).to_bytes()
    middle, header = len(data) // 2, srsly.msgpack_loads(data)
    for spoilt, message in [
        (b"", "damaged"),
        (data[:middle], "damaged"),
        (data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :], "checksum"),
        (srsly.msgpack_dumps(header | {"version": 99}), "version 99.*Upgrade"),
        (srsly.msgpack_dumps(header | {"model": "Other.v1"}), "holds a Other.v1"),
    ]:
        with pytest.raises(InputError, match=message):
            spacy.blank("en").create_pipe(learner).from_bytes(spoilt)


def test_a_blank_pipeline_imports_nothing_heavy():
    code = "import sys, spacy; spacy.blank('en'); print(*sys.modules)"
    modules = python(code).split()
    assert "spacy_hmm_tagger.registry" in modules
    assert not {"numba", "starlette", "dask"} & set(modules)
