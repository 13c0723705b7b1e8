import pytest

from spacy_hmm_tagger.workflows.tag.workers import run_in_order


def test_a_cluster_without_workers_says_so_and_goes_on_when_one_comes():
    distributed = pytest.importorskip("distributed")
    notes = []
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:

        def note(message):
            notes.append(message)
            cluster.scale(1)

        results = run_in_order(abs, [-1, -2], scheduler=cluster.scheduler_address, note=note)
        assert list(results) == [1, 2]
    assert len(notes) == 1 and "no workers" in notes[0]
