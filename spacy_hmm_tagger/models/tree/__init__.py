"""The decision tree."""

from .model import DecisionTree, TreeModel

__all__ = ["DecisionTree", "TreeModel"]
