"""A built wheel works outside the checkout, even where nothing can be cached."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_works_without_a_writable_cache(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "spacy_hmm_tagger", source / "spacy_hmm_tagger", ignore=no_caches)
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-index"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "-w", tmp_path, source], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 25_000_000
    subprocess.run([*pip, "install", *offline, "--no-compile", "--target", site, wheel], check=True)
    for data in (
        "bundled/en/LICENSE.txt",
        "web/static/index.html",
        "analysis/report/templates/base.html",
    ):
        assert (site / "spacy_hmm_tagger" / data).is_file()

    # A file where each cache folder would go stops root too, as permissions would not.
    blocked = site / "spacy_hmm_tagger" / "kernels" / "__pycache__"
    blocked.touch()
    environment = {"PYTHONPATH": str(site), "HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    code = (
        "import spacy_hmm_tagger as s; doc = s.load('en')('The old ferry left a wake.');"
        "print(s.__file__, list(doc.noun_chunks))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=site,
        env=os.environ | environment | {"NUMBA_CACHE_DIR": ""},
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith(str(site)), done.stderr
    assert done.stdout.endswith("[The old ferry, a wake]\n")
    assert done.stderr.count("compiling") == 1
