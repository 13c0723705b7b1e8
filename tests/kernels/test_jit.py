"""A kernel runs, whatever has happened to its cache."""

import importlib
import sys

import pytest
from numba.core import config

SOURCE = """
from spacy_hmm_tagger.kernels.jit import kernel

def double(x):
    return 2 * x
"""


@pytest.fixture
def is_from_cache(tmp_path, monkeypatch):
    """Makes a kernel anew, as another process would, and runs it."""
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "doubling.py").write_text(SOURCE)
    module = importlib.import_module("doubling")

    def run():
        double = module.kernel(module.double)
        assert double(21) == 42
        return bool(double.stats.cache_hits)

    yield run
    del sys.modules["doubling"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share_kept", [0, 0.01, 0.5, 0.99])
def test_a_file_that_is_cut_short_is_written_again(is_from_cache, tmp_path, suffix, share_kept):
    assert [is_from_cache(), is_from_cache()] == [False, True]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[: int(share_kept * file.stat().st_size)])
    assert [is_from_cache(), is_from_cache()] == [False, True]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_cannot_be_read_or_replaced(is_from_cache, tmp_path, suffix):
    is_from_cache()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()  # stops root too, as permissions would not
    assert [is_from_cache(), is_from_cache()] == [False, False]
