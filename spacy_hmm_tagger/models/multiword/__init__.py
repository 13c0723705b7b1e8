"""Finds the words of multiword tokens: by a table, by context, and by letters."""
