"""Trains pipelines: on a corpus, or on what a teacher says."""
