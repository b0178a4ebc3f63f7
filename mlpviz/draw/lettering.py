"""Paints typeset boxes, and fits an explanation into the room that there is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen

from mlpviz.draw.fonts import font
from mlpviz.draw.theme import Theme, mix
from mlpviz.draw.typeset import Box, Ink, beside, centred, stacked, typeset
from mlpviz.engine.network import Node, Weight
from mlpviz.explain.formula import Explanation, Tint
from mlpviz.explain.markup import wrapped

_TERM_COUNTS = (9, 6, 5, 4, 3, 2)
_HALF_LINE = 36  # characters


@dataclass(frozen=True)
class Inks:
    theme: Theme
    edge_colour: Callable[[Weight], QColor] | None = None
    only: QColor | None = None  # one colour for everything

    def colour(self, ink: Ink) -> QColor:
        theme = self.theme
        if self.only:
            return self.only
        if ink.tint is Tint.WEIGHT and self.edge_colour and isinstance(ink.part, Weight):
            return mix(self.edge_colour(ink.part), theme.text, 0.25)  # thin strokes need more contrast
        tints = {Tint.FORWARD: theme.forward, Tint.DERIVATIVE: theme.derivative, Tint.MUTED: theme.muted}
        return QColor(tints.get(ink.tint, theme.text) if ink.tint else theme.text)


class Placed(NamedTuple):
    """A box at a size in pixels, with its top left corner at a point."""

    box: Box
    size: float
    corner: QPointF

    @property
    def rect(self) -> QRectF:
        return QRectF(self.corner, QSizeF(self.box.width, self.box.height) * self.size)

    def regions(self) -> list[tuple[QRectF, Node | Weight]]:
        x, y, size = self.corner.x(), self.corner.y() + self.box.ascent * self.size, self.size
        return [
            (QRectF(x + r.left * size, y + r.top * size, r.width * size, r.height * size), r.part)
            for r in self.box.regions
        ]

    def paint(self, painter: QPainter, inks: Inks) -> None:
        x, y, size = self.corner.x(), self.corner.y() + self.box.ascent * self.size, self.size
        for glyphs in self.box.glyphs:
            painter.setFont(font(glyphs.face, round(glyphs.size * size)))
            painter.setPen(inks.colour(glyphs.ink))
            painter.drawText(QPointF(x + glyphs.x * size, y + glyphs.y * size), glyphs.text)
        for x1, y1, x2, y2, ink in self.box.strokes:
            painter.setPen(QPen(inks.colour(ink), max(size / 20, 0.8)))
            painter.drawLine(QLineF(x + x1 * size, y + y1 * size, x + x2 * size, y + y2 * size))


def place(box: Box, size: float, at: QPointF, across: float = 0.5, room: float | None = None) -> Placed:
    """Level with a point. `across` is 0 to start there and 1 to end there. It shrinks to `room`."""
    if room is not None and box.width * size > room:
        size = max(int(room / box.width), 1)
    return Placed(box, size, at - QPointF(across * box.width * size, box.height * size / 2))


def size_within(box: Box, room: QSizeF) -> float:
    return min(room.width() / max(box.width, 1e-6), room.height() / max(box.height, 1e-6))


def arrangements(explanation: Explanation) -> list[Box]:
    """Ways to set out the same equations, the clearest first."""
    tall, flat = ([typeset(block) for block in explanation.blocks(two_lines=two)] for two in (True, False))
    ways = [stacked(tall, 0.5), beside(map(centred, tall), 2.2), stacked(flat, 0.4)]
    if len(flat) == 2:
        ways.append(stacked([tall[0], flat[1]], 0.4))
    if len(explanation.equations) == len(flat) == 1:
        ways.append(typeset(wrapped(explanation.equations[0], _HALF_LINE)))
    if len(flat) > 2:
        ways.append(stacked([beside(flat[:-1], 2.2), flat[-1]], 0.4))
    return ways


def fit(
    write: Callable[[int], Explanation], room: QSizeF, least: float, most: float
) -> tuple[Explanation, Box, float]:
    """The fullest form that can be set at `least` pixels or more, or else the form that can be set largest.

    `write` is given the number of terms that a sum may show.
    """
    best: tuple[Explanation, Box, float] | None = None
    for terms in _TERM_COUNTS:
        explanation = write(terms)
        if best and explanation == best[0]:
            continue
        sized = [(box, min(size_within(box, room), most)) for box in arrangements(explanation)]
        largest = max(size for _, size in sized)
        box, size = next(way for way in sized if way[1] >= 0.9 * largest)
        # Leaving terms out must buy clearly larger type.
        if best is None or size > 1.1 * best[2] or size >= least:
            best = (explanation, box, size)
        if size >= least:
            break
    assert best is not None
    return best[0], best[1], max(int(best[2]), 1)
