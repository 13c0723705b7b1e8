"""The models that ship inside the package."""

from pathlib import Path

import srsly

from ..errors import InputError

BUNDLED = Path(__file__).parent.parent / "bundled"
MODEL_FILE = "model.msgpack"
_LABELS_FILE = "labels.json"


def bundled_folder(language: str, model_name: str) -> Path:
    """Where the bundled model that is registered as `model_name` lies: bundled/en/HMM.v1."""
    return BUNDLED / language / model_name.partition(".")[2]


def write_bundled(language: str, model_name: str, data: bytes, labels: tuple[str, ...]) -> bool:
    """Replace a bundled model with a component's bytes. Returns whether they differ."""
    folder = bundled_folder(language, model_name)
    file = folder / MODEL_FILE
    if file.is_file() and file.read_bytes() == data:
        return False
    folder.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    srsly.write_json(folder / _LABELS_FILE, labels)
    return True


class Bundled:
    """A bundled model, not yet read."""

    def __init__(self, language: str, model_name: str) -> None:
        self._language = language
        self._model_name = model_name
        offered = sorted(
            folder.name
            for folder in BUNDLED.iterdir()
            if bundled_folder(folder.name, model_name).is_dir()
        )
        if language not in offered:
            choice = f"Use {' or '.join(map(repr, offered))}, or leave" if offered else "Leave"
            raise InputError(
                f"No {model_name} model is bundled for {language!r}. "
                f"{choice} `pretrained` out and train your own."
            )

    @property
    def path(self) -> Path:
        return bundled_folder(self._language, self._model_name) / MODEL_FILE

    def labels(self) -> tuple[str, ...]:
        """The component's labels, without reading the model."""
        return tuple(srsly.read_json(self.path.with_name(_LABELS_FILE)))
