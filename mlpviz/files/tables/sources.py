"""From a file or pasted text to a Table."""

import re
from functools import partial
from pathlib import Path

from mlpviz.engine.base import InputError, Job
from mlpviz.files.background import in_background
from mlpviz.files.tables.arff_rows import arff_rows
from mlpviz.files.tables.collect import check_size, collect
from mlpviz.files.tables.sheet_rows import sheet_rows
from mlpviz.files.tables.table import Progress, Source, Table
from mlpviz.files.tables.text_rows import count_lines, text_rows
from mlpviz.files.text import content_of, text_of

SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".arff")

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)


def read_table(path: Path, progress: Progress = None) -> Job[Table]:
    """The content decides the format, not the suffix. `progress` is called with the share that is done."""
    content = yield from in_background(partial(content_of, path))
    if content.startswith(_WORKBOOK_STARTS):
        source, rows, count = yield from sheet_rows(content, path.name)
        return (yield from collect(source, rows, count, progress))
    check_size(Source(path.name, "text"), (yield from count_lines(content)) - 1, 1)
    text = yield from in_background(partial(text_of, content))
    if "\0" in text:
        raise InputError(
            f"{path.name}: this is neither a spreadsheet nor text in UTF-8, UTF-16 or Windows-1252."
        )
    del content
    return (yield from parse_text(text, path.name, progress))


def parse_text(text: str, name: str, progress: Progress = None) -> Job[Table]:
    """`name` stands for the file in messages."""
    text = text.removeprefix("\ufeff")
    if re.match(r'\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|%PDF)', text[:200], re.IGNORECASE):
        raise InputError(f"{name}: this is not a table of rows and columns. Save it as CSV or xlsx.")
    count = yield from count_lines(text)
    is_arff = _ARFF.search(text, 0, 200_000)
    source, rows = yield from in_background(lambda: (arff_rows if is_arff else text_rows)(text, name))
    return (yield from collect(source, rows, count, progress))
