"""CoNLL-U as plain rows that can be edited, with every column kept."""

import lzma
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path


@dataclass(slots=True)
class Word:
    """A line of CoNLL-U. `head` is an index into the sentence's words, or -1 for the root."""

    form: str
    lemma: str
    pos: str
    tag: str
    feats: str
    head: int
    dep: str
    misc: str


@dataclass(slots=True)
class Sentence:
    """Words, and the lines of multiword tokens by the index of their first word."""

    words: list[Word]
    starts_paragraph: bool = True
    multiword_lines: dict[int, str] = field(default_factory=dict)

    def dependents(self, head: int) -> list[Word]:
        return [word for word in self.words if word.head == head]


@dataclass(slots=True)
class Document:
    name: str
    sentences: list[Sentence]


def read(path: Path) -> list[Document]:
    """Read a file, or an .xz of one, that starts with `# newdoc`."""
    data = path.read_bytes()
    text = (lzma.decompress(data) if path.suffix == ".xz" else data).decode()
    documents = []
    for is_sentence, lines in groupby(text.split("\n"), bool):
        if not is_sentence:
            continue
        sentence = Sentence([], starts_paragraph=False)
        for line in lines:
            if line.startswith("#"):
                if line.startswith("# newdoc"):
                    documents.append(Document(line.partition("= ")[2], []))
                sentence.starts_paragraph |= line.startswith(("# newdoc", "# newpar"))
                continue
            number, form, lemma, pos, tag, feats, head, dep, _, misc = line.split("\t")
            if number.isdigit():
                sentence.words.append(Word(form, lemma, pos, tag, feats, int(head) - 1, dep, misc))
            elif "-" in number:
                sentence.multiword_lines[len(sentence.words)] = line
        documents[-1].sentences.append(sentence)
    return documents


def write(path: Path, documents: Iterable[Document]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for document in documents:
            file.writelines(f"{line}\n" for line in _lines(document))


def _lines(document: Document) -> Iterator[str]:
    yield f"# newdoc id = {document.name}"
    for sentence in document.sentences:
        if sentence.starts_paragraph:
            yield "# newpar"
        for i, w in enumerate(sentence.words):
            if i in sentence.multiword_lines:
                yield sentence.multiword_lines[i]
            labels = f"{w.lemma}\t{w.pos}\t{w.tag}\t{w.feats}"
            yield f"{i + 1}\t{w.form}\t{labels}\t{w.head + 1}\t{w.dep}\t_\t{w.misc}"
        yield ""


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    return (sentence for document in documents for sentence in document.sentences)


def words_of(documents: Iterable[Document]) -> Iterator[Word]:
    return (word for sentence in sentences_of(documents) for word in sentence.words)
