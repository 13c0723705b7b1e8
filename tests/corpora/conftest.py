import pytest
import spacy

from spacy_hmm_tagger.corpora import read_docs


@pytest.fixture(scope="package")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def save(tmp_path):
    """Write a file byte for byte, and return its path."""

    def save(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.fixture
def read(save, nlp):
    """The Docs of a file with this name and text."""

    def read(name, text, nlp=nlp, **options):
        return list(read_docs(save(name, text), nlp, **options))

    return read


@pytest.fixture
def conllu():
    """CoNLL-U from rows of id, form, UPOS, head, relation and MISC; later cells may be left out."""

    def line(row):
        if not row or row.startswith("#"):
            return row
        id, form, pos, head, dep, misc = [*row.split(), *"_____"][:6]
        return "\t".join([id, form, "_", pos, "_", "_", head, dep, "_", misc])

    return lambda *rows: "\n".join(map(line, rows)) + "\n\n"
