"""The lattice decoder that all sequence models share.

Its input, the same for each kernel here:

lists: int32 (n_words,); each word's list of candidates.
offsets: int64 (n_sentences + 1,); no sentence is empty.
list_offsets: int64; list i is candidates list_offsets[i]:list_offsets[i + 1], at least one.
states, scores: int32 and finite float32, by candidate; no state occurs twice in a list.
log_transitions: finite float32 (n_rows, n_states + 1). The last state is the sentence boundary,
    and row n_states is the one that starts a sentence.
row_of: int32 (n_states + 1, n_states); the row that applies after two states. Rows that follow
    different last states differ. Hypotheses with the same row merge into one *node*.
"""

import numpy as np

from .jit import kernel

# The columns of the table of nodes. Node 0 is the start of every sentence.
CANDIDATE, STATE, ROW, BACK = range(4)
_NEGLIGIBLE = 20.0  # nats; a term this far below another adds nothing to their sum


@kernel
def forward(
    lists: np.ndarray,
    offsets: np.ndarray,
    list_offsets: np.ndarray,
    states: np.ndarray,
    scores: np.ndarray,
    log_transitions: np.ndarray,
    row_of: np.ndarray,
    beam: float,
    summing: bool,
    node_offsets: np.ndarray,
    nodes: np.ndarray,
    alphas: np.ndarray,
) -> bool:
    """Score the paths into each node: their sum if `summing`, else the best (Viterbi).

        alpha(node) = score(candidate) + sum or max over previous nodes of
                      alpha(previous) + log_transitions[row(previous), state]

    A sentence's last word adds the transition to the boundary. Nodes more than `beam` behind
    their word's best are dropped.

    node_offsets: int64 (n_words + 1,); receives the bounds of each word's nodes.
    nodes, alphas: int32 (capacity, 4) and float64 (capacity,); BACK holds only if not `summing`.
    Returns false if the capacity was too small.
    """
    boundary = log_transitions.shape[1] - 1
    # Stale entries are harmless: each is checked against the node that it names.
    node_of_row = np.empty(len(log_transitions), np.int32)
    nodes[0, STATE] = nodes[0, ROW] = boundary
    alphas[0] = 0.0
    node_offsets[0] = n_nodes = 1
    for s in range(len(offsets) - 1):
        previous_start, previous_stop = 0, 1
        for t in range(offsets[s], offsets[s + 1]):
            is_last = t + 1 == offsets[s + 1]
            start = n_nodes
            best = -np.inf
            for candidate in range(list_offsets[lists[t]], list_offsets[lists[t] + 1]):
                if n_nodes + previous_stop - previous_start > len(alphas):
                    return False
                state = states[candidate]
                for previous in range(previous_start, previous_stop):
                    alpha = alphas[previous] + log_transitions[nodes[previous, ROW], state]
                    alpha += scores[candidate]
                    if alpha < best - beam and not (summing or is_last):
                        continue
                    row = row_of[nodes[previous, STATE], state]
                    if is_last:
                        alpha += log_transitions[row, boundary]
                    node = node_of_row[row]
                    if not (start <= node < n_nodes and nodes[node, ROW] == row):
                        node_of_row[row] = n_nodes
                        nodes[n_nodes, CANDIDATE] = candidate
                        nodes[n_nodes, STATE] = state
                        nodes[n_nodes, ROW] = row
                        nodes[n_nodes, BACK] = previous
                        alphas[n_nodes] = alpha
                        n_nodes += 1
                    elif summing:
                        gap = abs(alpha - alphas[node])
                        alpha = max(alpha, alphas[node])
                        if gap < _NEGLIGIBLE:
                            alpha += np.log(1.0 + np.exp(-gap))
                        alphas[node] = alpha
                    elif alpha > alphas[node]:
                        alphas[node] = alpha
                        nodes[node, BACK] = previous
                    best = max(best, alpha)
            if n_nodes - start > 1:
                n_kept = start
                for node in range(start, n_nodes):
                    for column in range(4):
                        nodes[n_kept, column] = nodes[node, column]
                    alphas[n_kept] = alphas[node]
                    n_kept += alphas[node] >= best - beam
                n_nodes = n_kept
            previous_start, previous_stop = start, n_nodes
            node_offsets[t + 1] = n_nodes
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

    label_of: int32 (n_states,). labels: int32 (n_words,).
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
    node_offsets: np.ndarray,
    nodes: np.ndarray,
    alphas: np.ndarray,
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
                incoming = alphas[node] - scores[nodes[node, CANDIDATE]]
                if t == last:
                    posteriors[node] = np.exp(alphas[node] - log_partitions[s])
                    incoming -= log_transitions[row, boundary]
                    if counting:
                        expected_transitions[row, boundary] += posteriors[node]
                for previous in range(previous_start, previous_stop):
                    previous_row = nodes[previous, ROW]
                    share = alphas[previous] + log_transitions[previous_row, state] - incoming
                    if share > -_NEGLIGIBLE and row_of[nodes[previous, STATE], state] == row:
                        probability = posteriors[node] * np.exp(share)
                        posteriors[previous] += probability
                        if counting:
                            expected_transitions[previous_row, state] += probability
    return posteriors, log_partitions
