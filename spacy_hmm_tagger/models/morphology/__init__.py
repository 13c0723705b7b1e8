"""The morphologizer's model and its training."""
