"""Text as arrays of numbered strings."""
