"""The decoder against a list of every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from spacy_hmm_tagger.models.lattice import Candidates, Lattice, Transitions, apply_pins
from spacy_hmm_tagger.models.n_best import best_paths
from spacy_hmm_tagger.models.tagging import Pins


def random_lattice(seed):
    """Odd seeds give some pairs of states a row of their own; every third seed has ties."""
    random = np.random.default_rng(seed)
    n_states = int(random.integers(1, 5))

    def scores(*shape):
        values = random.integers(-2, 1, shape) if seed % 3 == 0 else random.normal(0, 2, shape)
        return values.astype(np.float32)

    label_of = np.append(random.permutation(n_states), n_states).astype(np.int32)
    row_of = np.tile(np.arange(n_states, dtype=np.int32), (n_states + 1, 1))
    own = (random.random(row_of.shape) < 0.5) & (seed % 2 == 1)
    row_of[own] = n_states + 1 + np.arange(own.sum())
    log_scores = scores(n_states + 1 + own.sum(), n_states + 1)
    log_scores[random.random(log_scores.shape) < 0.1] = -1000  # as good as impossible
    offsets = np.cumsum([0, *random.integers(1, 4, random.integers(0, 3))])
    lists = [random.permutation(n_states)[: random.integers(n_states) + 1] for _ in range(4)]
    candidates = Candidates(
        random.integers(0, 4, offsets[-1]).astype(np.int32),
        np.cumsum([0, *map(len, lists)]),
        np.concatenate(lists).astype(np.int32),
        scores(sum(map(len, lists))),
    )
    return offsets, candidates, Transitions(log_scores, row_of, label_of)


def all_paths(offsets, candidates, transitions):
    """The score of every labelling, and the transitions that it takes."""
    label_of = transitions.label_of
    boundary = len(label_of) - 1
    choices = [range(*candidates.list_offsets[i : i + 2]) for i in candidates.lists]
    paths = {}
    for path in product(*choices):
        states, steps = candidates.states[list(path)].tolist(), []
        for start, stop in pairwise(offsets):
            previous = row = boundary
            for state in states[start:stop]:
                steps.append((row, state))
                previous, row = state, transitions.row_of[label_of[previous], state]
            steps.append((row, boundary))
        score = sum(float(transitions.log_scores[step]) for step in steps)
        paths[tuple(label_of[states].tolist())] = (
            score + sum(float(candidates.scores[i]) for i in path),
            steps,
        )
    return paths


@pytest.mark.parametrize("seed", range(120))
def test_against_brute_force(seed):
    lattice = random_lattice(seed)
    paths = all_paths(*lattice)
    ranked = sorted((score for score, _ in paths.values()), reverse=True)
    log_partition = np.logaddexp.reduce(ranked)
    n_states = len(lattice[2].label_of) - 1
    marginals = np.zeros((lattice[0][-1], n_states))
    counts = np.zeros(lattice[2].log_scores.shape)
    for states, (score, steps) in paths.items():
        marginals[range(len(states)), states] += np.exp(score - log_partition)
        for step in steps:
            counts[step] += np.exp(score - log_partition)

    viterbi = Lattice(*lattice, np.inf, summing=False)
    assert paths[tuple(viterbi.best_labels())][0] == pytest.approx(ranked[0], abs=1e-9)

    best = best_paths(viterbi, 10)
    assert [score for _, score in best] == pytest.approx(ranked[:10], abs=1e-9)
    assert [paths[tuple(labels)][0] for labels, _ in best] == pytest.approx(ranked[:10], abs=1e-9)
    assert len({tuple(labels) for labels, _ in best}) == len(best)
    assert best[0][0].tolist() == viterbi.best_labels().tolist()

    summed, expected = Lattice(*lattice, np.inf, summing=True), np.zeros_like(counts, np.float32)
    assert summed.posteriors(expected)[1].sum() == pytest.approx(log_partition, abs=1e-9)
    np.testing.assert_allclose(summed.marginals(n_states), marginals, rtol=0, atol=1e-9)
    np.testing.assert_allclose(expected, counts, rtol=0, atol=1e-5)


@pytest.mark.parametrize("seed", range(40))
def test_a_narrow_beam_still_gives_a_path_and_distributions(seed):
    lattice = random_lattice(seed)
    assert tuple(Lattice(*lattice, 0.0, summing=False).best_labels()) in all_paths(*lattice)
    summed = Lattice(*lattice, 1.0, summing=True)
    posteriors, _ = summed.posteriors()
    for start, stop in pairwise(summed.node_offsets):
        assert posteriors[start:stop].sum() == pytest.approx(1, abs=1e-9)


def test_a_pin_keeps_the_candidates_that_agree_or_else_replaces_them():
    one_list = np.array([0, 2]), np.array([0, 1], np.int32), np.array([-1, -2], np.float32)
    candidates = Candidates(np.zeros(3, np.int32), *one_list)
    pins = Pins(np.array([-1, 0, 1]), np.array([[False, True, True], [False, False, True]]))
    same = np.arange(3, dtype=np.int32)
    pinned = apply_pins(candidates, pins, same, same)
    assert pinned.list_offsets.tolist() == [0, 2, 3, 4]
    assert pinned.states.tolist() == [0, 1, 1, 2]
    assert pinned.scores.tolist() == [-1, -2, -2, 0]
