"""The HMM's emission scores."""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

_AFFIX_WEIGHT = 4.0  # in words
_GUESS_WEIGHT = 0.4  # in occurrences
_SHIFT_WEIGHT = 0.35
_OTHER_CASE_SHARE = 0.6
_CUTOFF = 1 / 400  # labels less likely than this share of the word's best are dropped
# But a word of an open class keeps a few more open labels, for a context that demands one.
_N_UNLIKELY, _OPEN_CUTOFF = 4, 1 / 6000


@kernel
def _add_row(
    p: np.ndarray,
    scale: float,
    row: int,
    row_bounds: np.ndarray,
    row_labels: np.ndarray,
    row_counts: np.ndarray,
) -> None:
    for j in range(index(row_bounds[index(row), 0]), index(row_bounds[index(row), 1])):
        p[index(row_labels[j])] += scale * row_counts[j]


@kernel
def emissions(
    word_rows: np.ndarray,
    groups: np.ndarray,
    row_bounds: np.ndarray,
    row_labels: np.ndarray,
    row_counts: np.ndarray,
    row_totals: np.ndarray,
    prior: np.ndarray,
    is_open: np.ndarray,
    state_of: np.ndarray,
    log_state_priors: np.ndarray,
    list_offsets: np.ndarray,
    states: np.ndarray,
    scores: np.ndarray,
) -> None:
    """List each word's candidate states with log P(label | word) - log P(state).

    A *row* holds label counts: row_labels and row_counts between its two row_bounds. Row 0 is
    empty. The guess for a word starts from `prior` and follows its suffix rows, and again its
    prefix rows, from short to long:

        P(label | longer) = (count + _AFFIX_WEIGHT * P(label | shorter)) / (total + _AFFIX_WEIGHT)
        guess ∝ P(label | suffix) * sqrt(P(label | prefix) / P(label | shape))

    The word's other spellings are mixed in, and then its own counts:

        P(label | word) ∝ count + _GUESS_WEIGHT * guess + _SHIFT_WEIGHT * sqrt(total) * shift

    The shift is how often other words with this word's labels strayed to the label, as a noun
    turns up as a verb. The last rows, one for each label, count those words.

    Each word gets two lists: as it is spelt, and then without regard to case.

    word_rows: int32 (n_words, 2 + 2 * (1 + 2 * k)); the word as spelt, and in any case, which
        includes the former; then for each list the shape, k suffixes and k prefixes.
    groups: int64 (n_words, 2); each list's row of `state_of`.
    is_open: bool (n_labels,); the labels that take new words.
    state_of: int32 (n_groups, n_labels); -1 where the group never has the label.
    list_offsets: int64 (n_lists + 1,). states, scores: n_lists * (the most candidates a list).
    """
    n_labels, n_lengths = len(prior), (word_rows.shape[1] - 4) // 4
    max_candidates = len(states) // max(groups.size, 1)
    first_shift = len(row_bounds) - n_labels
    p, by_prefix = np.empty(n_labels, np.float32), np.empty(n_labels, np.float32)
    by_shape = np.empty(n_labels, np.float32)
    list_offsets[0] = n_listed = 0
    for i_list in range(groups.size):
        w, is_caseless = i_list // 2, i_list % 2
        own, any_case = word_rows[w, is_caseless], word_rows[w, 1]
        if is_caseless and row_totals[word_rows[w, 0]] == row_totals[any_case] > 1:
            # The corpus spells the word only in this way, so its case tells nothing more.
            for i in range(list_offsets[i_list - 1], list_offsets[i_list]):
                states[n_listed], scores[n_listed] = states[i], scores[i]
                n_listed += 1
            list_offsets[i_list + 1] = n_listed
            continue
        if not is_caseless and w + 2 < len(groups):
            for i in range(word_rows.shape[1]):
                prefetch(row_totals, word_rows[w + 2, i])
                prefetch(row_bounds, 2 * word_rows[w + 2, i])
                prefetch(row_labels, row_bounds[word_rows[w + 1, i], 0])
                prefetch(row_counts, row_bounds[word_rows[w + 1, i], 0])
        shape = 2 + is_caseless * (1 + 2 * n_lengths)
        row = word_rows[w, shape]
        scale = np.float32(1.0 / (row_totals[row] + _AFFIX_WEIGHT))
        for label in range(n_labels):
            by_shape[label] = np.float32(_AFFIX_WEIGHT) * scale * prior[label]
            p[label] = by_prefix[label] = 0.0
        _add_row(by_shape, scale, row, row_bounds, row_labels, row_counts)
        # From the longest affix down, so that each row is one sparse step.
        suffix_rest = prefix_rest = np.float32(1.0)
        for length in range(n_lengths, 0, -1):
            row = word_rows[w, shape + length]
            scale = np.float32(suffix_rest / (row_totals[row] + _AFFIX_WEIGHT))
            _add_row(p, scale, row, row_bounds, row_labels, row_counts)
            suffix_rest = np.float32(scale * _AFFIX_WEIGHT)
            row = word_rows[w, shape + n_lengths + length]
            scale = np.float32(prefix_rest / (row_totals[row] + _AFFIX_WEIGHT))
            _add_row(by_prefix, scale, row, row_bounds, row_labels, row_counts)
            prefix_rest = np.float32(scale * _AFFIX_WEIGHT)
        group = index(groups[w, is_caseless])
        for label in range(n_labels):
            by_suffix = p[label] + suffix_rest * by_shape[label]
            guess = by_suffix * np.sqrt(by_prefix[label] / by_shape[label] + prefix_rest)
            p[label] = guess * np.float32(state_of[group, label] >= 0)
        mass = 0.0
        for label in range(n_labels):
            mass += p[label]

        # Scale the counts to the guess, which spares a pass over all labels.
        n_others = row_totals[any_case] - row_totals[own]
        other_share = _OTHER_CASE_SHARE * n_others / (n_others + 0.3)
        per_count = max(mass, 1e-20) / (_GUESS_WEIGHT * (1.0 - other_share))
        per_other = per_count * _GUESS_WEIGHT * other_share / max(n_others, 1.0)
        _add_row(p, np.float32(per_other), any_case, row_bounds, row_labels, row_counts)
        _add_row(p, np.float32(per_count - per_other), own, row_bounds, row_labels, row_counts)
        mass = per_count * (row_totals[own] + _GUESS_WEIGHT)
        n_open = 0.0
        for j in range(row_bounds[own, 0], row_bounds[own, 1]):
            n_open += row_counts[j] * is_open[row_labels[j]]
            row = np.int32(first_shift + row_labels[j])
            weight = _SHIFT_WEIGHT * row_counts[j] / np.sqrt(row_totals[own])
            scale = np.float32(per_count * weight / (row_totals[row] + 1.0))
            _add_row(p, scale, row, row_bounds, row_labels, row_counts)

        best = np.float32(0.0)
        for label in range(n_labels):
            p[label] *= np.float32(state_of[group, label] >= 0)
            best = max(best, p[label])
        floor = best * np.float32(_CUTOFF)
        open_floor = best * np.float32(_OPEN_CUTOFF) if 2 * n_open > row_totals[own] else floor
        first, n_likely = n_listed, 0
        for label in range(n_labels):  # insertion sort, likeliest first
            least = open_floor if is_open[label] else floor
            if p[label] >= least and state_of[group, label] >= 0:
                n_likely += p[label] >= floor
                i = n_listed
                n_listed += n_listed - first < max_candidates
                while i > first and p[states[i - 1]] < p[label]:
                    if i < n_listed:
                        states[i] = states[i - 1]
                    i -= 1
                if i < n_listed:
                    states[i] = label
        n_listed = min(n_listed, first + n_likely + _N_UNLIKELY)
        for i in range(first, n_listed):
            label = states[i]
            states[i] = state_of[group, label]
            scores[i] = np.log(max(p[label] / mass, 1e-30)) - log_state_priors[states[i]]
        list_offsets[i_list + 1] = n_listed
