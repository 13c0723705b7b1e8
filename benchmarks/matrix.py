"""Every component through every door, and every format: time and peak memory. Needs Linux.

Each cell is a new process that has imported spaCy. "Cold" is its first call, with the loading of
the model and the kernels; "warm" is a later one. The text "ewt" is its dev and test files. The
peers are raced in the scripts that the rows name.
"""

import argparse
import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import NamedTuple

import spacy
from common import data_folder, header, rate, row, seconds
from scale import COMMAND, brown_paragraphs, python, write_text
from serve import ask, running, sentences
from spacy.language import Language
from spacy.tokens import Doc

import spacy_hmm_tagger as ours
from spacy_hmm_tagger.corpora import READ_FORMATS, WRITE_FORMATS, read_sentences
from spacy_hmm_tagger.workflows.ready_made import open_pipeline

SENTENCE = "The old ferry left a wake."
BROWN_WORDS = 1_010_000  # between spaces; the corpus counts 1.16M with its punctuation
SIZES = ("sentence", "ewt", "brown10")
TABLES = ("fit", "run", "commands", "formats", "limits")
EWT, EWT_DEV = "ud-english-ewt/train.conllu", "ud-english-ewt/dev.conllu"
CONFIG = Path(__file__).parent.parent / "configs" / "tagger.cfg"


class Row(NamedTuple):
    """peers: the script that races them. after: the bundled components that must run first."""

    peers: str = ""
    corpus: str | None = None
    after: tuple = ()
    config: dict | None = None


TAGGED, CHUNKED = ("hmm_tagger",), ("hmm_tagger", "regex_chunker")
RELATION = {"label": "OF", "subject": "NP", "between": '<lower="of">', "object": "NP"}
TEXTBOOK = ("backoff", "decision_tree", "gibbs", "window", "conv")
COMPONENTS = {
    "tokenizer": Row("a ceiling"),
    "to_array_from_array": Row("a ceiling"),
    "hmm_tagger": Row("tagging_speed.py", EWT),
    "crf_tagger": Row("crfs.py", EWT),
    # To keep the run short, the other taggers learn from the dev file.
    **{f"{name}_tagger": Row("", EWT_DEV) for name in ("naive_bayes", "perceptron", "memm")},
    **{f"{name}_tagger": Row("textbook.py", EWT_DEV) for name in TEXTBOOK},
    "crf_morphologizer": Row("", EWT, TAGGED),
    "lookup_lemmatizer": Row("lemmas.py", EWT, TAGGED),
    "regex_chunker": Row("chunking.py", None, TAGGED),
    "crf_chunker": Row("crfs.py", EWT, TAGGED),
    "crf_ner": Row("crfs.py", "ner-danish/train.iob2"),
    "merge_chunks": Row("", None, CHUNKED),
    "regex_relations": Row("", None, CHUNKED, {"patterns": [RELATION]}),
    **{
        f"{name}_textcat": Row("classifiers.py", "hotel-reviews")
        for name in ("naive_bayes", "perceptron", "nbsvm")
    },
    "full_name_predictor": Row(),
}
FORMATS = sorted({*READ_FORMATS, *WRITE_FORMATS})
# What the slow cells are run for without --all. scale.py times `tag` on ten million words.
LARGE = {"tokenizer", "hmm_tagger"}
COMMANDS = {"hmm_tagger", "regex_chunker"}


@Language.component("to_array_from_array")
def copy_columns(doc):
    """The least that a tagger must do."""
    doc.to_array(["ORTH", "SENT_START"])
    return doc.from_array(["TAG", "POS"], doc.to_array(["TAG", "POS"]))


def _with_peak(work):
    return work(), f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}"


def apart(function, *args):
    """A function's result in a new process, and that process's peak memory in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_with_peak, partial(function, *args)).result()


def duration(time):
    for unit, length in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if time >= length or unit == "µs":
            return f"{time / length:.{int(time < 100 * length)}f} {unit}"


def warm(work, size):
    """The time of a later call. Ten times Brown is warm for nearly all of its one pass."""
    if size == "sentence":
        return min(repeat(work, number=20, repeat=10)) / 20
    return seconds(work) if size == "ewt" else None


def speeds(n_words, cold, later):
    return duration(cold), duration(later) if later else "", rate(n_words, later or cold)


def count(docs):
    return sum(map(len, docs))


def text_file(size):
    path = scratch / f"{size}.txt"
    if size == "brown10" and not path.exists():
        write_text(path, brown_paragraphs(), 10 * BROWN_WORDS)
    elif not path.exists():
        lines = [SENTENCE] if size == "sentence" else sentences("dev") + sentences("test")
        path.write_text("\n\n".join(" ".join(lines[i : i + 10]) for i in range(0, len(lines), 10)))
    return path


def texts(size):
    with text_file(size).open() as file:
        yield from filter(None, map(str.strip, file))


def untrained(name):
    nlp = spacy.blank("en")
    for factory in COMPONENTS[name].after:
        nlp.add_pipe(factory, config={"pretrained": "en"} if COMPONENTS[factory].corpus else {})
    if name != "tokenizer":
        nlp.add_pipe(name, config=COMPONENTS[name].config or {})
    return nlp


def fit(name, size="ewt"):
    """Fit on Docs that are already read. The model of EWT's size is saved for the other tables."""
    nlp, corpus = untrained(name), COMPONENTS[name].corpus
    docs, time = [], 0
    if corpus:
        docs = list(ours.read_docs(data_folder() / ("brown" if size == "brown10" else corpus), nlp))
        docs *= 10 if size == "brown10" else 1
        time = seconds(lambda: nlp.get_pipe(name).fit(docs))
    if size == "ewt":
        nlp.to_disk(scratch / name)
    return count(docs), time


def model(name):
    if not (scratch / name).exists():
        apart(fit, name)
    return scratch / name


def fit_table():
    header("`fit`", "Words", "Cold", "Words a second", "Peak MB", "Peers")
    for name, size in cells(COMPONENTS, ("ewt", "brown10"), large=()):
        if COMPONENTS[name].corpus and (size == "ewt" or name.endswith("_tagger")):
            (n_words, time), peak = apart(fit, name, size)
            peers = COMPONENTS[name].peers
            row(f"`{name}`", f"{n_words:,}", duration(time), rate(n_words, time), peak, peers)


def run(name, size):
    """`nlp(text)` on the sentence and `nlp.pipe` on the rest; then the component alone."""
    nlp, n_words = None, 0

    def work():
        nonlocal n_words
        n_words = len(nlp(SENTENCE)) if size == "sentence" else count(nlp.pipe(texts(size)))

    def first():
        nonlocal nlp
        nlp = open_pipeline(scratch / name)
        work()

    cold, later, alone = seconds(first), warm(work, size), ""
    if size == "ewt" and name != "tokenizer":
        docs = list(nlp.pipe(texts(size), disable=[name]))
        n_tokens, others = count(docs), nlp.pipe_names[:-1]
        alone = rate(n_tokens, seconds(lambda: count(nlp.pipe(docs, disable=others))))
    return *speeds(n_words, cold, later), alone


def run_table():
    speed = "Words a second", "The component alone"
    header("`nlp(text)`, `nlp.pipe`", "Text", "Cold", "Warm", *speed, "Peak MB", "Peers")
    for name, size in cells(COMPONENTS):
        model(name)
        figures, peak = apart(run, name, size)
        row(f"`{name}`", size, *figures, peak, COMPONENTS[name].peers)


def spacy_train(name):
    config = spacy.util.load_config(CONFIG)
    config["components"]["tagger"]["factory"] = name
    config.to_disk(scratch / "config.cfg", interpolate=False)
    train, dev = data_folder() / COMPONENTS[name].corpus, CONFIG.parent.parent / "corpus/dev.conllu"
    paths = "--paths.train", train, "--paths.dev", dev
    return python("-m", "spacy", "train", scratch / "config.cfg", *paths)


def command_table():
    header("Whole commands", "Door", "Text", "Cold", "Warm", "Peak MB")
    for name, size in cells(COMPONENTS if options.all or options.rows else COMMANDS, large=()):
        if COMPONENTS[name].peers == "a ceiling":
            continue
        runs = {}
        if size == "ewt" and (corpus := COMPONENTS[name].corpus):
            train = "train", data_folder() / corpus, scratch / "trained", "--lang", "en"
            runs["`train`"] = python(*COMMAND, *train, "--component", name)
            runs["`spacy train`"] = spacy_train(name)
        tag = "tag", text_file(size), "--model", model(name), "-o", scratch / "out.conllu"
        runs["`tag`"] = python(*COMMAND, *tag)
        for door, done in runs.items():
            row(f"`{name}`", door, size, duration(done.seconds), "", f"{done.megabytes:.0f}")
        row(f"`{name}`", "HTTP", size, *http(name, size))


def http(name, size):
    """A request for each paragraph, to a server that has started."""
    with running([model(name)]) as (server, port):

        def work():
            for _ in ask(port, texts(size)):
                pass

        cold, later = seconds(work), warm(work, size)
        status = Path(f"/proc/{server.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) // 1024
    return duration(cold), duration(later) if later else "", peak


def write(format, size):
    """Write what the bundled pipeline says. The largest text is one tenth of it, ten times."""
    n_copies = 10 if size == "brown10" else 1
    paragraphs = list(texts(size))
    docs = list(ours.load("en").pipe(paragraphs[: len(paragraphs) // n_copies])) * n_copies
    work = partial(ours.write_docs, docs, scratch / f"written.{format}")
    return speeds(count(docs), seconds(work), warm(work, size))


def read(format, size):
    given = {"text": text_file(size), "folders": data_folder() / "hotel-reviews"}
    path, nlp, counts = given.get(format, scratch / f"written.{format}"), spacy.blank("en"), []

    def work():
        counts.append(count(ours.read_docs(path, nlp, format=format)))

    cold, later = seconds(work), warm(work, size)
    return speeds(counts[0], cold, later)


def format_table():
    header("Format (peers: corpora.py)", "", "Text", "Cold", "Warm", "Words a second", "Peak MB")
    for format, size in cells(FORMATS):
        for work, formats in (write, WRITE_FORMATS), (read, READ_FORMATS):
            if format in formats and (format != "folders" or size == "ewt"):
                figures, peak = apart(work, format, size)
                row(f"`{format}`", work.__name__, size, *figures, peak)


def fit_growth():
    nlp = spacy.blank("en")
    docs, tagger = list(ours.read_docs(data_folder() / "brown", nlp)), nlp.add_pipe("hmm_tagger")
    once = min(seconds(lambda: tagger.fit(docs)) for _ in range(2))
    ten_times = seconds(lambda: tagger.fit(docs * 10))
    return f"{duration(ten_times)}, {ten_times / once:.1f}× Brown's"


def long_doc(name):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe(name, config={"pretrained": "en"})
    nlp(SENTENCE)
    words = chain.from_iterable(s.words for s in read_sentences(data_folder() / "brown"))
    doc = Doc(nlp.vocab, list(islice(words, 1_000_000)))
    return duration(seconds(lambda: tagger(doc)))


def many_labels(name, n_labels=2000):
    """EWT's tags, each split by its word, as a rich morphology would split them."""
    nlp, labels, numbers = spacy.blank("en"), {}, cycle(range(n_labels))
    sample = list(read_sentences(data_folder() / EWT))[:: 4 if options.all else 20]
    tagged = [list(zip(sentence.words, sentence.tags)) for sentence in sample]
    for pair in dict.fromkeys(chain.from_iterable(tagged)):
        labels[pair] = f"T{next(numbers)}"
    tagged = [[(word, labels[word, tag]) for word, tag in sentence] for sentence in tagged]
    tagger = nlp.add_pipe(name)
    fitting = seconds(lambda: tagger.fit(tagged))
    tagging = seconds(lambda: count(nlp.pipe(sentences("dev"))))
    return (
        f"`fit` on {count(tagged):,} words {duration(fitting)}, tagging EWT dev {duration(tagging)}"
    )


LIMITS = [
    ("hmm_tagger", "`fit` on ten times Brown", fit_growth, "11×"),
    *[
        (name, label, partial(work, name), limit)
        for name in ("hmm_tagger", "crf_tagger")
        for label, work, limit in [
            ("A Doc of a million words", long_doc, "1 GB"),
            ("2,000 labels", many_labels, "2 GB"),
        ]
    ],
]


def limit_table():
    header("Component", "Hard case", "Time", "Peak MB", "Limit")
    for name, label, work, limit in LIMITS:
        if name in (options.rows or [name]):
            row(f"`{name}`", label, *apart(work), limit)


def cells(names, sizes=SIZES, large=LARGE):
    """The names and sizes that the options ask for."""
    for name in (name for name in (*COMPONENTS, *FORMATS) if name in names):
        for size in (size for size in sizes if size in options.sizes):
            is_wanted = size != "brown10" or options.all or name in large
            if is_wanted and name in (options.rows or names):
                text_file(size)
                yield name, size


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--rows", nargs="+", choices=[*COMPONENTS, *FORMATS], metavar="NAME")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--all", action="store_true", help="the slow cells too")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        printers = fit_table, run_table, command_table, format_table, limit_table
        for table, print_table in zip(TABLES, printers):
            if table in options.tables:
                print_table()
