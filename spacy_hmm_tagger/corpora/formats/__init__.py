"""A reader per format. Each cuts a file into records, and parses a record. None needs spaCy."""
