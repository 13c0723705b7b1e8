"""The full-name predictor's accuracy on the couples' key."""

import csv

import spacy
from common import data_folder, header, row


def main():
    nlp = spacy.blank("en")
    nlp.add_pipe("full_name_predictor")
    with (data_folder() / "names/couples-key.csv").open(newline="", encoding="utf-8") as file:
        couples, names = zip(*csv.reader(file))
    right = [doc._.full_name == name for doc, name in zip(nlp.pipe(couples), names)]
    half = len(right) // 2
    header("Full names", "First half (development)", "Second half (held out)", "All")
    parts = right[:half], right[half:], right
    row("Accuracy", *(f"{100 * sum(part) / len(part):.1f}" for part in parts))


if __name__ == "__main__":
    main()
