"""What line breaks and lists say about sentences. Treebanks show neither, so these are rules."""

import numpy as np

from ..text.sentences import BLANK_LINE, LINE_BREAK, WORD
from ..text.table import Table
from .marks import BULLET, COUNTS, ENDS_COUNT, SMALL, STOPS, token_marks

# Lines this long may have been broken to fit, in a paragraph with full stops, and in one without.
_LEAST_WIDTH, _LEAST_BARE_WIDTH = 35, 50
# A line is full if, with the next word, it would pass this share of the longest, or this length.
_FULL_SHARE, _FULL_LENGTH = 0.8, 60


def rule_on_lines(
    table: Table,
    bits: np.ndarray,
    is_spaced: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    ruled: np.ndarray,
) -> None:
    """Start a sentence on each line that its writer began, and keep an item with its bullet.

    bits: `token_marks` by token. is_spaced: whether whitespace comes before each token.
    rows, offsets, ruled: as `Paragraphs` has them. `ruled` receives the result.
    """
    starts_line = np.append(ruled == 1, True)
    starts_line[rows.searchsorted((table.layout.kinds == LINE_BREAK).nonzero()[0])] = True
    (lines,) = starts_line.nonzero()
    heads = rows[lines[:-1]]
    is_begun = ruled[lines[:-1]] == 1
    if len(lines) == len(offsets) and not np.count_nonzero(bits[heads] & (BULLET | COUNTS)):
        return
    is_item, texts = _items(bits, is_spaced, heads)
    if len(lines) > len(offsets):
        lengths = _line_lengths(table, is_spaced, heads, rows[lines[1:] - 1])
        has_stop = np.bitwise_or.reduceat(bits.take(rows), offsets[:-1]) & STOPS != 0
        is_small = (bits[heads] & SMALL != 0) & ~is_begun
        is_begun |= ~_are_wrapped(*lengths, is_small, is_item, is_begun.nonzero()[0], has_stop)
        ruled[lines[:-1][is_begun]] = 1
    for tokens in (heads + 1, texts):
        words = rows.searchsorted(tokens[is_item & is_begun])
        ruled[words[~starts_line[words]]] = -1


def _items(
    bits: np.ndarray, is_spaced: np.ndarray, heads: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether the line that starts at each of these tokens is an item, and where its text is."""
    # An item has a bullet, or a number or letter with its stop or bracket; and then a space.
    is_counted = (bits[heads] & COUNTS != 0) & ~is_spaced[heads + 1]
    is_counted &= bits.take(heads + 1, mode="clip") & ENDS_COUNT != 0
    texts = heads + 1 + is_counted
    return (is_counted | (bits[heads] & BULLET != 0)) & is_spaced[texts], texts


def after_bullets(table: Table, starts: np.ndarray) -> np.ndarray:
    """Move each of these words, if it is in the bullet or number of an item, to the item's text."""
    bits, rows, kinds = table.text.derived(token_marks), table.word_rows, table.layout.kinds
    if not np.count_nonzero(bits[rows[starts]] & (BULLET | COUNTS | ENDS_COUNT)):
        return starts
    (breaks,) = ((kinds == LINE_BREAK) | (kinds == BLANK_LINE)).nonzero()
    lines = rows.searchsorted(np.append(breaks, table.doc_offsets))
    lines = lines[lines < len(rows)]
    is_spaced = np.append(False, table.column("space").ids != 0)
    is_spaced[:-1] |= kinds < WORD
    is_item, texts = _items(bits, is_spaced, rows[lines])
    firsts, moved = rows.searchsorted(texts[is_item]), np.arange(len(rows))
    moved[lines[is_item]] = moved[firsts - 1] = firsts
    return moved[starts]


def _line_lengths(
    table: Table, is_spaced: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The characters in each line, and in as much of it as comes before its first space."""
    (starts, ends), (spaced,) = table.char_bounds, is_spaced.nonzero()
    after_first = spaced.searchsorted(firsts, "right")
    left = starts[spaced[after_first - 1]]
    right = ends[spaced[spaced.searchsorted(lasts, "right")] - 1]
    return right - left, ends[spaced[after_first] - 1] - left


def _are_wrapped(
    lengths: np.ndarray,
    first_lengths: np.ndarray,
    is_small: np.ndarray,
    is_item: np.ndarray,
    paragraphs: np.ndarray,
    has_stop: np.ndarray,
) -> np.ndarray:
    """Whether each line may start only because the one before had no more room.

    is_small: whether the line starts with a letter that is no capital.
    paragraphs, has_stop: each paragraph's first line, and whether it has a full stop.
    """
    n_lines = np.diff(paragraphs, append=len(lengths))
    widths = np.maximum.reduceat(lengths, paragraphs)
    runs_on = np.logical_or.reduceat(is_small & ~is_item, paragraphs)
    is_prose = np.where(
        has_stop, runs_on | (widths >= _LEAST_WIDTH), runs_on & (widths >= _LEAST_BARE_WIDTH)
    )
    room = np.minimum(_FULL_SHARE * widths, _FULL_LENGTH).repeat(n_lines)
    follows_full = np.roll(lengths, 1) + 1 + first_lengths > room
    # A wrapped line may start with a dash or a number by chance, but hardly two of them.
    is_listed = is_item & (np.add.reduceat(is_item, paragraphs, dtype=int) > 1).repeat(n_lines)
    goes_on = is_small & ~is_item
    is_wrapped = is_prose.repeat(n_lines) & ~is_listed & (follows_full | goes_on)
    return is_wrapped | (goes_on & np.roll(is_item, 1))
