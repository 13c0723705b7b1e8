"""Tagging by look-ups in sorted tables: the backoff chain and the decision tree."""

import numpy as np

from .jit import kernel


@kernel
def _find(values: np.ndarray, start: int, stop: int, wanted: int) -> int:
    """The index of `wanted` in the sorted values[start:stop], or -1."""
    low, high = start, stop
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < stop and values[low] == wanted else -1


@kernel
def follow_chain(
    ids: np.ndarray,
    offsets: np.ndarray,
    forms: np.ndarray,
    orders: np.ndarray,
    form_offsets: np.ndarray,
    histories: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    tag_of: np.ndarray,
    pin_rows: np.ndarray,
    allowed: np.ndarray,
) -> np.ndarray:
    """Tag left to right, each word by the first step that knows its context and suits its pin.

    forms: int32 (n_types, n_steps); what each step sees of a word, or -1. Every word has some
        form that is known with any history.
    orders: int64 (n_steps,); a step sees order - 1 previous tags.
    form_offsets, histories: int64; a form's contexts, sorted by their previous tags, which are
        the digits of a number in base n_labels + 1, the nearest last.
    list_offsets, labels: each context's labels, best first.
    tag_of: int64 (n_labels,), below n_labels, which stands for the start of the sentence.
    pin_rows, allowed: as in `Pins`, or empty.
    Returns each word's context, int32 (n_words,).
    """
    contexts = np.zeros(len(ids), np.int32)
    boundary = len(tag_of)
    for s in range(len(offsets) - 1):
        before = previous = boundary
        for t in range(offsets[s], offsets[s + 1]):
            pin = pin_rows[t] if len(pin_rows) else -1
            label = -1
            for step in range(len(orders)):
                form = forms[ids[t], step]
                if form < 0:
                    continue
                history = previous if orders[step] > 1 else 0
                history += before * (boundary + 1) if orders[step] > 2 else 0
                context = _find(histories, form_offsets[form], form_offsets[form + 1], history)
                if context < 0:
                    continue
                contexts[t] = context
                for i in range(list_offsets[context], list_offsets[context + 1]):
                    if pin < 0 or allowed[pin, labels[i]]:
                        label = labels[i]
                        break
                if label >= 0:
                    break
            if label < 0:  # no step suits the pin, so the word takes the first label that does
                label = 0
                while pin >= 0 and not allowed[pin, label]:
                    label += 1
            before, previous = previous, tag_of[label]
    return contexts


@kernel
def descend_tree(
    keys: np.ndarray, questions: np.ndarray, child_offsets: np.ndarray, answers: np.ndarray
) -> np.ndarray:
    """The leaf that each word reaches from node 0, int32 (n_words,).

    keys: uint64 (n_words, n_templates). questions: int32 (n_nodes,), a template; -1 for a leaf.
    child_offsets: int64 (n_nodes + 1,); a node's children come after it.
    answers: uint64 (n_nodes,), the key that leads to each node. Siblings are sorted by it, and the
        first takes the words that suit no other.
    """
    leaves = np.empty(len(keys), np.int32)
    for t in range(len(keys)):
        node = 0
        while questions[node] >= 0:
            first, stop = child_offsets[node], child_offsets[node + 1]
            node = max(first, _find(answers, first, stop, keys[t, questions[node]]))
        leaves[t] = node
    return leaves
