"""What models do and what corpora hold: scores, explanations, statistics, search and reports."""
