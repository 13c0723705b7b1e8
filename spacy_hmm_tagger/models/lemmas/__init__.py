"""Lemmas from a table of words, and from suffix rules for the words that it lacks."""
