"""The largest card: the diagram, under the pattern's number, the four phases and the accuracy."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from mlpviz.explain.numbers import percent
from mlpviz.explain.steps import Phase
from mlpviz.ui.graph_view import GraphView
from mlpviz.ui.session import Session
from mlpviz.ui.widgets import Card, OneLine, Tabs


class GraphPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view = GraphView(session)
        self.pattern, self.accuracy = OneLine(), OneLine()
        self.accuracy.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.phases = Tabs({phase.value: phase.value for phase in Phase}, "pill")
        self.phases.chosen.connect(lambda key: session.go_to_phase(Phase(key)))

        top = QHBoxLayout()
        top.addWidget(self.pattern, 1)
        top.addWidget(self.phases)
        top.addWidget(self.accuracy, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 8, 12, 4)
        layout.setSpacing(4)
        layout.addLayout(top)
        layout.addWidget(self.view, 1)
        session.changed.connect(self._show_step)
        session.scored.connect(self._show_accuracy)

    def _show_step(self) -> None:
        scene = self._session.scene
        self.phases.show_choice(scene.step.phase if self._session.selection is None else None)
        count = len(scene.state.data)
        self.pattern.show_text(
            "Your own input" if scene.row is None else f"Pattern {scene.row + 1:,} of {count:,}"
        )

    def _show_accuracy(self) -> None:
        score, text = self._session.score, ""
        if self._session.preferences.ask:
            text = "Ask mode"
        elif score and score.accuracy is not None and len(score.data) > 1:
            text = f"{percent(score.accuracy)} right"
            if score.test_accuracy is not None:
                text = f"{percent(score.test_accuracy)} right, held out"
        self.accuracy.show_text(text)
