"""Builds the bundled English models."""
