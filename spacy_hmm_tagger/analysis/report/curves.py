"""Lays out learning curves for the report's SVG. Places are percentages of the plot."""

from collections.abc import Sequence
from math import ceil, floor, log
from typing import Any

from .crossval import CrossValidation

_LEAST_GAP = 18  # between the labels of the x axis, in percent
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
_MAX_TICKS = 6


def plot(title: str, key: str, results: Sequence[CrossValidation]) -> dict[str, Any]:
    """One score against the log of the training words, with a band for the folds' spread."""
    curves = [
        [(p.n_words, p.mean[key], p.std[key]) for p in result.curve if key in p.mean]
        for result in results
    ]
    points = [point for curve in curves for point in curve]
    ticks = _ticks(min(m - s for _, m, s in points), max(m + s for _, m, s in points))
    sizes = [n for n, _, _ in max(curves, key=len)]
    first, last = (log(max(pick(n for n, _, _ in points), 1)) for pick in (min, max))

    def x(n_words: int) -> float:
        share = (log(max(n_words, 1)) - first) / (last - first) if last > first else 0.5
        return round(100 * share, 1)

    def y(score: float) -> float:
        share = (min(max(score, 0), 1) - ticks[0]) / (ticks[-1] - ticks[0])
        return round(100 - 100 * share, 1)

    x_ticks: list[tuple[float, str]] = []
    for n in reversed(sizes):
        if not x_ticks or x_ticks[-1][0] - x(n) >= _LEAST_GAP:
            x_ticks.append((x(n), _short(n)))
    lines = [
        {
            "name": result.name,
            "dots": [(x(n), y(mean), f"{mean:.2%} with {n:,} words") for n, mean, _ in curve],
            "band": [(x(n), y(mean + std)) for n, mean, std in curve]
            + [(x(n), y(mean - std)) for n, mean, std in reversed(curve)],
        }
        for result, curve in zip(results, curves)
    ]
    return {
        "title": title,
        "x_ticks": x_ticks,
        "y_ticks": [(y(tick), f"{round(100 * tick, 1):g}%") for tick in ticks],
        "lines": lines,
    }


def _ticks(low: float, high: float) -> list[float]:
    """At least two round shares that enclose the range."""
    low, high = max(low, 0), min(high, 1)
    step = next(step for step in _STEPS if (high - low) / step <= _MAX_TICKS)
    last = max(ceil(round(high / step, 6)), 1)
    return [i * step for i in range(min(floor(low / step), last - 1), last + 1)]


def _short(n: int) -> str:
    return f"{n / 1e6:.1f}M" if n >= 1e6 else f"{n / 1e3:.0f}k" if n >= 1e4 else f"{n:,}"
