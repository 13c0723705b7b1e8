"""The vocab's word vectors, as a model reads them."""

import numpy as np
from spacy.strings import get_string_id
from spacy.vocab import Vocab


class VocabVectors:
    """Looks the vectors up at each call, since spaCy loads them after it makes the components."""

    def __init__(self, vocab: Vocab) -> None:
        self._vocab = vocab

    @property
    def width(self) -> int:
        return self._vocab.vectors.shape[1] if self._vocab.vectors.size else 0

    def __call__(self, words: list[str]) -> np.ndarray:
        """Each word's vector or its lower case's, at length 1; zeros for a word that has none."""
        table = self._vocab.vectors
        if table.mode == "floret":
            vectors = table.get_batch(words)
        else:
            find = table.key2row.get
            rows = np.array(
                [find(get_string_id(word), find(get_string_id(word.lower()), -1)) for word in words]
            )
            vectors = table.data[rows] * (rows >= 0)[:, None]
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32)
