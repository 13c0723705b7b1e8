"""The spaCy components: one life cycle, and a component per task."""
