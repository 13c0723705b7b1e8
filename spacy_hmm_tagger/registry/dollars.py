"""Carries a `$` through spaCy's config.

The config writes `$` as `$$` and `spacy.load` does not undo that, so `<PRP$>` would stop
matching once saved; `${` fails to save at all. The config therefore keeps `\\u0024` instead.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

_STAND_IN = r"\u0024"


def read_setting(value: Any) -> Any:
    """A factory's setting as it was meant."""
    return _map_strings(value, _unescape)


def _unescape(text: str) -> str:
    # A config file may double each `$`. Where one stands alone, as in <PP$|PP$$>, it did not.
    if "$" not in text.replace("$$", ""):
        text = text.replace("$$", "$")
    return text.replace(_STAND_IN, "$")


def keep_setting(nlp: Language, name: str, key: str, value: Any) -> None:
    """Have the component's config hold the setting without a `$`. Call it last in a factory."""
    escaped = _map_strings(value, lambda text: text.replace("$", _STAND_IN))
    if escaped == value:
        return

    class Configs(dict):
        """spaCy stores a component's config after its factory returns, and offers no hook."""

        def __setitem__(self, stored_name: str, config: Any) -> None:
            if stored_name == name:
                config[key] = escaped
            nlp._pipe_configs = {**self, stored_name: config}

    nlp._pipe_configs = Configs(nlp._pipe_configs)


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
