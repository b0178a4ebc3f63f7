"""`mlpviz [SOURCE]`."""

from argparse import Namespace
from pathlib import Path

from mlpviz.cli.given import choices, open_given
from mlpviz.engine.base import InputError
from mlpviz.files.source import kind_of
from mlpviz.files.tables import Choices
from mlpviz.launch import open_window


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
