"""Spoilt files give a result or an InputError, and nothing else."""

import os
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_hmm_tagger import InputError, read_docs, serialize, write_docs

# For a long run: FUZZ_EXAMPLES=2000 NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) pytest ...
fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 40)))

ODD_VALUES = [None, True, -1, 0, 1, 2**40, 0.5, float("nan"), "", "x", b"x", [], [""], [1], {}]
SNIPPETS = [
    *b'\t \n \r # _ - . / , ; " 0 1-2 2.1 -1 99 B- I-X = | { } [ ] \x00 \xff'.split(b" "),
    b" ",
]


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture(scope="module")
def saved_fields(nlp, gold_for):
    return cache(lambda factory: nlp.create_pipe(factory).fit(gold_for(factory, nlp)).to_bytes())


def places(container):
    """Each dict and key, at any depth."""
    for key, value in container.items() if isinstance(container, dict) else enumerate(container):
        yield container, key
        if isinstance(value, dict) or (isinstance(value, list) and len(value) < 9):
            yield from places(value)


def spoilt(value, draw):
    if not isinstance(value, np.ndarray | list) or not len(value) or draw(st.integers(0, 9)) == 0:
        return draw(st.sampled_from(ODD_VALUES))
    changed = value.copy()
    if isinstance(value, list):
        changed[draw(st.integers(0, len(value) - 1))] = draw(st.sampled_from([value[0], "", " "]))
    elif value.size:
        numbers = [-1, 0, 1, 2, int(value.max()) % 2**62, int(value.max()) % 2**62 + 1, 2**31 - 1]
        with np.errstate(over="ignore"):
            number = np.array(draw(st.sampled_from(numbers))).astype(value.dtype)
        changed.flat[draw(st.integers(0, value.size - 1)) :: draw(st.sampled_from([1, 10**9]))] = (
            number
        )
    return draw(st.sampled_from([changed, changed, changed, value[1:], value[:0], value[::-1]]))


def test_the_model_loader(nlp, saved_fields, learner):
    header = srsly.msgpack_loads(saved_fields(learner))

    def use(body):
        doc = nlp("The government SAID a snorfle won't do.")
        for token in doc:
            token.tag_, token.pos_ = "NN", "NOUN"
        # With a valid checksum, so that the checks behind it are reached.
        component = nlp.create_pipe(learner).from_bytes(serialize.dumps(header["model"], body))
        assert component(doc) is doc
        if learner.endswith("_tagger"):
            assert len(component.probabilities(doc)) == len(doc)

    use(srsly.msgpack_loads(header["body"]))  # or the packing alone might get every model refused

    @fuzz
    @given(st.data())
    def check(data):
        body = srsly.msgpack_loads(header["body"])
        slots = list(places(body))
        container, key = slots[data.draw(st.integers(0, len(slots) - 1))]
        container[key] = spoilt(container[key], data.draw)
        with suppress(InputError):
            use(body)

    check()


@pytest.mark.parametrize(
    "format", ["conllu", "tagged", "pairs", "iob", "jsonl", "csv", "text", "spacy"]
)
def test_the_readers(nlp, sample, tmp_path, format):
    path = tmp_path / "spoilt"
    source = sample / ("reviews.csv" if format == "csv" else "dev.conllu")
    docs = [doc if format == "csv" else doc[:20].as_doc() for doc in read_docs(source, nlp)][:3]
    write_docs(docs, path, format="tagged" if format == "text" else format)
    clean = path.read_bytes()
    edit = st.tuples(st.integers(0, len(clean)), st.integers(0, 9), st.sampled_from(SNIPPETS))

    @fuzz
    @given(st.lists(edit, min_size=1, max_size=4), st.sampled_from([format, None]))
    def check(edits, named_format):
        data = clean
        for place, n_dropped, snippet in edits:
            data = data[:place] + snippet + data[place + n_dropped :]
        path.write_bytes(data)
        try:
            for doc in read_docs(path, nlp, format=named_format):
                assert len(doc.to_json()["tokens"]) == len(doc)
        except InputError as error:
            assert "spoilt" in str(error)

    check()
