"""Bytes as text."""

from bs4.dammit import UnicodeDammit


def text_of(content: bytes) -> str:
    """A byte-order mark decides, then UTF-8 if it is valid, then Windows-1252.

    Libraries that weigh the evidence instead take valid UTF-8 with a single − in it for Windows-1252.
    """
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
