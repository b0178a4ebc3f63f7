"""Results go to standard output, and all else to standard error."""

import codecs
import io
import json
import math
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_SPELLINGS = {"∂": "d", "−": "-", "×": "x", "·": "*", "→": "->", "←": "<-", "≈": "~", "′": "'", "½": "1/2"}
_SPELLINGS |= {"Σ": "sum_", "Δ": "delta ", "ε": "eps", "α": "alpha", "γ": "gamma", "λ": "lambda", "⊙": "(.)"}
_SPELLINGS |= {"±": "+/-", "≤": "<=", "∞": "inf", "–": "-", "—": "-", "’": "'", "“": '"', "”": '"'}
_SUPERSCRIPTS = re.compile("[⁽⁾⁻⁰¹²³⁴-⁹ᵀ]+")


def prepare_streams() -> None:
    """On a console that is not UTF-8, ∂E/∂h₁ comes out as dE/dh1."""
    codecs.register_error("mlpviz.spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="mlpviz.spell")


def tell(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, allow_nan=False))


def finite(value: float | None) -> float | None:
    """JSON has no infinity."""
    return value if value is not None and math.isfinite(value) else None


def finite_list(values: Iterable[float]) -> list[float | None]:
    return [finite(float(value)) for value in values]


@contextmanager
def progress_bar(total: float, unit: str) -> Iterator[Callable[[float, float | None], None]]:
    """Gives a function to call with how much is done, and E. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda done, error: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, leave=False, delay=0.2, miniters=0) as bar:

        def advance(done: float, error: float | None) -> None:
            bar.set_postfix_str("" if error is None else f"E = {error:.5g}", refresh=False)
            bar.update(done - bar.n)

        yield advance


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    # Without the ^, 10⁻⁵ would read as a subtraction.
    text = _SUPERSCRIPTS.sub(r"^\g<0>", error.object[error.start : error.end])
    spelling = str.maketrans(_SPELLINGS)
    text = unicodedata.normalize("NFKD", text.translate(spelling)).translate(spelling)
    plain = "".join(char for char in text if not unicodedata.combining(char))
    return plain.encode("ascii", "backslashreplace").decode(), error.end
