"""Explanations that several kinds of model share. Each kind has its own in its folder."""
