"""`evaluate`, `crossval`, `stats` and `search`; the last two against NLTK's Brown reader."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import data_folder, header, race, ratio, row, seconds

COMMAND = [sys.executable, "-m", "spacy_hmm_tagger"]
PATTERN = "<V.*><TO><V.*>"

NLTK_READER = """
import sys
from collections import Counter, defaultdict
import nltk
from nltk.corpus.reader import CategorizedTaggedCorpusReader
nltk.data.path.append(sys.argv[1])
brown = CategorizedTaggedCorpusReader(
    sys.argv[1], r"c[a-z]\\d\\d", cat_file="cats.txt", tagset="brown", encoding="ascii"
)
"""
# One pass each, with plain Counters, which are quicker than NLTK's own.
NLTK_STATS = """
by_genre, pairs = {}, Counter()
for genre in brown.categories():
    tagged = list(brown.tagged_words(categories=genre))
    by_genre[genre] = Counter(tag for _, tag in tagged)
    pairs.update((word.lower(), tag) for word, tag in tagged)
words, suffixes = defaultdict(Counter), defaultdict(Counter)
for (word, tag), n in pairs.items():
    words[tag][word] = n
    for length in range(1, min(len(word), 4)):
        suffixes[word[-length:]][tag] += 1
print(sum(by_genre.values(), Counter())["NN"])
"""
NLTK_SEARCH = """
phrases = Counter()
for sentence in brown.tagged_sents():
    for (w1, t1), (w2, t2), (w3, t3) in zip(sentence, sentence[1:], sentence[2:]):
        if t2 == "TO" and t1.startswith("V") and t3.startswith("V"):
            phrases[f"{w1} {w2} {w3}".lower()] += 1
print(phrases.most_common(1)[0][1])
"""


def run(*arguments):
    """A process's output and its peak memory in MB."""
    process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[:4]} failed.")
    return output, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def against_nltk(name, arguments, loop, figure_of, brown):
    """Whole processes, start-up included, after a check that both count the same."""
    ours, theirs = [*COMMAND, *arguments, brown], [sys.executable, "-c", NLTK_READER + loop, brown]
    assert figure_of(json.loads(run(*ours, "--json")[0])) == int(run(*theirs)[0])
    our_time, peer_time = race(lambda: run(*ours), lambda: run(*theirs), rounds=2)
    row(name, f"{our_time:.2f} s", f"{peer_time:.2f} s", ratio(peer_time, our_time))


def evaluation(ewt):
    """The whole command, less the same command on the file's first sentence."""
    command = [*COMMAND, "evaluate", "en"]
    with TemporaryDirectory() as folder:
        short = Path(folder, "short.conllu")
        short.write_bytes(ewt.read_bytes().partition(b"\n\n")[0] + b"\n\n")
        total, fixed = race(lambda: run(*command, ewt), lambda: run(*command, short), rounds=2)
    row("`evaluate en` on EWT test, beyond start-up", f"{total - fixed:.2f} s", "")


def cross_validation(brown):
    results = []
    time = seconds(
        lambda: results.extend(run(*COMMAND, "crossval", brown, "-c", "hmm_tagger", "--json"))
    )
    accuracy = json.loads(results[0])["mean"]["tag_acc"]
    row(
        f"Ten-fold `crossval` of the HMM on Brown ({accuracy:.2%})",
        f"{time:.1f} s",
        f"{results[1]:.0f} MB",
    )


def main():
    data = data_folder()
    brown = data / "brown"
    header("All of Brown, with start-up", "Ours", "NLTK's reader", "Ratio")
    against_nltk("`stats`", ["stats"], NLTK_STATS, lambda found: found["tags"]["NN"], brown)
    against_nltk(
        f"`search {PATTERN}`",
        ["search", PATTERN],
        NLTK_SEARCH,
        lambda found: max(found["phrases"].values()),
        brown,
    )
    header("Work", "Time", "Peak memory")
    evaluation(data / "ud-english-ewt" / "test.conllu")
    cross_validation(brown)


if __name__ == "__main__":
    main()
