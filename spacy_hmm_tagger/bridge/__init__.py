"""Docs to the table and back, and how chunks live on a Doc. Nothing else knows that mapping."""
