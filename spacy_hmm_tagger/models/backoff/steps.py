"""The steps of a backoff chain, as the config lists them, and what each sees of a word."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import InputError, check_choice, check_flag, check_range
from ...text.case import fold

MAX_STEPS = 50
MAX_PATTERNS = 200

_COUNTING = ("lowercase", "cutoff", "max_count")
_SETTINGS = {
    "trigram": _COUNTING,
    "bigram": _COUNTING,
    "unigram": _COUNTING,
    "affix": ("length", "min_stem", "previous", *_COUNTING),
    "lookup": ("words", "lowercase"),
    "regex": ("patterns", "previous", "cutoff", "max_count"),
    "default": ("tag", "max_count"),
}
_ORDERS = {"trigram": 3, "bigram": 2}


@dataclass(frozen=True)
class Step:
    """One step; docs/textbook.md describes the settings. A tag of None is to be learnt."""

    kind: str
    lowercase: bool = False
    cutoff: int = 0
    max_count: int | None = None
    length: int = -3
    min_stem: int = 2
    previous: int = 0
    words: int = 100
    patterns: tuple[tuple[re.Pattern[str], str | None], ...] = ()
    tag: str | None = None

    def __post_init__(self) -> None:
        check_flag("lowercase", self.lowercase)
        check_range("cutoff", self.cutoff, 0, whole=True)
        if self.max_count is not None:
            check_range("max_count", self.max_count, 1, whole=True)
        check_range("length", self.length, -100, 100, whole=True)
        if not self.length:
            raise InputError("`length` must be negative for a suffix or positive for a prefix.")
        check_range("min_stem", self.min_stem, 0, whole=True)
        check_range("words", self.words, 1, whole=True)
        check_range("previous", self.previous, 0, 2, whole=True)
        if self.previous and self.given_tags:
            raise InputError("A `regex` step with `previous` learns its tags, so leave them out.")

    @property
    def order(self) -> int:
        """One more than the number of previous tags that the step sees."""
        return _ORDERS.get(self.kind, 1 + self.previous)

    @property
    def given_tags(self) -> dict[str, str]:
        """The tag of each form that the config gives one."""
        if self.tag is not None:
            return {"": self.tag}
        return {str(i): tag for i, (_, tag) in enumerate(self.patterns) if tag is not None}

    def forms(self, words: list[str]) -> list[Any]:
        """What the step sees of each word: a string, or None where it does not apply."""
        if self.kind == "default":
            return [""] * len(words)
        if self.kind == "regex":
            return [self._first_match(word) for word in words]
        if self.lowercase:
            words = [fold(word) for word in words]
        if self.kind != "affix":
            return words
        shortest = self.min_stem + abs(self.length)
        affix = slice(self.length) if self.length > 0 else slice(self.length, None)
        return [word[affix] if len(word) >= shortest else None for word in words]

    def _first_match(self, word: str) -> str | None:
        for i, (pattern, _) in enumerate(self.patterns):
            if pattern.match(word):
                return str(i)
        return None


def parse_chain(chain: Any) -> list[Step]:
    """Read the `chain` setting. The last step answers for every word, if only with no tag."""
    if not isinstance(chain, list | tuple) or not 0 < len(chain) <= MAX_STEPS:
        raise InputError(
            f'`chain` must be a list of 1 to {MAX_STEPS} steps, such as ["bigram", "unigram", '
            f'{{"step": "default", "tag": "NN"}}], not {chain!r:.60}.'
        )
    steps = [_parse_step(step) for step in chain]
    if any(step.kind == "default" for step in steps[:-1]):
        raise InputError(
            "A `default` step tags every word, so the steps after it would never be asked. "
            "List the chain from the first step to ask to the last."
        )
    return steps if steps[-1].kind == "default" else [*steps, Step("default", tag="")]


def _parse_step(written: Any) -> Step:
    settings = dict(written) if isinstance(written, Mapping) else {"step": written}
    kind = settings.pop("step", None)
    check_choice("step", kind, _SETTINGS)
    for name in settings:
        if name not in _SETTINGS[kind]:
            raise InputError(
                f"The step `{kind}` has no setting `{name}`. It takes {', '.join(_SETTINGS[kind])}."
            )
    if kind == "regex":
        settings["patterns"] = _parse_patterns(settings.get("patterns"))
    _check_tag(settings.get("tag"))
    return Step(kind, **settings)


def _parse_patterns(patterns: Any) -> tuple[tuple[re.Pattern[str], str | None], ...]:
    if not isinstance(patterns, list | tuple) or not 0 < len(patterns) <= MAX_PATTERNS:
        raise InputError(
            f"A `regex` step needs `patterns`, a list of 1 to {MAX_PATTERNS} such as "
            f'[[".*ing$", "VBG"], [".*ly$", "RB"]], not {patterns!r:.60}.'
        )
    return tuple(map(_parse_pattern, patterns))


def _parse_pattern(written: Any) -> tuple[re.Pattern[str], str | None]:
    pair = (written, None) if isinstance(written, str) else written
    if not isinstance(pair, list | tuple) or len(pair) != 2 or not isinstance(pair[0], str):
        raise InputError(f"A pattern must be a regex or [regex, tag], not {written!r:.60}.")
    _check_tag(pair[1])
    try:
        return re.compile(pair[0]), pair[1]
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"The pattern {pair[0]!r:.60} is not a valid regex: {error}.") from None


def _check_tag(tag: Any) -> None:
    if tag is not None and not (isinstance(tag, str) and tag.strip()):
        raise InputError(f"A step's tag must be a string that is not empty, not {tag!r:.60}.")
