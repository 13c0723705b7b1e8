"""The window network and the convolutional network."""

from .trainer import ConvNetwork, NetworkTrainer, WindowNetwork

__all__ = ["ConvNetwork", "NetworkTrainer", "WindowNetwork"]
