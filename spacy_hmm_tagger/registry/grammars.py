"""The components that run a grammar."""

from spacy.util import registry

from ..pipeline.chunk_writer import score_chunks

CHUNK_SCORER = "spacy_hmm_tagger.chunk_scorer.v1"
CHUNK_SCORE_WEIGHTS = {
    "spans_chunks_f": 1.0,
    "spans_chunks_p": 0.0,
    "spans_chunks_r": 0.0,
    "spans_chunks_per_type": None,
}

registry.scorers.register(CHUNK_SCORER, func=lambda: score_chunks)
