"""The `search` command."""

import re
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..grids import Grid, count
from .collector import rare_collections
from .messages import tell
from .options import CORPUS_HELP, Reading, reads_corpus
from .printing import AsJson, Retagger, plain, print_grids, print_json

if TYPE_CHECKING:
    from ..analysis.search import Hit

_PHRASES = 20
_CONTEXT_WIDTH = 32
_SMALL_TAG = re.compile(r"<[a-z][^=>]*>")


@reads_corpus
@rare_collections()
def command(
    pattern: Annotated[
        str, Argument(metavar="PATTERN", help="Tags in a chunk rule's notation, in quotes.")
    ],
    corpus: Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)],
    concordance: Annotated[
        bool, Option("--concordance", help="Print each match in its sentence, not counts.")
    ] = False,
    attr: Annotated[
        str | None,
        Option(metavar="TAG|POS", help="All that <...> reads; by default, either tag set."),
    ] = None,
    model: Retagger = None,
    top: Annotated[
        int | None,
        Option("--top", "-n", metavar="N", min=1, help="Print no more; a table has 20 by default."),
    ] = None,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Find phrases by their tags, in a tagged corpus or in raw text.

    \b
    Examples:
      spacy-hmm-tagger search "<V.*><TO><V.*>" corpus/train.conllu
      spacy-hmm-tagger search "<ADJ>+<NOUN>" corpus/sample.txt --concordance
    """
    from ..analysis.search import search
    from ..analysis.stats import Stats
    from ..grammar.engine import Grammar
    from ..workflows.tagged_corpus import read_tagged

    grammar = Grammar.of_pattern(pattern, attr)  # a mistake shows before the corpus is read
    tagged = read_tagged(corpus, model=model, **reading)
    matches = search(grammar, tagged, lambda message: tell(plain(message)))
    if not matches:
        tags = " ".join(islice(Stats(tagged, matches.attr).tags(), _PHRASES))
        tell(plain(f"No match. The corpus's commonest tags are: {tags}"))
        if tags.isupper() and _SMALL_TAG.search(pattern):
            tell("Its tags are read in capitals: write them so in the pattern.")
    if concordance and as_json:
        print_json([hit._asdict() for hit in islice(matches.concordance(), top)])
    elif concordance:
        for hit in islice(matches.concordance(), top):
            print(_line(hit))
    elif as_json:
        print_json({"matches": len(matches), "phrases": dict(matches.counts().most_common(top))})
    elif matches:
        counts = matches.counts()
        rows = [[count(n), phrase] for phrase, n in counts.most_common(top or _PHRASES)]
        note = f"{len(matches):,} matches of {len(counts):,} different phrases."
        print_grids([Grid(pattern, ["Count", "Phrase"], rows, note)])


def _line(hit: "Hit") -> str:
    before = " ".join(hit.before)[-_CONTEXT_WIDTH:].rjust(_CONTEXT_WIDTH)
    after = " ".join(hit.after)[:_CONTEXT_WIDTH]
    place = f"{Path(hit.file).name}:{hit.sentence:<5}"
    return plain(f"{place} {before} [{' '.join(hit.words)}] {after}").rstrip()
