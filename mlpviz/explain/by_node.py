"""The forward and backward passes, node by node."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlpviz.engine.losses import SQUARED
from mlpviz.engine.network import BIAS, Node, Weight
from mlpviz.explain.formula import (
    DOT,
    EQUALS,
    HALF,
    MINUS,
    NOTHING,
    PLUS,
    TIMES,
    Equation,
    Formula,
    Grid,
    Letter,
    Mark,
    Roman,
    Script,
    Sum,
    Tint,
    bracketed,
    muted,
    row,
    squared,
)
from mlpviz.explain.steps import Kind
from mlpviz.explain.symbols import Index
from mlpviz.explain.transfer import ONE, call, function_formula, slope_formula, softmax_sum
from mlpviz.explain.writer import Writer, largest

Body = tuple[tuple[Equation, ...], Grid | None]

_THIN = Roman(" ")


def _node(layer: int, index: Index) -> Node | None:
    return Node(layer, index) if isinstance(index, int) else None


class NodeWriter(Writer):
    """Methods that take an Index give the bare rule for a letter, and the numbers too for a node."""

    def body(self) -> Body:
        step, units = self.scene.step, [step.unit for step in self.scene.in_hand]
        if step.kind is Kind.ERROR:
            return (self.error(),), None
        if step.kind is Kind.D_WEIGHTS:
            return self._weight_slopes(step.layer, units)
        write = {Kind.FORWARD: self.net, Kind.D_OUT: self.out_slope, Kind.D_NET: self.net_slope}[step.kind]
        writers = (write, self.out) if step.kind is Kind.FORWARD else (write,)
        if len(units) == 1:
            return tuple(write(step.layer, step.unit) for write in writers), None
        rules = tuple(write(step.layer, self.symbols.letter(step.layer)) for write in writers)
        return rules, self._layer_lines(step.kind, step.layer, units)

    def net(self, layer: int, j: Index) -> Equation:
        s, i = self.symbols, self.symbols.letter(layer - 1)
        has_bias = self.network.has_bias[layer]
        bias = (PLUS, s.weight(layer, BIAS, j)) if has_bias else ()
        below = Mark(s.out(layer - 1, i), Tint.FORWARD)
        rule = row(Sum(Letter(i)), s.weight(layer, i, j), _THIN, below, *bias)
        equation = Equation(Mark(s.net(layer, j), Tint.FORWARD, _node(layer, j)), rule)
        if not isinstance(j, int):
            return equation
        values = self.trace.layers[layer]
        numbers = self.total(
            self.network.matrices[layer][1:, j] * values.below,
            lambda i: row(self.weight(Weight(layer, i, j)), TIMES, self.value(Node(layer - 1, i))),
            [self.weight(Weight(layer, BIAS, j))] if has_bias else [],
        )
        return replace(
            equation, numbers=numbers, result=self.result(values.net[j], Tint.FORWARD, Node(layer, j))
        )

    def out(self, layer: int, j: Index) -> Equation:
        s, name = self.symbols, self.network.activations[layer]
        net = s.net(layer, j)
        rule = call(Letter("f"), net)
        if name == "softmax" or not isinstance(j, int):
            rule = function_formula(name, net, row(Roman("−"), net), softmax_sum(s.net(layer, "m"), "m"))
        equation = Equation(Mark(s.out(layer, j), Tint.FORWARD, _node(layer, j)), rule)
        if not isinstance(j, int):
            return equation
        values = self.trace.layers[layer]
        with np.errstate(all="ignore"):
            shown = (values.net[j], -values.net[j], np.exp(values.net).sum())
        numbers = function_formula(name, *(self.secret(self.number(value)) for value in shown))
        result = self.result(values.out[j], Tint.FORWARD, Node(layer, j))
        return replace(equation, numbers=None if name == "linear" else numbers, result=result)

    def error(self) -> Equation:
        s, loss = self.symbols, self.settings.loss
        y, d = Mark(s.out(self.last, "k"), Tint.FORWARD), s.target("k")
        write: Callable[[Formula, Formula, Formula], Formula] = self._loss_term
        lead, scale = (HALF, 2) if loss == SQUARED else (Roman("−"), -1)
        values = scale * self.trace.loss_terms

        def term(k: int) -> Formula:
            # Once y has been rounded to 0 or 1 for show, its logarithm could not be taken by hand.
            if loss != SQUARED and not 0 < self.trace.y[k] < 1 - 10.0 ** (1 - self.style.digits):
                return self.term(values[k], None, Node(self.last, k))
            return write(self.value(Node(self.last, k)), self.term(self.trace.d[k]), TIMES)

        terms = self.total(values, term)
        several = len(self.trace.d) > 1
        numbers = row(lead, Roman("["), *terms.items, Roman("]")) if several else row(lead, _THIN, terms)
        rule = row(lead, _THIN, Sum(Letter("k")), write(y, d, _THIN))
        return Equation(s.pattern_error, rule, numbers, self.result(self.trace.loss_value))

    def out_slope(self, layer: int, j: Index, *, inline: bool = False) -> Equation:
        """∂E/∂y or ∂E/∂h."""
        s = self.symbols
        name = s.derivative(s.out(layer, j), _node(layer, j), inline=inline)
        if layer == self.last:
            equation = self._miss(name, j)
        else:
            k = s.letter(layer + 1)
            above = s.derivative(s.net(layer + 1, k))
            equation = Equation(name, row(Sum(Letter(k)), s.weight(layer + 1, j, k), _THIN, above))
            if isinstance(j, int):
                numbers = self.total(
                    self.network.matrices[layer + 1][j + 1] * self.trace.layers[layer + 1].dE_dnet,
                    lambda k: row(
                        self.weight(Weight(layer + 1, j, k)), TIMES, self.dE_dnet(Node(layer + 1, k))
                    ),
                )
                equation = replace(equation, numbers=numbers)
        if not isinstance(j, int):
            return equation
        result = self.result(self.trace.layers[layer].dE_dout[j], Tint.DERIVATIVE, Node(layer, j))
        return replace(equation, result=result)

    def net_slope(self, layer: int, j: Index, *, inline: bool = False) -> Equation:
        """∂E/∂net."""
        s, values, node = self.symbols, self.trace.layers[layer], _node(layer, j)
        name = s.derivative(s.net(layer, j), node, inline=inline)
        if layer == self.last and self.settings.loss != SQUARED:
            equation = self._miss(name, j)
        else:
            incoming = s.derivative(s.out(layer, j), node)
            rule = row(incoming, DOT, call(Letter("f′"), s.net(layer, j)))
            if spelled := self.slope_rule(layer, j):
                rule = row(rule, EQUALS, incoming, DOT, spelled)
            equation = Equation(name, rule)
            if node:
                arriving = self.term(values.dE_dout[node.unit], Tint.DERIVATIVE, node)
                equation = replace(equation, numbers=row(arriving, TIMES, self.slope_numbers(node)))
        if not node:
            return equation
        return replace(equation, result=self.result(values.dE_dnet[node.unit], Tint.DERIVATIVE, node))

    def weight_slope(self, weight: Weight) -> Equation:
        s = self.symbols
        name = s.derivative(s.name(weight), weight, inline=True)
        rule = s.derivative(s.net(weight.layer, weight.target), weight.end, inline=True)
        carried = ONE if weight.source == BIAS else self.value(weight.start)
        if weight.source != BIAS:
            rule = row(rule, DOT, s.name(weight.start))
        result = self.result(self.trace.derivative(weight), Tint.DERIVATIVE, weight)
        return Equation(name, rule, row(self.dE_dnet(weight.end), TIMES, carried), result)

    def slope_rule(self, layer: int, j: Index) -> Formula | None:
        """f′ in symbols."""
        net, out = self.symbols.net(layer, j), self.symbols.out(layer, j)
        # A name that already has a superscript needs brackets to be squared.
        if self.network.activations[layer] != "sigmoid":
            net, out = bracketed(net), bracketed(out) if isinstance(out, Script) and out.sup else out
        return slope_formula(self.network.activations[layer], net, Mark(out, Tint.FORWARD), _THIN)

    def slope_numbers(self, node: Node) -> Formula:
        values = self.trace.layers[node.layer]
        net = self.term(values.net[node.unit], Tint.FORWARD, node)
        spelled = slope_formula(self.network.activations[node.layer], net, self.value(node), TIMES)
        slope = float(values.slope[node.unit])
        # Once y has been rounded to 1 for show, 1 − y would read as zero, so the slope itself stands here.
        return (
            spelled if spelled and slope >= 10.0 ** (1 - self.style.digits) else self.term(slope, None, node)
        )

    def _miss(self, name: Formula, k: Index) -> Equation:
        y = Mark(self.symbols.out(self.last, k), Tint.FORWARD, _node(self.last, k))
        equation = Equation(name, row(y, MINUS, self.symbols.target(k)))
        if not isinstance(k, int):
            return equation
        return replace(
            equation, numbers=row(self.value(Node(self.last, k)), MINUS, self.term(self.trace.d[k]))
        )

    def _loss_term(self, y: Formula, d: Formula, times: Formula) -> Formula:
        if self.settings.loss == SQUARED:
            return squared(bracketed(y, MINUS, d))
        hit = row(d, times, Roman("ln"), _THIN, y)
        if self.network.activations[-1] == "softmax":
            return hit
        return bracketed(hit, PLUS, bracketed(ONE, MINUS, d), times, Roman("ln"), bracketed(ONE, MINUS, y))

    def _weight_slopes(self, layer: int, units: list[int]) -> Body:
        s = self.symbols
        i, j = s.letter(layer - 1), units[0] if len(units) == 1 else s.letter(layer)
        below = Mark(s.out(layer - 1, i), Tint.FORWARD)
        rule = Equation(s.derivative(s.weight(layer, i, j)), row(s.derivative(s.net(layer, j)), DOT, below))
        weights, hidden = self.largest_weights(self.trace.gradient, layer, units)
        return (rule,), _lines([self._cells(self.weight_slope(weight)) for weight in weights], hidden)

    def _layer_lines(self, kind: Kind, layer: int, units: list[int]) -> Grid:
        values = self.trace.layers[layer]
        if kind is Kind.FORWARD:
            return self._forward_lines(layer, units)
        write, sizes = (
            (self.out_slope, values.dE_dout) if kind is Kind.D_OUT else (self.net_slope, values.dE_dnet)
        )
        shown = largest(sizes[units], self.style.terms)
        return _lines(
            [self._cells(write(layer, unit, inline=True)) for unit in shown], len(units) - len(shown)
        )

    def _forward_lines(self, layer: int, units: list[int]) -> Grid:
        """Each node's sum if all the sums are short, and else just the results, a column for each node."""
        nodes = [(self.net(layer, unit), self.out(layer, unit)) for unit in units[: 2 * self.style.terms]]
        if max(len(units), self.network.sizes[layer]) <= min(self.style.terms, 3):
            cells = (
                (self._cells(net), row(Roman(",   "), out.name, EQUALS, out.result or NOTHING))
                for net, out in nodes
            )
            return _lines([(name, sum_, row(result, follows)) for (name, sum_, result), follows in cells], 0)
        j = self.symbols.letter(layer)
        columns: list[tuple[Formula, ...]] = [(Letter(j), self.net(layer, j).name, self.out(layer, j).name)]
        columns += [
            (Roman(str(unit + 1)), net.result or NOTHING, out.result or NOTHING)
            for unit, (net, out) in enumerate(nodes)
        ]
        columns += [(Roman("⋯"),) * 3] * (len(nodes) < len(units))
        return Grid(tuple(zip(*columns, strict=True)), "r" * len(columns), header=1)

    def _cells(self, equation: Equation) -> tuple[Formula, Formula, Formula]:
        working = self.working(equation.numbers or NOTHING)
        return equation.name, row(EQUALS, working), row(EQUALS, equation.result or NOTHING)


def _lines(lines: list[tuple[Formula, Formula, Formula]], hidden: int) -> Grid:
    more = [(NOTHING, muted(f"  and {hidden:,} smaller ones"), NOTHING)] if hidden else []
    return Grid((*lines, *more), "rll")
