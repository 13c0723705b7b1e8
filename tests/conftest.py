import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
