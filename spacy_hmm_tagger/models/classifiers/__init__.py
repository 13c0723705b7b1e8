"""Linear classifiers of whole texts: one model, and a file for each trainer."""
