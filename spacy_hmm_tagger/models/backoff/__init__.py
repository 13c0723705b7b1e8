"""The backoff chain."""

from .model import Backoff

__all__ = ["Backoff"]
