"""Counts the phrases of a corpus, and finds those that set each label apart."""
