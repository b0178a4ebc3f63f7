"""Decides what each column holds, and whether it is an input, a target or left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mlpviz.engine.base import Array, Job, Mask
from mlpviz.files.tables.categories import Texts, missing_texts, read_texts
from mlpviz.files.tables.choices import DEFAULTS, Choices
from mlpviz.files.tables.numbers import Numbers, read_numbers
from mlpviz.files.tables.spelling import DATE, text_key
from mlpviz.files.tables.table import Progress, Table, listed, quoted

Role: TypeAlias = Literal["input", "target", "ignored"]

FEW = 10  # whole numbers with no more different values than this can be classes
_SMALL_TABLE = 30  # in so few rows, each may have a class or a category of its own
_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|name|uuid)|idx|index|id[ _.-].*|#|no\.?|nr\.?"
    r"|row.?(no|num|number|names?)?|unnamed: ?0)|.*[a-z](Id|ID|Name)"
)
_REMARKS_NAME = re.compile(r"notes|(comment|remark)s?", re.IGNORECASE)
_ROW_NUMBERS, _NAMES = "it numbers the rows", "it holds names: few of its cells are alike"


@dataclass(eq=False)
class Field:
    """One column of the table."""

    index: int
    name: str
    numbers: Numbers
    texts: Texts | None  # None for a column of numbers
    missing: Mask
    role: Role = "input"
    flaw: str | None = None  # why it would be no use to learn from
    is_chosen: bool = False  # the user gave it its role

    @property
    def kind(self) -> Literal["numbers", "categories"]:
        return "categories" if self.texts else "numbers"

    @property
    def contents(self) -> str:
        return self.flaw if self.flaw and self.role == "ignored" else self.kind


@dataclass(frozen=True, eq=False)
class Survey:
    """Everything that can be said of a table even if some of its cells are wrong."""

    header: bool
    fields: list[Field]
    rows: Mask  # all but the header and the odd rows
    odd_rows: dict[int, str]
    description: str

    def having(self, role: Role) -> list[Field]:
        return [field for field in self.fields if field.role == role]


def survey(table: Table, choices: Choices = DEFAULTS, progress: Progress = None) -> Job[Survey]:
    header = table.has_header if choices.header is None else choices.header
    header = header or table.source.declared is not None
    names = table.names(header)
    targets, ignored, inputs, categories = chosen_columns(table, names, choices).values()
    for clash in sorted(targets & ignored | targets & inputs | inputs & ignored):
        raise table.source.error("it is given two roles.", column=names[clash])
    columns = yield from read_numbers(table, choices.decimal, progress)
    rows = np.arange(len(table)) >= header
    odd_rows = {row: cause for row, cause in table.odd_rows.items() if header or "header" not in cause}
    rows[list(odd_rows)] = False
    if not rows.any():
        raise table.source.error("there are no rows of data in it.")
    if (yield from _ends_in_sums(columns, rows)):
        last = int(np.flatnonzero(rows)[-1])
        rows[last], odd_rows[last] = False, "it sums up the other rows"

    fields, chosen = [], targets | ignored | inputs
    for c, (name, numbers) in enumerate(zip(names, columns, strict=True)):
        field = Field(c, name, numbers, None, np.isnan(numbers.values) & ~numbers.text)
        declared = (table.source.declared or {}).get(table.places[c], ())
        is_mixed = bool((numbers.text & rows).any())
        if is_mixed or declared or c in categories:
            texts = yield from read_texts(table.columns[c], len(table))
            if declared or c in categories or _holds_categories(numbers, texts, rows):
                field.texts, field.missing = texts, texts.where(missing_texts(choices, declared))
        field.flaw = _flaw(field, rows, table.head[0][c] if header else None)
        field.is_chosen = c in chosen
        field.role = "target" if c in targets else "ignored" if c in ignored else "input"
        fields.append(field)
        yield
    _assign(fields, rows, keep=categories)
    commas = any(field.numbers.mark == "," and not field.texts for field in fields)
    return Survey(header, fields, rows, odd_rows, table.describe(header, commas))


def chosen_columns(table: Table, names: Sequence[str], choices: Choices) -> dict[str, set[int]]:
    """The columns, counted from 0, that each field of `choices` names."""
    keys = ("targets", "ignore", "inputs", "categories")
    return {key: _find_columns(table, names, getattr(choices, key)) for key in keys}


def _find_columns(table: Table, names: Sequence[str], wanted: Sequence[str]) -> set[int]:
    """An exact name comes first, then a number, then a name in another letter case."""
    exact = {name: c for c, name in enumerate(names)}
    found = set()
    for given in wanted:
        if given in exact:
            alike = [exact[given]]
        elif given.isdecimal() and len(given) < 9 and 1 <= int(given) <= len(names):
            alike = [int(given) - 1]
        else:
            alike = [c for c, name in enumerate(names) if text_key(name) == text_key(given)]
        if len(alike) != 1:
            cause = "more than one column is called" if alike else "there is no column"
            known = f"Give a number from 1 to {len(names)}, or one of {listed([*map(quoted, names)], 20)}."
            raise table.source.error(f"{cause} {quoted(given)}. {known}")
        found.add(alike[0])
    return found


def _ends_in_sums(columns: Sequence[Numbers], rows: Mask) -> Job[bool]:
    """Whether the last row is a total that has no label."""
    used, proofs = np.flatnonzero(rows), 0
    for numbers in columns:
        last, above = numbers.values[used[-1]], np.nan_to_num(numbers.values[used[:-1]], posinf=0, neginf=0)
        if not np.isnan(last):
            if np.abs(above).max(initial=0) > 1e100 or not np.isclose(last, above.sum(), rtol=1e-6, atol=0):
                return False
            proofs += bool(last and np.count_nonzero(above) > 3)
        yield
    return proofs > 1


def _holds_categories(numbers: Numbers, texts: Texts, rows: Mask) -> bool:
    """For a column with some text in it. Otherwise that text is mistyped numbers."""
    text, numeric = (numbers.text & rows), (~np.isnan(numbers.values) & rows)
    if text.sum() > numeric.sum():
        return True
    # Doors that are 2, 3, 4 or "5more": few values, and the text is as regular as the numbers.
    counts = texts.counts(text)
    counts = counts[counts > 0]
    few = len(np.unique(numbers.values[numeric])) + len(counts) <= FEW // 2 + 1
    return bool(few and len(counts) and counts.min() >= max(3, 0.1 * rows.sum()))


def _flaw(field: Field, rows: Mask, heading: str | None) -> str | None:
    present = rows & ~field.missing
    count, total = int(present.sum()), int(rows.sum())
    if not count:
        return "it is empty"
    if field.texts and _REMARKS_NAME.fullmatch(heading or ""):
        return "it holds remarks"
    if 2 * count < total and (total >= 10 or heading == ""):
        return f"it is empty in {total - count:,} of {total:,} rows"
    is_called_id = bool(_ID_NAME.fullmatch(heading or "")) or (heading == "" and field.index == 0)
    if field.texts is None:
        return _number_flaw(field.numbers.values[present], is_called_id, bool(heading), field.index == 0)
    sample = [field.texts.spellings[code] for code in field.texts.codes[present][:50]]
    if sum(bool(DATE.fullmatch(cell)) for cell in sample) > 0.8 * len(sample):
        return "it holds dates or times"
    codes = field.texts.codes[present]
    kept = codes < len(field.texts.spellings)
    different = np.count_nonzero(np.bincount(codes[kept])) + int((~kept).sum())
    if is_called_id and count > 1 and different >= 0.9 * count:
        return "it names the rows"
    return _NAMES if (different == count >= 5) or (count >= 20 and different > 0.7 * count) else None


def _number_flaw(values: Array, is_called_id: bool, is_named: bool, is_first: bool) -> str | None:
    count = len(values)
    if count < 2 or not np.isfinite(values).all() or (values != np.round(values)).any():
        return None
    if is_called_id:
        is_unique = len(np.unique(values)) >= 0.9 * count
        return "it identifies the rows" if is_unique else None
    low, high = values.min(), values.max()
    # Row numbers may be shuffled, or have lost a few rows. Those that start anywhere could be years.
    if count >= 10 and low >= 0 and count - 1 <= high <= 1.25 * count and len(np.unique(values)) == count:
        return _ROW_NUMBERS
    is_long = count >= 20 and not 1500 < low < 2100 and not is_named
    is_counting = is_first and count >= 4 and (low in (0, 1) or is_long) and (np.diff(values) == 1).all()
    return _ROW_NUMBERS if is_counting else None


def _assign(fields: list[Field], rows: Mask, keep: set[int]) -> None:
    """Give a role to each column that the user has not. Those in `keep` are not left out."""
    free = [field for field in fields if not field.is_chosen]
    # Only their values speak against these. As a target, or as the only input, they are what is meant.
    mild = (_ROW_NUMBERS, _NAMES) if rows.sum() <= _SMALL_TABLE else (_ROW_NUMBERS,)
    if not any(field.role == "target" for field in fields):
        for field in reversed(free):
            is_sparse = bool(field.flaw and field.flaw.startswith("it is empty in"))
            is_wanted = is_sparse and not re.match(r"column \d|note|comment|remark", field.name.lower())
            if field.flaw is None or field.flaw in mild or is_wanted:
                field.role = "target"
                break
    for field in free:
        if field.role == "input" and field.flaw and field.index not in keep:
            field.role = "ignored"
    if not any(field.role == "input" for field in fields):
        for field in reversed(free):
            if field.role == "ignored" and field.flaw in mild:
                field.role = "input"
                break
