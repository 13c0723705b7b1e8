"""Carries settings through spaCy's config, which would spoil some characters.

It writes `$` as `$$` and `spacy.load` does not undo that, so `<PRP$>` would stop matching once
saved; `${` fails to save at all. It writes keys bare, so the tag `:` would fail to load and `#`
would become a comment. The config therefore keeps such a character as its code, as in `\\u0024`.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language

_UNSAFE_IN_VALUE = re.compile(r"\$")
_UNSAFE_IN_KEY = re.compile(r"[:=]|^[#;[]")
_CODE_IN_VALUE = re.compile(r"\\u(0024)")
_CODE_IN_KEY = re.compile(r"\\u(003a|003d|0023|003b|005b)")


def read_setting(value: Any) -> Any:
    """A factory's setting as it was meant."""
    return _replace(value, _CODE_IN_KEY, _CODE_IN_VALUE, lambda code: chr(int(code[1], 16)))


def read_patterns(value: Any) -> Any:
    """As `read_setting`, for a grammar or regexes, in which a config file may double each `$`."""
    return read_setting(_map_strings(value, str, _undouble))


def _undouble(text: str) -> str:
    # Where one stands alone, as in <PP$|PP$$>, they were not doubled.
    return text if "$" in text.replace("$$", "") else text.replace("$$", "$")


def keep_settings(nlp: Language, name: str, **settings: Any) -> None:
    """Have the component's config hold these settings in a safe form.

    Call it last in a factory: if the factory then failed, the next component would get them.
    """
    safe = _replace(settings, _UNSAFE_IN_KEY, _UNSAFE_IN_VALUE, lambda c: f"\\u{ord(c[0]):04x}")
    escaped = {key: value for key, value in safe.items() if value != settings[key]}
    if not escaped:
        return

    earlier = nlp._pipe_configs

    class Configs(dict):
        """spaCy stores a component's config after its factory returns, and offers no hook."""

        def __setitem__(self, stored_name: str, config: Any) -> None:
            if stored_name == name:
                config.update(escaped)
            nlp._pipe_configs = earlier
            earlier[stored_name] = config

    nlp._pipe_configs = Configs(earlier)


def _replace(
    value: Any, in_key: re.Pattern[str], in_value: re.Pattern[str], by: Callable[[Any], str]
) -> Any:
    return _map_strings(value, partial(in_key.sub, by), partial(in_value.sub, by))


def _map_strings(value: Any, of_key: Callable[[str], str], of_value: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {
            of_key(key) if isinstance(key, str) else key: _map_strings(item, of_key, of_value)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_map_strings(item, of_key, of_value) for item in value]
    return of_value(value) if isinstance(value, str) else value
