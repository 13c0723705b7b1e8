import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread

import pytest

from spacy_hmm_tagger import InputError, load
from spacy_hmm_tagger.workflows import snapshot
from spacy_hmm_tagger.workflows.tag import run
from spacy_hmm_tagger.workflows.tag.run import annotate
from spacy_hmm_tagger.workflows.tag.workers import run_in_order

SAMPLE = Path(__file__).parents[2] / "corpus" / "sample.txt"
N_FILES = 24


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for n in range(N_FILES):
        # Some files of several pieces, and words that only one file has.
        copies = 120 if n % 8 == 7 else 5
        text = "".join(f"Glorp{n}x{i} came. {SAMPLE.read_text()}\n" for i in range(copies))
        (folder / f"{n:02}.txt").write_text(text)
    return folder


@pytest.fixture(scope="module")
def expected(texts, tmp_path_factory):
    output = tmp_path_factory.mktemp("expected") / "all.conllu"
    annotate(texts, output)
    return output.read_bytes()


def joined(folder):
    """The folder's outputs as one, in which ids begin with the input's name."""
    return b"".join(
        file.read_bytes().replace(b"sent_id = ", f"sent_id = {file.stem}.txt:".encode())
        for file in sorted(folder.glob("*.conllu"))
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_jobs_give_the_same_bytes(texts, expected, tmp_path):
    annotate(texts, tmp_path / "all.conllu", jobs=2)
    assert (tmp_path / "all.conllu").read_bytes() == expected


@pytest.mark.filterwarnings("ignore:.*W036")
def test_a_pipeline_that_has_met_many_words_is_renewed(texts, expected, tmp_path, monkeypatch):
    loads, restore = [], snapshot.Snapshot.restore
    monkeypatch.setattr(snapshot.Snapshot, "restore", lambda s: loads.append(s) or restore(s))
    monkeypatch.setattr(run, "MAX_NEW_STRINGS", 2000)
    nlp = load("en")
    nlp.add_pipe("attribute_ruler")  # which needs Docs
    nlp.to_disk(tmp_path / "model")
    annotate(texts, tmp_path / "all.conllu", model=tmp_path / "model")
    assert loads
    assert (tmp_path / "all.conllu").read_bytes() == expected


def test_a_pipeline_travels_to_another_process():
    copy = pickle.loads(pickle.dumps(snapshot.Renewable(load("en"), 10, makes_docs=False)))
    with copy.running(0) as runner:
        assert not runner.needs_docs and runner.nlp("Owls hunt.")[0].pos_


def test_a_rerun_after_a_kill_completes_the_folder(texts, expected, tmp_path):
    command = [sys.executable, "-m", "spacy_hmm_tagger", "tag", texts, "-o", tmp_path, "-j", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        wait_for((tmp_path / "03.conllu").exists)
        process.kill()
        process.communicate(timeout=60)  # the pipe stays open while any worker lives
    assert expected.startswith(joined(tmp_path))
    outcome = annotate(texts, tmp_path)
    assert len(outcome.skipped) >= 3 and outcome.done
    assert joined(tmp_path) == expected
    assert len(list(tmp_path.iterdir())) == N_FILES + 1


def test_the_option_for_a_cluster_leaves_the_readers_notes(tmp_path):
    for name in "a.txt", ".hidden":
        (tmp_path / name).write_text("Rain fell.")
    options = ["--scheduler", "unused", "-j", "2"]  # refused together, before any connection
    command = [sys.executable, "-m", "spacy_hmm_tagger", "tag", tmp_path, *options]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    assert "left out .hidden" in errors and "not both" in errors


def test_a_dead_worker_process_ends_the_run():
    with pytest.raises(InputError, match="worker process was killed"):
        list(run_in_order(os._exit, [1], jobs=2))


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_cluster_that_loses_a_worker_loses_and_doubles_nothing(texts, expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victim = cluster.workers[0].pid
        n_done_at_kill = []

        def kill():
            wait_for((tmp_path / "01.conllu").exists)
            os.kill(victim, signal.SIGKILL)
            n_done_at_kill.append(len(list(tmp_path.glob("*.conllu"))))

        killer = Thread(target=kill)
        killer.start()
        annotate(texts, tmp_path, scheduler=cluster.scheduler_address)
        killer.join()
    assert n_done_at_kill[0] < N_FILES
    assert joined(tmp_path) == expected


def test_an_output_left_under_an_earlier_name_is_named(tmp_path):
    raw, out = tmp_path / "raw", tmp_path / "out"
    (raw / "sub").mkdir(parents=True)

    def named():
        notes = []
        annotate(raw, out, note=notes.append)
        return [Path(note.partition(" is kept")[0]).name for note in notes]

    (raw / "sub/b.txt").write_text("Owls hunt.")
    assert named() == named() == []
    (out / "sub/b.conllu").write_text("corrected")
    (raw / "sub/b.md").write_text("Rain fell.")
    assert named() == named() == ["b.conllu"]
    assert (out / "sub/b.conllu").read_text() == "corrected"
    (out / "sub/b.conllu").unlink()
    (raw / "sub/b.md").unlink()
    assert named() == ["b.txt.conllu"]
