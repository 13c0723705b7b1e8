"""The lattice decoder that all sequence models share.

Its input, the same for each kernel here:

lists: int32 (n_words,); each word's list of candidates.
offsets: int64 (n_sentences + 1,); no sentence is empty.
list_offsets: int64; list i is candidates list_offsets[i]:list_offsets[i + 1], at least one.
states, scores: int32 and finite float32, by candidate; no state occurs twice in a list.
log_transitions: finite float32 (n_rows, n_states + 1). The last state is the sentence boundary,
    and row n_states is the one that starts a sentence.
label_of: int32 (n_states + 1,); each state's label. The boundary's is n_labels.
row_of: int32 (n_labels + 1, n_states); the row that applies after a label and then a state. Rows
    that follow different states differ. Hypotheses with the same row merge into one *node*.
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

# The columns of the table of nodes. Node 0 is the start of every sentence.
CANDIDATE, STATE, ROW, BACK = range(4)


@kernel
def forward(
    lists: np.ndarray,
    offsets: np.ndarray,
    list_offsets: np.ndarray,
    states: np.ndarray,
    scores: np.ndarray,
    log_transitions: np.ndarray,
    row_of: np.ndarray,
    label_of: np.ndarray,
    beam: float,
    summing: bool,
    node_offsets: np.ndarray,
    nodes: np.ndarray,
    alphas: np.ndarray,
    floors: np.ndarray,
) -> bool:
    """Score the paths into each node: their sum if `summing`, else the best (Viterbi).

        alpha(node) = score(candidate) + sum or max over previous nodes of
                      alpha(previous) + log_transitions[row(previous), state]

    An edge more than `beam` behind its word's best is dropped. A sentence's last word keeps all
    its edges, and adds the transition to the boundary.

    node_offsets: int64 (n_words + 1,); receives the bounds of each word's nodes.
    nodes, alphas: int32 (capacity, 4) and float64 (capacity,); BACK holds only if not `summing`.
    floors: float64 (n_words,) if `summing`; receives the least score of an edge that is kept.
    Returns false if the capacity was too small.
    """
    # Unsigned indices spare Numba's test for negative ones.
    one, boundary = index(1), index(log_transitions.shape[1] - 1)
    # Stale entries are harmless: each is checked against the node that it names.
    node_of_row = np.empty(len(log_transitions), np.uint32)
    nodes[0, STATE] = nodes[0, ROW] = boundary
    alphas[0] = 0.0
    node_offsets[0] = n_nodes = one
    n_words, n_columns = index(len(lists)), log_transitions.shape[1]
    for s in range(len(offsets) - 1):
        previous_start, previous_stop = index(0), one
        for t in range(index(offsets[s]), index(offsets[s + 1])):
            next_state = 0
            if t + index(8) < n_words:  # most of the time goes in waiting for memory
                prefetch(list_offsets, lists[t + index(8)])
                prefetch(states, list_offsets[index(lists[t + index(4)])])
                prefetch(scores, list_offsets[index(lists[t + index(4)])])
                next_state = states[index(list_offsets[index(lists[t + one])])]
            is_last = t + one == index(offsets[s + 1])
            width = np.inf if is_last else beam
            candidate = index(list_offsets[index(lists[t])])
            n_candidates = index(list_offsets[index(lists[t]) + one]) - candidate
            n_edges = n_candidates * (previous_stop - previous_start)
            if n_nodes + n_edges >= index(len(alphas)):
                return False

            # Score the edges into the free space, in one loop since its end is hard to predict.
            start = stop = n_nodes
            previous, best = previous_start, -np.inf
            for _ in range(n_edges):
                state = index(states[candidate])
                transition = log_transitions[index(nodes[previous, ROW]), state]
                alpha = alphas[previous] + transition + scores[candidate]
                if alpha >= best - width:
                    label = index(label_of[index(nodes[previous, STATE])])
                    nodes[stop, ROW] = row_of[label, state]
                    prefetch(log_transitions, nodes[stop, ROW] * n_columns + next_state)
                    nodes[stop, CANDIDATE], nodes[stop, BACK] = candidate, previous
                    alphas[stop], best = alpha, max(best, alpha)
                    stop += one
                wraps = previous + one == previous_stop
                previous = previous_start if wraps else previous + one
                candidate += index(wraps)
            if summing:
                floors[t] = best - width

            # Merge those within the beam into nodes, in place.
            for edge in range(start, stop):
                alpha, back = alphas[edge], nodes[edge, BACK]
                if alpha < best - width:
                    continue
                candidate, row = index(nodes[edge, CANDIDATE]), index(nodes[edge, ROW])
                if is_last:
                    alpha += log_transitions[row, boundary]
                node = index(node_of_row[row])
                if not (node - start < n_nodes - start and index(nodes[node, ROW]) == row):
                    node_of_row[row] = n_nodes
                    nodes[n_nodes, CANDIDATE], nodes[n_nodes, STATE] = candidate, states[candidate]
                    nodes[n_nodes, ROW], nodes[n_nodes, BACK] = row, back
                    alphas[n_nodes] = alpha
                    n_nodes += one
                elif summing:
                    gap = abs(alpha - alphas[node])
                    alphas[node] = max(alpha, alphas[node]) + np.log(1.0 + np.exp(-gap))
                else:
                    nodes[node, BACK] = back if alpha > alphas[node] else nodes[node, BACK]
                    alphas[node] = max(alpha, alphas[node])
            previous_start, previous_stop = start, n_nodes
            node_offsets[t + one] = n_nodes
    return True


@kernel
def backtrace(
    offsets: np.ndarray,
    node_offsets: np.ndarray,
    nodes: np.ndarray,
    alphas: np.ndarray,
    label_of: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Write the best path's labels after a Viterbi pass. Ties go to the earlier candidate.

    labels: int32 (n_words,).
    """
    for s in range(len(offsets) - 1):
        stop = offsets[s + 1]
        node = node_offsets[stop - 1]
        for rival in range(node + 1, node_offsets[stop]):
            if alphas[rival] > alphas[node]:
                node = rival
        for t in range(stop - 1, offsets[s] - 1, -1):
            labels[t] = label_of[nodes[node, STATE]]
            node = nodes[node, BACK]


@kernel
def backward(
    offsets: np.ndarray,
    scores: np.ndarray,
    log_transitions: np.ndarray,
    row_of: np.ndarray,
    label_of: np.ndarray,
    node_offsets: np.ndarray,
    nodes: np.ndarray,
    alphas: np.ndarray,
    floors: np.ndarray,
    expected_transitions: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each node, after a summing pass.

    A node hands its probability back to the nodes before it, in the shares that they had in its
    alpha.

    expected_transitions: float32, shaped as `log_transitions` or empty; each transition's
        expected count is added to it.
    Returns float64 (n_nodes,), and each sentence's log partition, float64 (n_sentences,).
    """
    boundary = log_transitions.shape[1] - 1
    counting = len(expected_transitions) > 0
    posteriors = np.zeros(node_offsets[-1])
    log_partitions = np.empty(len(offsets) - 1)
    for s in range(len(offsets) - 1):
        last = offsets[s + 1] - 1
        best, total = -np.inf, 0.0
        for node in range(node_offsets[last], node_offsets[last + 1]):
            best = max(best, alphas[node])
        for node in range(node_offsets[last], node_offsets[last + 1]):
            total += np.exp(alphas[node] - best)
        log_partitions[s] = best + np.log(total)
        for t in range(last, offsets[s] - 1, -1):
            previous_start, previous_stop = 0, 1
            if t > offsets[s]:
                previous_start, previous_stop = node_offsets[t - 1], node_offsets[t]
            for node in range(node_offsets[t], node_offsets[t + 1]):
                state, row = nodes[node, STATE], nodes[node, ROW]
                score, incoming = scores[nodes[node, CANDIDATE]], alphas[node]
                if t == last:
                    posteriors[node] = np.exp(alphas[node] - log_partitions[s])
                    incoming -= log_transitions[row, boundary]
                    if counting:
                        expected_transitions[row, boundary] += posteriors[node]
                for previous in range(previous_start, previous_stop):
                    previous_row = nodes[previous, ROW]
                    alpha = alphas[previous] + log_transitions[previous_row, state] + score
                    label = label_of[nodes[previous, STATE]]
                    if alpha >= floors[t] and row_of[label, state] == row:
                        probability = posteriors[node] * np.exp(alpha - incoming)
                        posteriors[previous] += probability
                        if counting:
                            expected_transitions[previous_row, state] += probability
    return posteriors, log_partitions
