"""The morphologizer: feature keys, shortlists of bundles, the chain over them, and learning.

The *outputs* are the single features, such as Case=Gen, and then the bundles. Bundle b has the
outputs at output_offsets[b]:output_offsets[b + 1] of `outputs`, its own last. A *shortlist* is a
row of bundles, int32, with -1 after the last; their scores are a row of float32, with -inf there.
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel

_REACH = 15  # how many words the search for a place passes


@kernel
def find_places(
    at: np.ndarray, offsets: np.ndarray, roles: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """The word at each place around some words, in rising order; int64, and -1 for none.

    roles: uint8 (n_words,), bits.
    places: int64 (n_places, 3): the place to start from, the step, and the roles to stop at.
        Place 0 is the word itself.
    """
    found, s = np.empty((len(at), len(places)), np.int64), 0
    for i in range(index(len(at))):
        found[i, 0] = at[i]
        while offsets[s + 1] <= at[i]:
            s += 1
        for p in range(index(1), index(len(places))):
            t, found[i, p] = found[i, index(places[p, 0])], -1
            for _ in range(_REACH if t >= 0 else 0):
                t += places[p, 1]
                if not offsets[s] <= t < offsets[s + 1]:
                    break
                if roles[index(t)] & places[p, 2]:
                    found[i, p] = t
                    break
    return found


@kernel
def place_keys(
    found: np.ndarray,
    ids: np.ndarray,
    of_types: np.ndarray,
    tags: np.ndarray,
    parts: np.ndarray,
    salts: np.ndarray,
) -> np.ndarray:
    """Hash each template's parts at the places found. A key is 0 if a part's value is.

    ids: int32 (n_words,), rows of `of_types`, which is uint64 (any, n_attributes).
    tags: uint64 (2, n_words), the attributes -1 and -2.
    parts: int64 (n_templates, any, 2): place and attribute, with place -1 after the last part.
    """
    keys = np.empty((len(found), len(salts)), np.uint64)
    for i in range(index(len(found))):
        for template in range(index(len(salts))):
            key, part = salts[template], index(0)
            while parts[template, part, 0] >= 0:
                t, attribute = found[i, index(parts[template, part, 0])], parts[template, part, 1]
                value = np.uint64(1)
                if t >= 0 and attribute < 0:
                    value = tags[index(~attribute), index(t)]
                elif t >= 0:
                    value = of_types[index(ids[index(t)]), index(attribute)]
                mixed = (key ^ value) * np.uint64(0xD6E8FEB86659FD93)
                key = mixed ^ (mixed >> np.uint64(32)) if key and value else np.uint64(0)
                part += index(1)
            keys[i, template] = key
    return keys


@kernel
def shortlist(
    output_scores: np.ndarray,
    pos: np.ndarray,
    allowed_offsets: np.ndarray,
    allowed: np.ndarray,
    output_offsets: np.ndarray,
    outputs: np.ndarray,
    margin: float,
    bundles: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fill empty shortlists with the best bundles that each word's part of speech allows.

    Scores are against the best, which comes first, and none trails it by more than `margin`.
    """
    last = bundles.shape[1] - 1
    for t in range(len(pos)):
        for a in range(allowed_offsets[pos[t]], allowed_offsets[pos[t] + 1]):
            bundle, score = index(allowed[index(a)]), np.float32(0)
            for j in range(output_offsets[bundle], output_offsets[bundle + index(1)]):
                score += output_scores[index(t), index(outputs[index(j)])]
            if score > scores[t, last] and score >= scores[t, 0] - margin:
                k = last
                while k and scores[t, k - 1] < score:
                    bundles[t, k], scores[t, k] = bundles[t, k - 1], scores[t, k - 1]
                    k -= 1
                bundles[t, k], scores[t, k] = bundle, score
        for k in range(last, -1, -1):
            scores[t, k] -= scores[t, 0]
            if scores[t, k] < -margin:
                bundles[t, k], scores[t, k] = -1, -np.inf


@kernel
def chain(
    bundles: np.ndarray,
    scores: np.ndarray,
    context: np.ndarray,
    pairs: np.ndarray,
    output_offsets: np.ndarray,
    outputs: np.ndarray,
    links: np.ndarray,
    gold: np.ndarray,
    gradient: np.ndarray,
) -> np.ndarray:
    """The probability of each bundle on each word's shortlist, by forward-backward; float32.

    context: float32 (any, n_features), more scores for each word in turn that has a choice.
    pairs: int64; the row of `links` for each word's part of speech and that of the word before,
        or -1 if the chain starts afresh.
    links: float32 (any, n_features). Row f scores each feature after a word with feature f, and
        the row of a pair scores each feature that both words have.
    gold: each word's right bundle, or empty. If given, `gradient` gains that of `links`.
    """
    n, width = bundles.shape
    lengths, edge_offsets = np.empty(n, np.int64), np.empty(n + 1, np.int64)
    edge_offsets[0] = 0
    for t in range(n):
        k = 1
        while k < width and bundles[t, k] >= 0:
            k += 1
        lengths[t] = k
        n_edges = k * lengths[t - 1] if pairs[t] >= 0 else 0
        edge_offsets[t + 1] = edge_offsets[t] + (n_edges if n_edges > 1 else 0)
    # An edge holds the probability of its first bundle, given its second and the words so far.
    edges, sums = np.empty(edge_offsets[n], np.float64), np.empty(width, np.float64)
    beliefs, n_choices = np.zeros((n, width), np.float32), 0
    for t in range(n):
        e, total = edge_offsets[t], 0.0
        for k in range(lengths[t]):
            b = index(bundles[t, k])
            start, stop = index(output_offsets[b]), index(output_offsets[b + index(1)] - 1)
            sums[k] = 1.0
            if e < edge_offsets[t + 1]:
                sums[k] = 1e-300
                for h in range(lengths[t - 1]):
                    a, link = bundles[t - 1, h], np.float32(0)
                    for i in range(output_offsets[a], output_offsets[a + 1] - 1):
                        f = index(outputs[index(i)])
                        for j in range(start, stop):
                            link += links[f, index(outputs[j])]
                            if index(outputs[j]) == f:
                                link += links[index(pairs[t]), f]
                    edges[e + h] = beliefs[t - 1, h] * np.exp(max(min(float(link), 80.0), -80.0))
                    sums[k] += edges[e + h]
                for h in range(lengths[t - 1]):
                    edges[e + h] /= sums[k]
                e += lengths[t - 1]
            if lengths[t] > 1:
                score = scores[t, k]
                for j in range(start, stop):
                    score += context[index(n_choices), index(outputs[j])]
                sums[k] *= np.exp(max(min(score, 80), -80))
            total += sums[k]
        for k in range(lengths[t]):
            beliefs[t, k] = sums[k] / total
        n_choices += lengths[t] > 1
    for t in range(n - 1, 0, -1):
        for h in range(lengths[t - 1] if edge_offsets[t] < edge_offsets[t + 1] else 0):
            a, total = bundles[t - 1, h], 0.0
            for k in range(lengths[t]):
                b, both = (
                    bundles[t, k],
                    beliefs[t, k] * edges[edge_offsets[t] + k * lengths[t - 1] + h],
                )
                total += both
                error = both - (a == gold[t - 1] and b == gold[t]) if len(gold) else 0.0
                if abs(error) > 1e-4:
                    for i in range(output_offsets[a], output_offsets[a + 1] - 1):
                        for j in range(output_offsets[b], output_offsets[b + 1] - 1):
                            gradient[outputs[i], outputs[j]] += error
                            if outputs[i] == outputs[j]:
                                gradient[pairs[t], outputs[j]] += error
            beliefs[t - 1, h] = total
    return beliefs


@kernel
def learn(
    rows: np.ndarray,
    bundles: np.ndarray,
    errors: np.ndarray,
    output_offsets: np.ndarray,
    outputs: np.ndarray,
    n_outputs: int,
    row_offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    squares: np.ndarray,
    rate: float,
) -> None:
    """Step each word's rows of weights, as in `kernels.linear`, against its errors, by AdaGrad.

    errors: float32; the gradient of the score of each bundle on the shortlists.
    squares: float32; each weight's squared gradients so far, above 0.
    """
    gradient = np.empty(outputs[-1] + 1, np.float32)
    for t in range(len(rows)):
        size = 0.0
        for k in range(bundles.shape[1]):
            size += abs(errors[t, k])
        if size < 0.01:
            continue
        gradient[:] = 0
        for k in range(bundles.shape[1]):
            b = bundles[t, k]
            if b >= 0:
                for j in range(output_offsets[b], output_offsets[b + 1]):
                    gradient[outputs[j]] += errors[t, k]
        for i in range(rows.shape[1]):
            if rows[t, i] >= 0:
                start, stop = index(row_offsets[rows[t, i]]), index(row_offsets[rows[t, i] + 1])
                for cell in range(start, stop):
                    output = cell - start if stop - start == n_outputs else index(columns[cell])
                    slope = gradient[index(output)]
                    if abs(slope) > 1e-4:
                        squares[cell] += slope * slope
                        values[cell] -= rate * slope / np.sqrt(squares[cell])
