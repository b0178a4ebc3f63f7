"""Where the nodes go. With less room a circle becomes a capsule, then a dot, and then the layer is cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QPointF, QRectF

from mlpviz.engine.network import INPUT, Node

VALUE_TEXT = 15  # pixels, at scale 1
_DOT_PITCH, _LABEL_PITCH = 13, 25


class Shape(Enum):
    INPUT = auto()
    CIRCLE = auto()  # the name above the value
    CAPSULE = auto()  # the name beside the value
    DOT = auto()  # whatever fits


@dataclass(frozen=True)
class Column:
    layer: int
    count: int  # the layer's nodes, shown or not
    x: float
    ys: dict[int, float]  # for each unit that is shown
    gaps: list[float]  # where an ellipsis stands for those that are not
    pitch: float
    shape: Shape
    half_width: float
    radius: float

    @property
    def is_cut(self) -> bool:
        return len(self.ys) < self.count

    def has_room_between(self, height: float) -> bool:
        return self.pitch - 2 * self.radius >= height or len(self.ys) == 1

    def rect(self, unit: int) -> QRectF:
        return QRectF(
            self.x - self.half_width, self.ys[unit] - self.radius, 2 * self.half_width, 2 * self.radius
        )

    def port(self, unit: int, side: int) -> QPointF:
        """Where edges meet a node: on its left (−1) or its right (+1)."""
        return QPointF(self.x + side * (self.half_width - self.radius), self.ys[unit])

    def bias_rect(self, unit: int, scale: float) -> QRectF:
        side = min(15 * scale, max(self.radius * (1.1 if self.shape is Shape.CAPSULE else 0.75), 6))
        if self.shape is Shape.CAPSULE:
            centre = self.port(unit, -1) + QPointF(1, 0)
        elif self.radius < 21 * scale:
            centre = QPointF(self.x - self.radius - side * 0.3, self.ys[unit])
        else:
            centre = QPointF(self.x - self.radius * 0.74, self.ys[unit] - self.radius * 0.8)
        return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def columns(
    sizes: Sequence[int], area: QRectF, scale: float, value_width: float, wanted: Sequence[Node]
) -> list[Column]:
    """`area` is for nodes and edges alone. `value_width` is that of a node's value, in pixels."""
    gap = area.width() / (len(sizes) - 0.6)
    shapes = []
    for layer, count in enumerate(sizes, start=INPUT):
        has_label = layer in (INPUT, len(sizes) - 2)
        fits = count * (_LABEL_PITCH if has_label else _DOT_PITCH) * min(scale, 1.25) <= area.height()
        slots = count if fits else min(count, max(int(area.height() / (1.2 * _LABEL_PITCH * scale)), 3))
        pitch = min(area.height() / slots, 190 * scale)
        slotted = _slots(count, slots, [node.unit for node in wanted if node.layer == layer])
        shapes.append((layer, count, slotted, pitch, *_shape(layer, pitch, gap, scale, value_width)))

    left, right = area.left() + shapes[0][-2], area.right() - shapes[-1][-2]
    result = []
    for index, (layer, count, slotted, pitch, shape, half_width, radius) in enumerate(shapes):
        # Badges hang below their nodes, so roomy columns stand a little higher.
        lift = min(max(pitch / 2 - radius - 4 * scale, 0), 12 * scale) if shape is not Shape.CAPSULE else 0
        top = area.center().y() - pitch * (len(slotted) - 1) / 2 - (lift if pitch > 80 * scale else 0)
        ys = {unit: top + slot * pitch for slot, unit in enumerate(slotted) if unit is not None}
        gaps = [top + slot * pitch for slot, unit in enumerate(slotted) if unit is None]
        x = left + (right - left) * index / (len(sizes) - 1)
        result.append(Column(layer, count, x, ys, gaps, pitch, shape, half_width, radius))
    return result


def _shape(
    layer: int, pitch: float, gap: float, scale: float, value_width: float
) -> tuple[Shape, float, float]:
    if layer == INPUT:
        radius = min(9 * scale, pitch * 0.26)
        return Shape.INPUT, radius, radius
    most, needed = min(pitch / 2 - 2, gap * 0.3), max(value_width / 2 + 5 * scale, 28 * scale)
    if needed <= most:
        radius = max(needed, min((pitch - 34 * scale) / 2, 42 * scale, gap * 0.17))
        return Shape.CIRCLE, radius, radius
    half_width = value_width / 2 + 33 * scale
    if pitch >= 20 * min(scale, 1.25) and half_width <= gap * 0.4:
        return Shape.CAPSULE, half_width, min(pitch / 2 - 1.5, 16 * scale)
    radius = max(min(pitch / 2 - 1, gap * 0.25, 30 * scale), 2)
    return Shape.DOT, radius, radius


def _slots(count: int, slots: int, wanted: Sequence[int]) -> list[int | None]:
    """The units to show in order, with None for each run that is left out."""
    if count <= slots:
        return list(range(count))

    def laid_out(units: set[int]) -> list[int | None]:
        laid: list[int | None] = []
        previous = -1
        for unit in sorted(units):
            laid += [unit] if unit == previous + 1 else [None, unit]
            previous = unit
        return laid if previous == count - 1 else [*laid, None]

    chosen: set[int] = set()
    for unit in (*(unit for unit in wanted if unit >= 0), 0, count - 1, *range(1, slots)):
        if len(laid_out(chosen | {unit})) <= slots:
            chosen.add(unit)
    return laid_out(chosen)
