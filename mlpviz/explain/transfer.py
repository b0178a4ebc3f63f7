"""Each transfer function and its slope, written with whatever stands for net and y."""

from mlpviz.explain.formula import (
    MINUS,
    PLUS,
    Formula,
    Fraction,
    Letter,
    Roman,
    Script,
    Sum,
    bracketed,
    muted,
    row,
    squared,
)

ONE = Roman("1")


def exponential(power: Formula) -> Formula:
    return Script(Letter("e"), sup=power)


def standardised(value: Formula, mean: Formula, deviation: Formula) -> Formula:
    return Fraction(row(value, MINUS, mean), deviation)


SCALING = standardised(muted("value"), muted("mean"), muted("deviation"))


def call(name: Formula, argument: Formula) -> Formula:
    return row(name, bracketed(argument))


def function_formula(name: str, net: Formula, minus_net: Formula, denominator: Formula) -> Formula:
    """`denominator` is the sum under a softmax."""
    if name == "sigmoid":
        return Fraction(ONE, row(ONE, PLUS, exponential(minus_net)))
    if name == "softmax":
        return Fraction(exponential(net), denominator)
    if name == "relu":
        return call(Roman("max"), row(Roman("0, "), net))
    return net if name == "linear" else call(Roman(name), net)


def softmax_sum(net: Formula, over: str) -> Formula:
    return row(Sum(Letter(over)), exponential(net))


def slope_formula(name: str, net: Formula, y: Formula, times: Formula) -> Formula | None:
    """None where the slope is a plain 0 or 1."""
    if name in ("sigmoid", "softmax"):
        return row(y, times, bracketed(ONE, MINUS, y))
    if name == "tanh":
        return bracketed(ONE, MINUS, squared(y))
    if name == "arctan":
        return Fraction(ONE, row(ONE, PLUS, squared(net)))
    return None
