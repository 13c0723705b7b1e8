"""The HMM's emission scores."""

import numpy as np

from .jit import kernel

_AFFIX_WEIGHT = 4.0  # in words
_GUESS_WEIGHT = 0.4  # in occurrences
_OTHER_CASE_SHARE = 0.6
_CUTOFF = 1 / 2000  # labels less likely than this share of the word's best are dropped


@kernel
def emissions(
    affix_rows: np.ndarray,
    word_rows: np.ndarray,
    groups: np.ndarray,
    row_offsets: np.ndarray,
    row_labels: np.ndarray,
    row_counts: np.ndarray,
    prior: np.ndarray,
    state_of: np.ndarray,
    log_state_priors: np.ndarray,
    list_offsets: np.ndarray,
    states: np.ndarray,
    scores: np.ndarray,
) -> None:
    """List each word's candidate states with log P(label | word) - log P(state).

    A *row* holds label counts: row_labels and row_counts at row_offsets[r]:row_offsets[r + 1].
    Row 0 is empty. The guess for a word starts from `prior` and follows its suffix rows, and
    again its prefix rows, from short to long:

        P(label | longer) = (count + _AFFIX_WEIGHT * P(label | shorter)) / (total + _AFFIX_WEIGHT)
        guess ∝ P(label | suffix) * sqrt(P(label | prefix) / P(label | shape))

    The word's other spellings are mixed in, and then its own counts:

        P(label | word) = (count + _GUESS_WEIGHT * guess) / (total + _GUESS_WEIGHT)

    affix_rows: int32 (n_words, 1 + 2 * k); the rows of the shape, k suffixes and k prefixes.
    word_rows: int32 (n_words, 2); the word as spelt, and in any case, which includes the former.
    groups: int64 (n_words,), rows of `state_of`.
    state_of: int32 (n_groups, n_labels); -1 where the group never has the label.
    list_offsets: int64 (n_words + 1,). states, scores: n_words * (the most candidates a word).
    """
    n_labels, n_lengths = len(prior), affix_rows.shape[1] // 2
    max_candidates = len(states) // max(len(groups), 1)
    chains = np.empty((3, n_labels))
    p, by_prefix, by_shape = chains[0], chains[1], chains[2]
    list_offsets[0] = n_listed = 0
    for w in range(len(groups)):
        for chain in range(3):
            for label in range(n_labels):
                chains[chain, label] = 0.0
            remaining = 1.0  # from the longest affix down, so that each row is one sparse step
            for length in range(n_lengths if chain < 2 else 0, -1, -1):
                row = affix_rows[w, chain * n_lengths + length if length else 0]
                start, stop = row_offsets[row], row_offsets[row + 1]
                total = _AFFIX_WEIGHT
                for j in range(start, stop):
                    total += row_counts[j]
                remaining /= total
                for j in range(start, stop):
                    chains[chain, row_labels[j]] += remaining * row_counts[j]
                remaining *= _AFFIX_WEIGHT
            for label in range(n_labels):
                chains[chain, label] += remaining * prior[label]
        mass = 0.0
        for label in range(n_labels):
            p[label] *= np.sqrt(by_prefix[label] / by_shape[label])
            mass += p[label]

        own, any_case = word_rows[w, 0], word_rows[w, 1]
        n_others = 0.0
        for j in range(row_offsets[any_case], row_offsets[any_case + 1]):
            n_others += row_counts[j]
        for j in range(row_offsets[own], row_offsets[own + 1]):
            n_others -= row_counts[j]
        other_share = _OTHER_CASE_SHARE * n_others / (n_others + 0.3)
        per_other = _GUESS_WEIGHT * other_share / max(n_others, 1.0)
        for label in range(n_labels):
            p[label] *= _GUESS_WEIGHT * (1.0 - other_share) / mass
        for j in range(row_offsets[any_case], row_offsets[any_case + 1]):
            p[row_labels[j]] += per_other * row_counts[j]
        for j in range(row_offsets[own], row_offsets[own + 1]):
            p[row_labels[j]] += (1.0 - per_other) * row_counts[j]

        mass = best = 0.0
        for label in range(n_labels):
            if state_of[groups[w], label] < 0:
                p[label] = 0.0
            mass += p[label]
            best = max(best, p[label])
        first = n_listed
        for label in range(n_labels):  # insertion sort, likeliest first
            if p[label] > best * _CUTOFF:
                i = n_listed
                if n_listed - first < max_candidates:
                    n_listed += 1
                while i > first and p[states[i - 1]] < p[label]:
                    if i < n_listed:
                        states[i] = states[i - 1]
                    i -= 1
                if i < n_listed:
                    states[i] = label
        for i in range(first, n_listed):
            label = states[i]
            states[i] = state_of[groups[w], label]
            scores[i] = np.log(p[label] / mass) - log_state_priors[states[i]]
        list_offsets[w + 1] = n_listed


@kernel
def choose_lists(
    ids: np.ndarray, offsets: np.ndarray, case_votes: np.ndarray, lists: np.ndarray
) -> None:
    """Give each word list 2 * id, or 2 * id + 1 where its sentence's letter case says nothing.

    That is so where no word has a capital, or the words' votes add up to two or more.

    case_votes: int8 (n_types, 3): whether the word has a capital; its vote; and whether its own
        case says nothing when it starts a sentence.
    lists: int32 (n_words,).
    """
    for s in range(len(offsets) - 1):
        capitals = votes = 0
        for t in range(offsets[s], offsets[s + 1]):
            capitals += case_votes[ids[t], 0]
            votes += case_votes[ids[t], 1]
        ignores_case = capitals == 0 or votes >= 2
        for t in range(offsets[s], offsets[s + 1]):
            lists[t] = 2 * ids[t] + ignores_case
        lists[offsets[s]] |= case_votes[ids[offsets[s]], 2]
