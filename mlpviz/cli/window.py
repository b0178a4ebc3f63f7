"""Opens the window, or says why it cannot be opened."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from mlpviz.cli.given import choices, needing_qt, open_given
from mlpviz.engine.base import InputError
from mlpviz.files.source import kind_of
from mlpviz.files.tables import Choices
from mlpviz.workbench.document import Document


def window(args: Namespace) -> int:
    has_choices = choices(args) != Choices()
    if args.source is None:
        if has_choices:
            raise InputError("Those options need a table to read.")
        return open_window()
    if kind_of(args.source) == "table" and not has_choices:
        return open_window(table=Path(args.source))
    opened = open_given(args)
    return open_window(opened.document, opened.path, notes=opened.notes)


def open_window(
    document: Document | None = None,
    path: Path | None = None,
    *,
    table: Path | None = None,
    notes: Sequence[str] = (),
) -> int:
    # Qt would abort the whole process.
    if sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(
            "There is no display for the window: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "The commands in `mlpviz --help` need none."
        )
    with needing_qt():
        from mlpviz.ui.app import run

    return run(document, path, table=table, notes=notes)
