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


def registered_name(class_name: str) -> str:
    """A trainer's name in configs."""
    return f"spacy_hmm_tagger.{class_name}.v1"


@dataclass(frozen=True, kw_only=True)
class Trainer(ABC, Generic[Learnt]):
    """The `model` block of a component's config: settings, which make or restore a model.

    Each subclass is a frozen dataclass that checks its settings in `__post_init__`, and has a
    `fit` that takes its task's data. Saved pipelines hold its `name`, so the class keeps its own.
    """

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = registered_name(cls.__name__)

    @abstractmethod
    def restore(self, saved: Saved) -> Learnt:
        """Make a model from saved fields, checking all that a kernel will rely on."""
