"""Rows of a spreadsheet."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mlpviz.engine.base import InputError, Job
from mlpviz.files.background import in_background
from mlpviz.files.tables.sheet_size import check_workbook
from mlpviz.files.tables.table import END, Row, Source, listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def sheet_rows(content: bytes, name: str) -> Job[tuple[Source, Iterator[tuple[int, Row]], int]]:
    """The rows of the first visible sheet that holds a table, and how many there are."""
    import zipfile
    import zlib

    from python_calamine import CalamineError

    try:
        if content.startswith(b"PK"):
            yield from check_workbook(content, name)
        sheet, others = yield from in_background(lambda: _load(content, name))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(f"{name}: this is damaged, locked or not a spreadsheet ({error}).") from None
    note = f"Only sheet {quoted(sheet.name)} is read, not {listed([quoted(other) for other in others])}."
    source = Source(name, f"sheet {quoted(sheet.name)}", notes=(note,) if others else ())
    rows = ((line, [_text(cell) for cell in row]) for line, row in enumerate(sheet.iter_rows(), start=1))
    return source, rows, sheet.total_height + 1


def _load(content: bytes, name: str) -> tuple["CalamineSheet", list[str]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
    best = None
    for title in names:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        is_table = sheet.width > 1 and sheet.height > 1
        if is_table or (best is None and sheet.height):
            best = sheet
        if is_table:
            break
    if best is None:
        raise InputError(f"{name}: every sheet is empty.")
    return best, [other for other in names if other != best.name]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored 1.234 is written 1.2340, so that it cannot be taken for text that means 1234.
        return f"{text}0" if text[-4:-3] == "." and 1 <= abs(cell) < 1000 else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace(END, "")
