"""Lemmas from a table of words and their context, and from rules for the words that it lacks."""
