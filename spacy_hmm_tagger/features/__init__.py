"""What models read: numbered words in sentences, and features computed once per word type."""
