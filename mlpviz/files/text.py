"""A file's bytes, and bytes as text."""

from pathlib import Path

from mlpviz.engine.base import InputError
from mlpviz.engine.limits import MAX_FILE_BYTES


def check_length(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{size / 1e6:,.0f} MB is too large: the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB.")


def content_of(path: Path) -> bytes:
    try:
        check_length(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read. {error.strerror or error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def text_of(content: bytes) -> str:
    """A byte-order mark decides, then UTF-8 if it is valid, then Windows-1252.

    Libraries that weigh the evidence instead take valid UTF-8 with a single − in it for Windows-1252.
    Latin-1 has the five bytes that Windows-1252 lacks, so nothing is ever left to a guess.
    """
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of lost characters in an empty file
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
