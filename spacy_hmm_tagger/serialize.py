"""The one saved format: a versioned, checksummed msgpack of strings, numbers and arrays.

Nothing in it is code. Kernels check no bounds, so a model reads its fields through `Saved`,
which checks each one's type, shape and range.
"""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np
import srsly
from numpy.typing import DTypeLike

from .errors import InputError

FORMAT = "spacy_hmm_tagger"
VERSION = 2
"""What is written. Every version from 1 is read: a model asks `Saved.version` which it has."""

Value = TypeVar("Value")


def dumps(model_name: str, fields: Mapping[str, Any]) -> bytes:
    """Save the fields of the model that is registered as `model_name`."""
    body = srsly.msgpack_dumps(fields)
    header = {"format": FORMAT, "version": VERSION, "model": model_name}
    return srsly.msgpack_dumps({**header, "sha256": sha256(body).hexdigest(), "body": body})


def loads(data: bytes, model_name: str, source: str) -> "Saved":
    """Open what `dumps` saved. `source` names the data in errors."""
    file = _unpack(data, source)
    file.require(file.value("format", str) == FORMAT, "it has another format")
    if not 1 <= (version := file.value("version", int)) <= VERSION:
        raise InputError(
            f"{source} has format version {version}, and this release opens 1 to {VERSION}. "
            "Upgrade spacy-hmm-tagger."
        )
    if (saved_name := file.value("model", str)) != model_name:
        raise InputError(
            f"{source} holds a {saved_name} model, but this component's model is {model_name}. "
            "Load it with the factory that saved it."
        )
    body = file.value("body", bytes)
    file.require(sha256(body).hexdigest() == file.value("sha256", str), "its checksum is wrong")
    return _unpack(body, source, version)


def _unpack(data: bytes, source: str, version: int = VERSION) -> "Saved":
    try:
        # Not srsly.msgpack_loads, which leaves the garbage collector off when it fails.
        fields = srsly.msgpack.loads(data, raw=False)
    except Exception:  # msgpack and its NumPy hook raise many kinds
        fields = None
    saved = Saved(fields, source, version)
    saved.require(isinstance(fields, dict), "it is cut short or is not a saved model")
    return saved


class Saved:
    """The fields of a saved model, each checked as it is read."""

    def __init__(self, fields: dict[str, Any], source: str, version: int = VERSION) -> None:
        self._fields = fields
        self._source = source
        self.version = version

    def require(self, condition: object, reason: str) -> None:
        """Refuse the file, for `reason`, unless `condition` holds."""
        if not condition:
            raise InputError(
                f"{self._source} is damaged: {reason}. Restore it from a copy, or train again."
            )

    def _check(self, condition: object, name: str) -> None:
        self.require(condition, f"its field '{name}' is missing or invalid")

    def value(self, name: str, kind: type[Value]) -> Value:
        """A field of exactly this type."""
        value: Any = self._fields.get(name)
        self._check(type(value) is kind, name)
        return value

    def number(self, name: str, low: float, high: float) -> float:
        """A number from `low` to `high`."""
        value: Any = self._fields.get(name)
        self._check(type(value) in (int, float) and low <= value <= high, name)
        return float(value)

    def part(self, name: str) -> "Saved":
        """A nested set of fields."""
        return Saved(self.value(name, dict), self._source, self.version)

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def settings(self, kind: type[Value]) -> Value:
        """These fields as a dataclass, which checks them as it is made."""
        try:
            return kind(**self._fields)
        except (InputError, TypeError):
            self.require(False, "its settings are invalid")
            raise

    def strings(self, name: str, length: int | None = None) -> list[str]:
        """A list of strings."""
        values = self.value(name, list)
        self._check(set(map(type, values)) <= {str} and length in (None, len(values)), name)
        return values

    def array(
        self,
        name: str,
        dtype: DTypeLike,
        *shape: int | None,
        within: tuple[float, float] | None = None,
    ) -> np.ndarray:
        """A writable, finite array. None in `shape` is any size; `within` is [low, high)."""
        array = self.value(name, np.ndarray)
        self._check(array.dtype == dtype and array.ndim == len(shape), name)
        self._check(all(want in (None, size) for want, size in zip(shape, array.shape)), name)
        self._check(np.isfinite(array).all(), name)
        if within and array.size:
            self._check(within[0] <= array.min() and array.max() < within[1], name)
        return array.copy()

    def offsets(self, name: str, n_groups: int, n_items: int) -> np.ndarray:
        """The int64 bounds that cut `n_items` items into `n_groups` consecutive groups."""
        offsets = self.array(name, np.int64, n_groups + 1, within=(0, n_items + 1))
        self._check(offsets[0] == 0 and offsets[-1] == n_items, name)
        self._check((np.diff(offsets) >= 0).all(), name)
        return offsets
