"""Kinds of file that we neither read nor write, such as workbooks and PDF."""

from ..errors import InputError

_AS_TABLE = "Export it as CSV."
_AS_TEXT = "Export it as plain text."
_AS_DOCBIN = "End its name with .spacy, or give `format` (--format spacy)."
_UNPACK = "Unpack it first."

# Each kind's name, extensions, first bytes, and the way to a file that we can read.
_KINDS: list[tuple[str, str, tuple[bytes, ...], str]] = [
    ("an Excel workbook", ".xlsx .xlsm .xlsb .xls", (), _AS_TABLE),
    ("an OpenDocument spreadsheet", ".ods", (), _AS_TABLE),
    ("a Numbers spreadsheet", ".numbers", (), _AS_TABLE),
    ("a Parquet file", ".parquet", (b"PAR1\x15",), _AS_TABLE),
    ("an Arrow file", ".arrow .feather", (b"ARROW1\0",), _AS_TABLE),
    ("an SQLite database", ".sqlite .sqlite3", (b"SQLite format 3\0",), _AS_TABLE),
    ("a Word document", ".docx .docm .doc", (), _AS_TEXT),
    ("an OpenDocument text", ".odt", (), _AS_TEXT),
    ("a Pages document", ".pages", (), _AS_TEXT),
    ("a presentation", ".pptx .ppt .odp", (), _AS_TEXT),
    ("an EPUB book", ".epub", (), _AS_TEXT),
    ("a PDF document", ".pdf", (b"%PDF-",), _AS_TEXT),
    ("an RTF document", ".rtf", (b"{\\rtf",), _AS_TEXT),
    ("a Word or Excel file", "", (b"\xd0\xcf\x11\xe0",), "Export it as plain text or CSV."),
    ("an image", ".png .jpg .jpeg .gif", (b"\x89PNG", b"\xff\xd8\xff"), "Give its text instead."),
    ("a ZIP archive", ".zip", (), _UNPACK),
    ("a ZIP archive, or a Word or Excel file", "", (b"PK\x03\x04",), "Unpack or export it."),
    ("an archive", ".tar .tgz .7z .rar", (b"7z\xbc\xaf", b"Rar!\x1a"), _UNPACK),
    ("a Zstandard file", ".zst", (b"\x28\xb5\x2f\xfd",), _UNPACK),
    ("a DocBin taken for text", "", (b"x\x9c",), _AS_DOCBIN),
    ("a gzip file", "", (b"\x1f\x8b",), "Unpack it, or end its name with .gz."),
    ("a bzip2 file", "", (b"BZh91AY&SY",), "Unpack it, or end its name with .bz2."),
    ("an xz file", "", (b"\xfd7zXZ\0",), "Unpack it, or end its name with .xz."),
]


def check_readable(name: str, extension: str, start: bytes) -> None:
    """Refuse an input whose extension, or else whose first bytes, show such a kind."""
    found = [kind for kind in _KINDS if extension in kind[1].split()]
    found += [kind for kind in _KINDS if start.startswith(kind[2])]
    if found:
        kind, _, _, remedy = found[0]
        raise InputError(f"{name} is {kind}, which cannot be read. {remedy}")


def check_writable(name: str, extension: str) -> None:
    """Refuse an output whose extension promises such a kind."""
    for kind, extensions, _, _ in _KINDS:
        if extension in extensions.split():
            raise InputError(
                f"{name} names {kind}, which cannot be written. End the name with a format, "
                "such as .conllu, .jsonl or, for a spreadsheet, .csv."
            )
