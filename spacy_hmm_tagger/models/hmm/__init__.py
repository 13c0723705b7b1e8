"""The hidden Markov model."""

from .model import HMM, HiddenMarkovModel

__all__ = ["HMM", "HiddenMarkovModel"]
