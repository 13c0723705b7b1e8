from pathlib import Path

import pytest

from spacy_hmm_tagger import load


@pytest.fixture(scope="session")
def sample():
    """The folder of the small English corpus."""
    return Path(__file__).parents[2] / "corpus"


@pytest.fixture(scope="module")
def english():
    return load("en")
