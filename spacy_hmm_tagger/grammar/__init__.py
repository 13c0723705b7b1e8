"""Chunk grammars: their notation, their compiled form and the built-in ones. Knows no Doc."""
