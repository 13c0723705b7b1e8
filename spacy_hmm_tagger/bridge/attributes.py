"""The attribute of spaCy's tokens that each column of the table holds."""

import numpy as np
from spacy.attrs import IDS

# As plain numbers, which `to_array` and `from_array` take most quickly.
ATTRIBUTES = {
    "space": int(IDS["SPACY"]),
    **{
        name: int(IDS[name.upper()])
        for name in ("sent_start", "tag", "pos", "lemma", "morph", "dep", "ent_iob", "ent_type")
    },
}
ORTH, HEAD = int(IDS["ORTH"]), int(IDS["HEAD"])

SPACY_NO = np.uint64(2**64 - 1)
"""The -1 by which spaCy says that a token starts no sentence."""
