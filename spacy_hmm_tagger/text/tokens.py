"""The tokens of many texts, without Docs."""

from typing import NamedTuple

import numpy as np


class Tokens(NamedTuple):
    """Several texts' tokens, end to end. Whitespace tokens are there, as spaCy has them.

    strings: each distinct token once. Calls share one growing list until the tokenizer's cache
        is full, and then a new list starts, so a model may cache by the list's identity.
    ids: int32 (n_tokens,), indices into `strings`.
    spaces: bool (n_tokens,), whether a space follows the token.
    doc_offsets: int64 (n_texts + 1,); text d owns ids[doc_offsets[d]:doc_offsets[d + 1]].
    """

    strings: list[str]
    ids: np.ndarray
    spaces: np.ndarray
    doc_offsets: np.ndarray
