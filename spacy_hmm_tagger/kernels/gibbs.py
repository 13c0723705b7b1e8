"""Gibbs sampling of each word's state, given its neighbours' states."""

import numpy as np

from .jit import kernel


@kernel
def pair_factors(
    words: np.ndarray,
    offsets: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    scores: np.ndarray,
    n_labels: int,
    word_offsets: np.ndarray,
    pairs: np.ndarray,
    ratios: np.ndarray,
    factors: np.ndarray,
) -> None:
    """Weigh each word's candidates after each candidate of the word before.

    words: int32 (n_words,), rows of `word_offsets`. labels, scores: by candidate; word t has those
        at list_offsets[t]:list_offsets[t + 1].
    pairs: int64, sorted for each word: label * (n_labels + 2) + previous label. The previous label
        n_labels starts a sentence, and n_labels + 1 stands for any that is not listed.
    ratios: float64, by pair. A word's label that has no pairs has the ratio 1.
    factors: float32; receives exp(score) * ratio, a (previous candidate, candidate) table for
        each word, end to end. A sentence's first word has one row.
    """
    filled = 0
    for s in range(len(offsets) - 1):
        for t in range(offsets[s], offsets[s + 1]):
            is_first = t == offsets[s]
            n_previous = 1 if is_first else list_offsets[t] - list_offsets[t - 1]
            start, n = list_offsets[t], list_offsets[t + 1] - list_offsets[t]
            for i in range(n):
                emission = np.exp(np.float64(scores[start + i]))
                for j in range(n_previous):
                    previous = n_labels if is_first else labels[start - n_previous + j]
                    row = labels[start + i] * (n_labels + 2)
                    ratio = 1.0
                    for k in range(word_offsets[words[t]], word_offsets[words[t] + 1]):
                        if pairs[k] == row + previous or pairs[k] == row + n_labels + 1:
                            ratio = ratios[k]
                            break
                    factors[filled + j * n + i] = emission * ratio
            filled += n_previous * n


@kernel
def sample(
    offsets: np.ndarray,
    list_offsets: np.ndarray,
    states: np.ndarray,
    factor_offsets: np.ndarray,
    factors: np.ndarray,
    transitions: np.ndarray,
    row_of: np.ndarray,
    choices: np.ndarray,
    n_samples: int,
    burn_in: int,
    seed: np.uint64,
) -> np.ndarray:
    """Sweep over each sentence `n_samples` times, drawing each word's state c in turn:

        P(c | a b _ d e) ∝ P(c | a b) P(d | b c) P(e | c d) factor(b, c) factor(c, d)

    factor_offsets: int64 (n_words + 1,), the bounds of each word's table from `pair_factors`.
    transitions, row_of: as in `kernels.lattice`, but not logs, and by the first of two states.
    choices: int64 (n_words,), the first sample, as places in each word's list; overwritten.
    Returns how often each candidate was drawn after the burn-in, int64.
    """
    boundary = transitions.shape[1] - 1
    counts = np.zeros(len(states), np.int64)
    sums = np.empty(boundary)
    for s in range(len(offsets) - 1):
        start, stop = offsets[s], offsets[s + 1]
        random = seed  # each sentence starts afresh, so that its batch does not matter
        for sweep in range(n_samples):
            a = b = boundary
            for t in range(start, stop):
                first, n = list_offsets[t], list_offsets[t + 1] - list_offsets[t]
                if n > 1:
                    row = row_of[a, b] if t > start else boundary
                    incoming = factor_offsets[t] + (choices[t - 1] * n if t > start else 0)
                    d = e = boundary
                    outgoing = stride = 0
                    if t + 1 < stop:
                        d = states[first + n + choices[t + 1]]
                        outgoing = factor_offsets[t + 1] + choices[t + 1]
                        stride = list_offsets[t + 2] - first - n
                    if t + 2 < stop:
                        e = states[list_offsets[t + 2] + choices[t + 2]]
                    total = 0.0
                    for i in range(n):
                        c = states[first + i]
                        weight = np.float64(factors[incoming + i]) * transitions[row, c]
                        weight *= transitions[row_of[b, c], d]
                        if stride:
                            weight *= factors[outgoing + i * stride]
                            weight *= transitions[row_of[c, d], e]
                        total += weight
                        sums[i] = total
                    # Knuth's linear congruential generator, whose top bits are good.
                    random = random * np.uint64(6364136223846793005)
                    random += np.uint64(1442695040888963407)
                    drawn = total * np.int64(random >> np.uint64(11)) * 2.0**-53
                    choice = 0
                    while choice < n - 1 and sums[choice] <= drawn:
                        choice += 1
                    choices[t] = choice
                counts[first + choices[t]] += sweep >= burn_in
                a, b = b, states[first + choices[t]]
    return counts
