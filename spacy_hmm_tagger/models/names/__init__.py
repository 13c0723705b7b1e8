"""Which words of a personal name are given names, and which are surnames."""
