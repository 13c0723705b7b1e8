"""Flat spans as a label for each word: Begin, Inside, Last, Unit or Outside (BILUO)."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..text.sentences import Sentences
from .tagging import MAX_LABELS, UNLABELLED, Label, LabelledSentences

OUTSIDE: Label = ("O", "O")
PLACES = "IBLU"  # by 1 for a span's first word, plus 2 for its last
_FORBIDDEN = -1000.0


def places(sentences: Sentences, types: np.ndarray, begins: np.ndarray) -> np.ndarray:
    """Each word's index into PLACES. A span ends with its type, and with its sentence."""
    breaks = np.ones(len(types) + 1, bool)
    breaks[1:-1] = begins[1:] | (types[1:] != types[:-1])
    breaks[sentences.offsets] = True
    return breaks[:-1] + 2 * breaks[1:]


def label_spans(
    sentences: Sentences,
    names: Sequence[str],
    types: np.ndarray,
    begins: np.ndarray,
    known: np.ndarray,
) -> LabelledSentences:
    """Training data from spans. A label is (place and type, type): ("B-NP", "NP").

    types: for each word, its span's index into `names`, or -1 outside.
    begins, known: whether each word begins a span, and whether it is annotated at all.
    """
    codes = np.where(types < 0, 0, 1 + 4 * types + places(sentences, types, begins))
    by_code = [OUTSIDE, *((f"{place}-{name}", name) for name in names for place in PLACES)]
    labels = sorted(by_code[code] for code in np.unique(codes[known]).tolist())
    if len(labels) > MAX_LABELS:
        raise InputError(
            f"The corpus has {len(names):,} different span labels, and up to "
            f"{MAX_LABELS // len(PLACES) - 1} can be learnt. Are its columns swapped?"
        )
    number = {label: i for i, label in enumerate(labels)}
    gold = np.array([number.get(label, UNLABELLED) for label in by_code], np.int32)[codes]
    gold[~known] = UNLABELLED
    return LabelledSentences(sentences, gold, labels)


class SpanLabels:
    """Reads spans from a model's labels. `names` are the sorted types of span."""

    def __init__(self, labels: list[Label]) -> None:
        self.names = sorted({label[1] for label in labels if label != OUTSIDE})
        self.types = np.array(
            [-1 if lab == OUTSIDE else self.names.index(lab[1]) for lab in labels]
        )
        self.places = np.array([PLACES.find(place[:1]) % len(PLACES) for place, _ in labels])
        self._begins, self._ends = self.places % 2 == 1, self.places >= 2

    def forbid(self, log_transitions: np.ndarray) -> None:
        """Rule out the steps that no spans give, in a table with the boundary last."""
        ends, begins = np.append(self._ends, True), np.append(self._begins, True)
        types = np.append(self.types, -1)
        continues = ~ends[:, None] & ~begins & (types[:, None] == types)
        log_transitions[~(continues | ends[:, None] & begins)] = _FORBIDDEN

    def spans(self, sentences: Sentences, labels: np.ndarray) -> np.ndarray:
        """Each span's first word, the word after its last, and its type: int64 (n_spans, 3).

        They are flat and within sentences even if pruning has left the decoder no legal path.
        """
        types, begins = self.types[labels], self._begins[labels]
        begins[1:] |= self._ends[labels[:-1]]
        place = places(sentences, types, begins)
        inside = types >= 0
        (starts,), (lasts,) = (inside & (place & 1 > 0)).nonzero(), (inside & (place > 1)).nonzero()
        return np.array([starts, lasts + 1, types[starts]]).T
