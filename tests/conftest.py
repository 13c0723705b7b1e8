import os
import shutil
from inspect import signature
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.registry.rows import FACTORIES

LEARNERS = [name for name, make in FACTORIES.items() if "model" in signature(make).parameters]
FEATURES = {"NN": "Number=Sing", "NNS": "Number=Plur", "VBZ": "Number=Sing|Tense=Pres"}

# Seeded, and without deadlines, since the first example may wait for Numba.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = os.environ.get("SPACY_HMM_TAGGER_DATA")
    if not folder:
        pytest.skip("SPACY_HMM_TAGGER_DATA is not set")
    return Path(folder).resolve()


# Not for the session: Playwright's event loop would stop other tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, as a Playwright `Browser` that can reach this computer alone."""
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline, "--disable-quic"])


@pytest.fixture
def page(browser):
    """A new Playwright `Page`. An uncaught error in one of its scripts fails the test."""
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture(scope="session")
def sample():
    """The folder of the small corpus in this repository."""
    return Path(__file__).parent.parent / "corpus"


@pytest.fixture(scope="session")
def learners():
    """The factories whose components have a model."""
    return LEARNERS


@pytest.fixture(params=LEARNERS)
def learner(request):
    return request.param


@pytest.fixture(scope="session")
def gold_for(sample):
    """Reads a few Docs from which a factory can learn."""

    def read(factory, nlp):
        name = "reviews.csv" if factory.endswith("_textcat") else "dev.conllu"
        docs = list(read_docs(sample / name, nlp))
        if factory == "crf_morphologizer":  # the sample has no features
            for token in (token for doc in docs for token in doc):
                token.set_morph(FEATURES.get(token.tag_, ""))
        return docs

    return read
