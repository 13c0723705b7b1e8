"""A table that puts words in classes, such as clusters from raw text or a dictionary's entries."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..serialize import Saved
from ..text.case import fold
from ..text.strings import Column, Strings
from .packing import pack, unpack
from .short_keys import ShortKeys, shorten
from .spelling import Spelling

WORD_CLASS_ATTRIBUTES = tuple(f"word_class{n}" for n in range(1, 10))
_UNLISTED = "?"


class WordClasses:
    """A few columns of classes for each word, in any letter case.

    keys: those of the folded words.
    columns: each has a row for each key, and a last one for the words that are not listed.
    """

    def __init__(self, keys: ShortKeys, columns: list[Column]) -> None:
        self._keys, self.columns = keys, columns

    @classmethod
    def of(cls, classes: Mapping[str, Sequence[str]]) -> "WordClasses":
        """From equally many classes for each word. Of words that fold alike, the first counts."""
        keys, firsts = np.unique(shorten(_keys_of(list(map(fold, classes)))), return_index=True)
        rows = np.append(firsts, len(classes))
        columns = (Column.of([*column, _UNLISTED]) for column in zip(*classes.values()))
        return cls(ShortKeys(keys), [column.take(rows) for column in columns])

    @classmethod
    def read(cls, path: str) -> "WordClasses":
        """From a file with a word and its classes on each line, separated by tabs."""
        try:
            lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
        except (OSError, UnicodeError) as error:
            raise InputError(f"`word_classes` must name a file in UTF-8: {path}: {error}") from None
        classes: dict[str, list[str]] = {}
        width = 0
        for number, line in enumerate(lines, 1):
            word, *cells = (cell.strip() for cell in line.split("\t"))
            if word or any(cells):
                width = width or len(cells)
                if not (word and 0 < len(cells) == width <= len(WORD_CLASS_ATTRIBUTES)):
                    raise InputError(
                        f"{path}, line {number}: each line needs a word and the same number of "
                        f"classes, 1 to {len(WORD_CLASS_ATTRIBUTES)}, with tabs between."
                    )
                classes.setdefault(word, cells)
        if not classes:
            raise InputError(f"{path} lists no words. Fill it, or leave `word_classes` out.")
        return cls.of(classes)

    def rows(self, folded: list[str]) -> np.ndarray:
        """The row of each folded word in the columns, where -1 is the last."""
        return self._keys.find(_keys_of(folded))

    def fields(self) -> dict[str, Any]:
        return {
            "keys": self._keys.packed(),
            **{
                name: {"classes": list(strings), "ids": pack(ids)}
                for name, (strings, ids) in zip(WORD_CLASS_ATTRIBUTES, self.columns)
            },
        }

    @classmethod
    def restore(cls, saved: Saved) -> "WordClasses":
        keys, columns = ShortKeys.restore(saved, "keys"), []
        for name in WORD_CLASS_ATTRIBUTES[: len(saved.settings(dict)) - 1]:
            classes = Strings(saved.part(name).strings("classes"))
            ids = unpack(saved.part(name), "ids", np.uint32, len(keys) + 1, len(classes))
            columns.append(Column(classes, ids.view(np.int32)))
        return cls(keys, columns)


def _keys_of(folded: list[str]) -> np.ndarray:
    # The high bits of a short word's key say too little, and a multiplication spreads the low ones.
    return Spelling(folded).keys([0])[:, 0] * np.uint64(0x9E3779B97F4A7C15)
