"""Progress bars for long work."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(
    items: Iterable[Item], description: str, *, unit: str, total: int | None = None
) -> Iterable[Item]:
    """Yield `items`, with a bar on standard error if that is a terminal and the work is slow."""
    return tqdm(items, description, total, leave=False, unit=f" {unit}", disable=None, delay=0.5)
