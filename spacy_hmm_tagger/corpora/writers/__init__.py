"""A writer per format. Each turns a batch of Docs into text, whatever came before it."""
