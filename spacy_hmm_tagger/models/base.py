"""What every model offers its component."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from ..serialize import Saved


class Model(ABC):
    """What training has learnt."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The strings, numbers and arrays from which the trainer's `restore` makes it again."""


Learnt = TypeVar("Learnt", bound=Model)


@dataclass(frozen=True, kw_only=True)
class Trainer(ABC, Generic[Learnt]):
    """The `model` block of a component's config: settings, which make or restore a model.

    Each subclass is a frozen dataclass that checks its settings in `__post_init__`, and has a
    `fit` that takes its task's data. It is registered under `name`, which saved pipelines hold.
    """

    name: ClassVar[str]

    @abstractmethod
    def restore(self, saved: Saved) -> Learnt:
        """Make a model from saved fields, checking all that a kernel will rely on."""
