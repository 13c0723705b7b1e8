"""Maintainers' scripts, which are not in the wheel."""
