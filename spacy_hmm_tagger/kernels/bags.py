"""Texts as bags of n-grams: making the bags, scoring them and learning from them.

Bags lie end to end: text d holds features[offsets[d]:offsets[d + 1]], each of them `values` times.
offsets: int64 (n_texts + 1,). features: int32, each in [0, n_features). values: int32.
"""

import numpy as np

from .jit import kernel


@kernel
def ngram_keys(
    ids: np.ndarray, offsets: np.ndarray, word_keys: np.ndarray, keys: np.ndarray
) -> None:
    """Hash the n-grams that end at each token.

    ids: int32 (n_tokens,), indices into `word_keys`; offsets: the texts' bounds in it.
    word_keys: uint64; 0 is whitespace, which n-grams skip.
    keys: uint64 (n_tokens, ngram), all 0; column k receives the key of the last k + 1 words,
        where the text has that many.
    """
    for t in range(len(ids)):
        keys[t, 0] = word_keys[np.uint32(ids[t])]
    for k in range(1, keys.shape[1]):
        for d in range(len(offsets) - 1):
            before = np.uint64(0)  # the key of the k words before this one
            for t in range(np.uint64(offsets[d]), np.uint64(offsets[d + 1])):
                if keys[t, 0] != np.uint64(0):
                    if before != np.uint64(0):
                        mixed = before * np.uint64(0x9E3779B97F4A7C15)
                        keys[t, k] = (mixed ^ (mixed >> np.uint64(29))) + keys[t, 0]
                    before = keys[t, k - 1]


@kernel
def fill_bags(
    features: np.ndarray, offsets: np.ndarray, binary: bool, places: np.ndarray, values: np.ndarray
) -> None:
    """Turn lists of features, in which -1 is none, into bags, in place.

    places: int32 (n_features,), all 0, and so again at the end.
    values: as long as `features`; receives the counts, which stay 1 if `binary`.
    """
    # Unsigned indices spare Numba's test for negative ones, and whether a feature is new is too
    # hard to predict for a branch.
    size = start = 0
    for d in range(len(offsets) - 1):
        first = size
        for i in range(np.uint64(start), np.uint64(offsets[d + 1])):
            if features[i] < 0:
                continue
            feature = np.uint32(features[i])
            place = places[feature]
            features[np.uint64(size)], values[np.uint64(size)] = feature, 1
            if not binary and place > 0:
                values[first + place - 1] += 1
            size += place == 0
            places[feature] = place + (place == 0) * (size - first)
        for i in range(np.uint64(first), np.uint64(size)):
            places[np.uint32(features[i])] = 0
        start, offsets[d + 1] = offsets[d + 1], size


@kernel
def bag_probabilities(
    offsets: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
    exclusive: bool,
    result: np.ndarray,
) -> None:
    """The softmax of each text's scores or, unless `exclusive`, the sigmoid of each score.

    weights: float64 (n_features, n_labels). bias: float64 (n_labels,).
    result: float64 (n_texts, n_labels).
    """
    n_labels = len(bias)
    for d in range(len(result)):
        best = -np.inf
        for label in range(n_labels):
            score = bias[label]
            for i in range(np.uint64(offsets[d]), np.uint64(offsets[d + 1])):
                score += values[i] * weights[np.uint32(features[i]), label]
            result[d, label] = score
            best = max(best, score)
        total = 0.0
        for label in range(n_labels):
            score = result[d, label]
            result[d, label] = np.exp(score - best) if exclusive else 1 / (1 + np.exp(-score))
            total += result[d, label]
        for label in range(n_labels if exclusive else 0):
            result[d, label] /= total


@kernel
def count_by_label(
    offsets: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    texts: np.ndarray,
    labels: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Add the bag of each of `texts` to the column of `counts` that `labels` names.

    texts, labels: int64 (n_pairs,). counts: int32 (n_features, n_labels).
    """
    for pair in range(len(texts)):
        for i in range(offsets[texts[pair]], offsets[texts[pair] + 1]):
            counts[features[i], labels[pair]] += values[i]


@kernel
def perceptron_pass(
    offsets: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    gold: np.ndarray,
    order: np.ndarray,
    margin: float,
    n_steps: int,
    weights: np.ndarray,
    timed: np.ndarray,
) -> None:
    """Learn from each text, in `order`, whose label fails to win by `margin` updates' worth.

    gold: int64 (n_texts,). order: int64, indices of texts. n_steps: the texts seen before.
    weights: float64 (n_features + 1, n_labels); the last row is the bias.
    timed: the same shape; each update times its step, so that the mean of the weights over all
        steps is weights - timed / n_steps.
    """
    bias, n_labels = len(weights) - 1, weights.shape[1]
    scores = np.empty(n_labels)
    for step in range(len(order)):
        d = order[step]
        right, size = gold[d], 1.0
        for label in range(n_labels):
            scores[label] = weights[bias, label]
        for i in range(offsets[d], offsets[d + 1]):
            size += float(values[i]) ** 2
            for label in range(n_labels):
                scores[label] += values[i] * weights[features[i], label]
        rival = 1 if right == 0 else 0
        for label in range(n_labels):
            if label != right and scores[label] > scores[rival]:
                rival = label
        if scores[right] - scores[rival] > margin * 2 * size:
            continue
        for i in range(offsets[d], offsets[d + 1] + 1):
            is_bias = i == offsets[d + 1]
            row, value = (bias, 1) if is_bias else (np.int64(features[i]), np.int64(values[i]))
            weights[row, right] += value
            weights[row, rival] -= value
            timed[row, right] += value * (n_steps + step)
            timed[row, rival] -= value * (n_steps + step)


@kernel
def svm_pass(
    offsets: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    scales: np.ndarray,
    signs: np.ndarray,
    order: np.ndarray,
    cost: float,
    duals: np.ndarray,
    weights: np.ndarray,
) -> float:
    """One pass of dual coordinate descent for a linear SVM with squared hinge loss.

    It minimises |w|^2 / 2 + cost * sum(max(0, 1 - sign * w.x)^2), keeping w = sum(dual * sign * x).
    scales: float64 (n_features,), which multiply the values.
    signs: float64 (n_texts,), 1 or -1. duals: float64 (n_texts,). order: int64, indices of texts.
    weights: float64 (n_features + 1,); the last is the bias.
    Returns the largest projected gradient, which is 0 at the optimum.
    """
    bias, ridge, largest = len(weights) - 1, 0.5 / cost, 0.0
    for d in order:
        score, size = weights[bias], 1.0
        for i in range(offsets[d], offsets[d + 1]):
            value = values[i] * scales[features[i]]
            score += value * weights[features[i]]
            size += value * value
        gradient = signs[d] * score - 1 + ridge * duals[d]
        if duals[d] == 0 and gradient >= 0:
            continue
        largest = max(largest, abs(gradient))
        change = max(-duals[d], -gradient / (size + ridge))
        duals[d] += change
        weights[bias] += change * signs[d]
        for i in range(offsets[d], offsets[d + 1]):
            weights[features[i]] += change * signs[d] * values[i] * scales[features[i]]
    return largest
