"""Typeset equations as a widget. Pointing at a term lights up its edge or node, and the other way round."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from mlpviz.draw.graph.look import Colouring, Look
from mlpviz.draw.lettering import Inks, Placed, fit
from mlpviz.engine.network import Node, Weight
from mlpviz.explain.formula import Explanation
from mlpviz.ui.session import Session

_LEAST, _MOST = 17, 27  # pixels, at scale 1
_PAD = 3


class FormulaView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._write: Callable[[int], Explanation] = lambda _: Explanation("")
        self._placed: Placed | None = None
        self.setMouseTracking(True)
        self.setMinimumHeight(50)
        session.pointed.connect(self.update)

    def show_explanation(self, write: Callable[[int], Explanation]) -> None:
        """`write` is given the number of terms that there is room for."""
        self._write, self._placed = write, None
        self.update()

    @property
    def placed(self) -> Placed:
        if self._placed is None:
            scale, room = self._session.text_scale, QSizeF(self.width() - 2 * _PAD, self.height() - 2 * _PAD)
            _, box, size = fit(self._write, room, _LEAST * scale, _MOST * scale)
            self._placed = Placed(box, size, QPointF(_PAD, _PAD + (room.height() - box.height * size) * 0.4))
        return self._placed

    def part_at(self, point: QPointF) -> Node | Weight | None:
        return next((part for rect, part in self.placed.regions() if rect.contains(point)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._session
        if not self.placed.box.glyphs:
            return
        colouring = Colouring(session.scene, Look(session.theme, colouring=session.preferences.colouring))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(session.theme.glow))
            for rect, part in self.placed.regions():
                if part == session.pointed_at:
                    painter.drawRoundedRect(rect.adjusted(-2, -2, 2, 2), 4, 4)
            self.placed.paint(painter, Inks(session.theme, colouring.colour))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._placed = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        part = self.part_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if part is None else Qt.CursorShape.PointingHandCursor)
        self._session.point_at(part)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (part := self.part_at(event.position())):
            self._session.select(part)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.point_at(None)
