"""The one linear model, and a module for each way to train it."""
