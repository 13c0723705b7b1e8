"""Scores any spaCy pipeline against gold annotation."""

from .running import Evaluation, assess, assess_all, score

__all__ = ["Evaluation", "assess", "assess_all", "score"]
