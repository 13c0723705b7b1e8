"""What a pipeline learnt, why it annotated a text as it did, and where it is unsure."""

from .hmm import HMMProbabilities, hmm_probabilities
from .model import explain_model
from .text import explain_text
from .uncertain import Doubt, least_certain

__all__ = [
    "Doubt",
    "HMMProbabilities",
    "explain_model",
    "explain_text",
    "hmm_probabilities",
    "least_certain",
]
