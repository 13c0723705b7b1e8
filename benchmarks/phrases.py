"""`phrases --by` beside `tag`, as whole commands on a table of novels' paragraphs. Needs Linux."""

import argparse
import csv
import lzma
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from common import data_folder, header, row
from scale import COMMAND, python

N_SHOPS = 5000


def paragraphs():
    """The novels, which are streamed to keep this process small."""
    (path,) = (data_folder() / "novels").glob("*.xz")
    held = []
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            if line.strip():
                held.append(line.strip())
            elif held:
                yield " ".join(held)
                held = []


def write_table(path, n_words):
    """A paragraph a row, with one of 5 `stars` and one of N_SHOPS. The novels repeat if need be."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "stars", "shop"])
        shops = cycle(range(N_SHOPS))
        while n_words > 0:
            for text, shop in zip(paragraphs(), shops):
                writer.writerow([text, shop % 5 + 1, f"shop {shop}"])
                if (n_words := n_words - len(text.split())) <= 0:
                    break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        small, table, output = (Path(folder, x) for x in ("small.csv", "all.csv", "out.conllu"))
        write_table(small, 1000)
        write_table(table, args.words)
        commands = {
            "`tag`": ["tag", "--output", output],
            "`phrases`": ["phrases"],
            "`phrases --by`, 5 labels": ["phrases", "--by", "stars"],
            f"`phrases --by`, {N_SHOPS:,} labels": ["phrases", "--by", "shop"],
        }
        for command in list(commands.values())[:2]:  # Numba compiles
            python(*COMMAND, *command, small)
        rounds = [
            [python(*COMMAND, *command, table) for command in commands.values()]
            for _ in range(args.rounds)
        ]
    best = [min(runs) for runs in zip(*rounds)]
    header(f"{args.words:,} words", "Seconds", "Times `tag`", "Peak MB")
    for name, run in zip(commands, best):
        times = f"{run.seconds / best[0].seconds:.2f}×"
        row(name, f"{run.seconds:.1f}", times, f"{run.megabytes:.0f}")


if __name__ == "__main__":
    main()
