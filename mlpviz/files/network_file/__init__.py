"""The .mlpviz file: a whole document as JSON. docs/file-format.md describes it."""

from pathlib import Path

from mlpviz.engine.base import InputError, finish
from mlpviz.files.atomic import write_atomically
from mlpviz.files.network_file.parse import check_length, parse
from mlpviz.files.network_file.read import read_document
from mlpviz.files.network_file.write import encoding
from mlpviz.workbench.document import Document

__all__ = ["SUFFIX", "decode", "encode", "encoding", "load", "save"]

SUFFIX = ".mlpviz"


def load(path: Path) -> Document:
    try:
        check_length(path.stat().st_size)
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read. {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return decode(raw, str(path))


def save(document: Document, path: Path) -> None:
    write_atomically(path, *finish(encoding(document)))


def decode(raw: bytes, name: str) -> Document:
    """`name` is what messages call the file."""
    try:
        return read_document(parse(raw))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def encode(document: Document) -> bytes:
    return b"".join(finish(encoding(document)))
