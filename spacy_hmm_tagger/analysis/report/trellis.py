"""Draws the Viterbi trellis: words across, each word's candidates down, and the best path."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from ...models.explaining.trellis import MAX_NODES, Node, Trellis
from ...models.guide import guide_pins, guided_pins
from ...pipeline.span_finders import SpanFinder
from ...pipeline.tagger import Tagger
from ...text.table import Table
from .rendering import render

MAX_WORDS = 60
"""The most that are drawn of a sentence."""

_MAX_CHARACTERS = 24  # of a word or a label; the rest is in its tooltip
_RULED_OUT = -500.0  # a step that scores less is one that the model forbids
# In pixels. The font is monospace, so that a text's width is known.
_CHARACTER, _LINE, _PADDING, _TOP, _ROW_GAP = 7.4, 16, 8, 32, 10
_SLOPE, _STUB = 36, 54  # an edge slopes to its node's height, and then runs level under its score
_KEY = (
    "The thick blue path is the best. A box's total is that of the box before it, plus the "
    "transition on the line between them, plus its word score. Dashed lines lost; point at one "
    f"for its transition. At most {MAX_NODES} candidates are drawn for a word; those far behind "
    "may be left out."
)


class Drawing(NamedTuple):
    """A trellis, and what its component adds.

    kept: for each word, a value that it came with and keeps, though the model does not know it.
    """

    title: str
    trellis: Trellis
    kept: list[str]
    note: str


def trellis_html(component: object, table: Table) -> str | None:
    """The trellis of a table's first sentence, or None if the component does no Viterbi search.

    table: `component.as_seen(component.read([doc]))`, for the Doc as the component meets it.

    The HTML has no script and no style. The page must let its `.scroll` elements scroll.
    """
    found = drawings(component, table, 1)
    return render("trellis.html", figures=lay_out_all(found, MAX_WORDS)[0]) if found else None


def drawings(component: object, table: Table, n_sentences: int) -> list[list[Drawing]]:
    """For each of a table's first sentences: one drawing, or two if the model has a guide."""
    if not isinstance(component, Tagger | SpanFinder) or not len(table.word_rows):
        return []
    with component.lock:
        model, (sentences, pins) = component.learnt, component.model_input(table)
        own = model.trellises(sentences, guided_pins(model, sentences, pins))
        trellises = list(islice(own, n_sentences))
        guides = iter(
            model.guide.trellises(sentences, guide_pins(model, pins)) if model.guide else ()
        )
        kept = _unknown_values(component, table)
    found = []
    note = "What the text was already annotated with limits the candidates." if pins else ""
    for trellis in trellises:
        own_kept, title = list(islice(kept, len(trellis.words))), "Viterbi trellis"
        if guide := next(guides, None):
            first = "A first model chooses the parts of speech."
            second = "The candidates are the tags of the part of speech that step 1 chose."
            steps = [
                Drawing(f"{title}, step 1", guide, [], f"{first} {note}"),
                Drawing(f"{title}, step 2", trellis, own_kept, f"{second} {note}"),
            ]
            found.append(steps)
        else:
            found.append([Drawing(title, trellis, own_kept, note)])
    return found


def _unknown_values(component: Tagger | SpanFinder, table: Table) -> Iterator[str]:
    """For each word, the tag or entity type that it ends up with, if the model lacks that."""
    if isinstance(component, Tagger):
        given = component.annotate_words(table).columns["tag"].values(table.word_rows)
    else:
        given = table.of_words("ent_type").values() if "ent_type" in component.reads else []
    known = set(component.labels)
    return ("" if value in known else value for value in given)


def lay_out_all(sentences: list[list[Drawing]], n_words: int) -> tuple[list[dict[str, Any]], int]:
    """The figures of the first sentence and of those that fit in `n_words`; and how many do."""
    most, figures = min(n_words, MAX_WORDS), list[dict[str, Any]]()
    for i, sentence in enumerate(sentences):
        n_words -= min(len(sentence[0].trellis.words), most)
        if n_words < 0:
            return figures, i
        figures += [_lay_out(drawing, most, has_key=not i) for drawing in sentence]
    return figures, len(sentences)


def _lay_out(drawing: Drawing, n_words: int, has_key: bool) -> dict[str, Any]:
    """The places of a drawing's words, boxes and edges, for the template."""
    words, columns, path, model_note = drawing.trellis
    is_cut = len(words) > n_words
    columns, kept = columns[: n_words + 1 if is_cut else None], dict(enumerate(drawing.kept, 1))
    n_lines = 4 if any(kept.values()) or any(n.after for c in columns for n in c) else 3
    height = n_lines * _LINE + _PADDING
    pitch, x = height + _ROW_GAP, 2
    heads, boxes, edges = [], [], []
    for t, (word, column) in enumerate(zip(["", *words, ""], columns)):
        lines = [
            _lines(node, kept.get(t, "") if i == path[t] else "", n_lines) if word else _ends(node)
            for i, node in enumerate(column)
        ]
        width = _width([word, *(line for own in lines for line in own)])
        heads.append({"x": x + width // 2, "text": _short(word), "whole": word})
        for i, node in enumerate(column):
            y, is_best = _TOP + i * pitch, i == path[t]
            top = y + (height - len(lines[i]) * _LINE) // 2 + 12
            texts = [(top + k * _LINE, _short(line)) for k, line in enumerate(lines[i]) if line]
            tip = _sum(node, columns[t - 1], word) if t else node.name
            boxes.append(
                {"x": x, "y": y, "width": width, "texts": texts, "tip": tip, "best": is_best}
            )
            for source, step in node.transitions.items():
                if step > _RULED_OUT or source == node.back:
                    before = columns[t - 1][source]
                    edges.append(
                        {
                            "start": (x - _STUB - _SLOPE, _TOP + source * pitch + height // 2),
                            "bend": (x - _STUB, y + height // 2),
                            "end": x,
                            "score": _figure(step),
                            "step": f"{before.name} to {node.name}",
                            "won": source == node.back,
                            "best": is_best and source == node.back,
                        }
                    )
        x += width + _SLOPE + _STUB
    notes = [drawing.note.strip(), _KEY, model_note] if has_key else []
    if is_cut:
        notes.append(f"These are the first {n_words} of {len(words):,} words.")
    return {
        "title": drawing.title,
        "size": (x - _SLOPE - _STUB + 2, _TOP + max(map(len, columns)) * pitch),
        "box_height": height,
        "heads": [head for head in heads if head["whole"]],
        "boxes": boxes,
        "edges": edges,
        "path": ", ".join(
            f"{_short(word)} {kept.get(t) or columns[t][path[t]].name}"
            for t, word in enumerate(words[:n_words], 1)
        ),
        "note": " ".join(filter(None, notes)),
    }


def _lines(node: Node, kept: str, n_lines: int) -> list[str]:
    detail = f"scored as {node.name}" if kept else node.after and f"after {node.after}"
    figures = [f"word {_figure(node.score)}", f"total {_figure(node.total)}"]
    return [kept or node.name, *([detail] if n_lines == 4 else []), *figures]


def _ends(node: Node) -> list[str]:
    """The lines of the start or the end."""
    return [node.name, _figure(node.total)]


def _sum(node: Node, before: list[Node], word: str) -> str:
    terms = [before[node.back].total, node.transitions[node.back], *([node.score] if word else [])]
    added = " + ".join(_figure(term, 4) for term in terms).replace("+ −", "− ")
    return f"{node.name}: {added} = {_figure(node.total, 4)}"


def _figure(score: float, digits: int = 2) -> str:
    return f"{round(score, digits) + 0.0:.{digits}f}".replace("-", "−")  # adding 0 clears a -0


def _short(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else f"{text[: _MAX_CHARACTERS - 1]}…"


def _width(texts: list[str]) -> int:
    """That of a box for these lines."""
    cells = max(sum(1 + (east_asian_width(c) in "WF") for c in _short(text)) for text in texts)
    return round(cells * _CHARACTER) + 2 * _PADDING
