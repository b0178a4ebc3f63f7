"""Patterns as markers. Classes differ in shape as well as colour, and held-out patterns are hollow."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from mlpviz.draw.maps import VALUE_TINT, class_looks
from mlpviz.draw.theme import Theme, mix
from mlpviz.engine.base import Array, Indices
from mlpviz.engine.dataset import Dataset
from mlpviz.ui.views.axes import Axes
from mlpviz.ui.views.base import sampled
from mlpviz.ui.views.ink import LEFT, Ink

_SHADES = 16
# Corners, the first one's angle in turns, and the radius of outer and inner corners. With the ten
# colours, eleven shapes give 110 different markers.
_SHAPES = (
    (24, 0, 1, 1),
    (4, 1 / 8, 1.25, 1.25),
    (3, -1 / 4, 1.4, 1.4),
    (4, 0, 1.3, 1.3),
    (3, 1 / 4, 1.4, 1.4),
    (10, -1 / 4, 1.5, 0.7),
    (8, 1 / 8, 1.5, 0.6),
    (3, 0, 1.4, 1.4),
    (8, 0, 1.5, 0.6),
    (3, 1 / 2, 1.4, 1.4),
    (5, -1 / 4, 1.15, 1.15),
)


@lru_cache(maxsize=1024)
def _marker(
    shape: int, fill: str, edge: str, edge_width: float, radius: float, ratio: float, hole: str = ""
) -> QImage:
    side = 2 * math.ceil((1.5 * radius + 2) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    count, turn, *reach = _SHAPES[shape % len(_SHAPES)]
    angles = [2 * math.pi * (turn + k / count) for k in range(count)]
    corners = [QPointF(math.cos(a), math.sin(a)) * radius * reach[k % 2] for k, a in enumerate(angles)]
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(side / 2, side / 2)
    painter.scale(ratio, ratio)
    painter.setPen(QPen(QColor(edge), edge_width, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(QColor(fill))
    painter.drawPolygon(QPolygonF(corners))
    if hole:
        painter.setBrush(QColor(hole))
        painter.drawEllipse(QPointF(), 0.42 * radius, 0.42 * radius)
    painter.end()
    image.setDevicePixelRatio(ratio)
    return image


def marker(
    ink: Ink, look: int | None, radius: float, *, hollow: bool = False, shade: float | None = None
) -> QImage:
    """`look` is a class's. A pattern with no class is plain or, with `shade`, as green as its target."""
    theme, ratio = ink.theme, ink.device().devicePixelRatioF()
    colour = theme.text if look is None else theme.class_colour(look).name()
    if shade is not None:
        fill = mix(theme.card, theme.forward, VALUE_TINT * shade).name()
        return _marker(0, fill, theme.text, 1.0, radius, ratio, theme.card if hollow else "")
    if hollow:
        return _marker(look or 0, theme.card, colour, max(radius / 2.5, 1.2), 0.85 * radius, ratio)
    return _marker(look or 0, colour, theme.card, 1.0, radius, ratio)


def draw_marker(ink: Ink, centre: QPointF, image: QImage) -> None:
    half = image.deviceIndependentSize().width() / 2
    ink.drawImage(centre - QPointF(half, half), image)


class Scatter:
    """Some rows of the data, each at a point. `shades`, from 0 to 1, colour patterns that have no class."""

    def __init__(self, data: Dataset, rows: Indices, points: Array, shades: Array | None = None) -> None:
        self.data, self.rows, self.points, self._shades = data, rows, points, shades
        self.pixels = np.zeros_like(points)
        self._radius = 0.0
        self._layer = QImage()
        self._drawn_for: tuple[QRectF, object, object, Theme, int, float] | None = None

    def draw(self, ink: Ink, axes: Axes, current: Array, largest: float = 0.58) -> None:
        """`current` is the point to ring, and `largest` a marker's greatest radius in ems."""
        ratio, box = ink.device().devicePixelRatioF(), axes.box
        key = (box, axes.across.span, axes.up.span, ink.theme, ink.em, ratio)
        if key != self._drawn_for:  # while only the map behind them changes, the markers are one picture
            self._drawn_for, self.pixels = key, axes.pixels(self.points)
            crowded = min(box.width(), box.height()) / (5.2 * math.sqrt(len(self.rows)))
            self._radius = round(4 * min(max(crowded, 0.2 * ink.em), largest * ink.em)) / 4
            self._layer = self._paint_layer(ink, box, ratio)
        ink.drawImage(box.topLeft(), self._layer)
        if box.contains(centre := axes.pixel(*current)):
            ink.ring(centre, 1.4 * self._radius + ink.em / 3)

    def row_at(self, point: QPointF) -> int | None:
        """The index in `rows` of the nearest marker, if the pointer is on it."""
        distances = np.hypot(*(self.pixels - [point.x(), point.y()]).T)
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= self._radius + 3 else None

    def _paint_layer(self, ink: Ink, box: QRectF, ratio: float) -> QImage:
        data, rows = self.data, self.rows
        hollow = np.zeros(len(rows), dtype=bool) if data.held_out is None else data.held_out[rows]
        kinds = np.zeros(len(rows), dtype=np.intp)
        if data.classes is not None:
            kinds = class_looks(data, data.classes[rows])
        elif self._shades is not None:
            kinds = np.rint(np.clip(self._shades, 0, 1) * _SHADES).astype(np.intp)
        keys = list(zip(kinds.tolist(), hollow.tolist(), strict=True))
        images = {key: self._marker(ink, *key) for key in set(keys)}
        layer = QImage((box.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        layer.setDevicePixelRatio(ratio)
        layer.fill(0)
        half = images[keys[0]].deviceIndependentSize().width() / 2
        corners = self.pixels - [box.left() + half, box.top() + half]
        painter = QPainter(layer)
        for (x, y), key in zip(corners.tolist(), keys, strict=True):
            painter.drawImage(QPointF(x, y), images[key])
        painter.end()
        return layer

    def _marker(self, ink: Ink, kind: int, hollow: bool) -> QImage:
        if self.data.classes is not None:
            return marker(ink, kind, self._radius, hollow=hollow)
        return marker(
            ink, None, self._radius, hollow=hollow, shade=None if self._shades is None else kind / _SHADES
        )


def draw_key(ink: Ink, box: QRectF, data: Dataset, shown: int, *, shaded: bool) -> None:
    """Take lines off the bottom of the box for what the markers mean, and to own up to a sample."""
    if shown < len(data):
        ink.note(box, f"Showing {sampled(shown, len(data))}", sampled(shown, len(data)))
    em, names, radius = ink.em, data.class_names or [], 0.36 * ink.em
    entries: list[tuple[QImage | None, str]] = []
    if len(data.test_rows):
        shade = 1.0 if shaded and not names else None
        entries += [] if names else [(marker(ink, None, radius, shade=shade), "training")]
        entries.append((marker(ink, None, radius, hollow=True, shade=shade), "held out"))
    looks = class_looks(data, np.arange(len(names))).tolist()
    classes: list[tuple[QImage | None, str]] = [
        (marker(ink, look, radius), name) for look, name in zip(looks[:24], names, strict=False)
    ]

    def widths(items: list[tuple[QImage | None, str]]) -> list[float]:
        return [ink.width(text) + (1.1 * em if image else 0) for image, text in items]

    def fits(items: list[tuple[QImage | None, str]]) -> bool:
        return sum(widths(items)) + em / 2 * (len(items) - 1) <= box.width()

    if len(classes) < len(names) or not fits(classes):
        classes = [(None, f"{len(names):,} classes, named on hover")]
    for items in [classes + entries] if fits(classes + entries) else [entries, classes]:
        if items:
            line, total = ink.footer(box), sum(widths(items))
            gap = min(1.2 * em, (line.width() - total) / max(len(items) - 1, 1))
            x = line.center().x() - (total + gap * (len(items) - 1)) / 2
            for (image, text), width in zip(items, widths(items), strict=True):
                if image:
                    draw_marker(ink, QPointF(x + 0.45 * em, line.center().y()), image)
                start = 1.1 * em if image else 0
                ink.text(QRectF(x + start, line.top(), width - start, line.height()), text, align=LEFT)
                x += width + gap
