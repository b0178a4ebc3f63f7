"""The Export menu: handouts, pictures, and the network for other programs."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QApplication, QWidget

from mlpviz.draw.graph.look import Look
from mlpviz.draw.theme import LIGHT, Theme
from mlpviz.ui import prompts
from mlpviz.ui.filing import Filing
from mlpviz.ui.session import Session

_PICTURES = {".png": "Picture", ".svg": "Vector picture", ".pdf": "PDF"}


class Exporting:
    """Each exporter is imported when it is first used, to keep the start quick."""

    def __init__(
        self, session: Session, filing: Filing, window: QWidget, look: Callable[[Theme], Look]
    ) -> None:
        self._session, self._filing, self._window, self._look = session, filing, window, look

    def worksheet(self, *, blank: bool) -> None:
        from mlpviz.draw.pages import worksheet_pdf
        from mlpviz.files.worksheet import worksheet_text

        session = self._session

        def content(suffix: str) -> bytes:
            document, row, digits, matrices = (
                session.document,
                session.scene.row,
                session.digits,
                session.preferences.matrices,
            )
            if suffix == ".pdf":
                return worksheet_pdf(document, row=row, blank=blank, digits=digits, matrices=matrices)
            return worksheet_text(
                document, suffix, row=row, blank=blank, digits=digits, matrices=matrices
            ).encode()

        self._export(
            "worksheet" if blank else "answers", {".pdf": "PDF", ".tex": "LaTeX", ".md": "Markdown"}, content
        )

    def graph(self) -> None:
        from mlpviz.draw.pictures import graph_picture

        self._export(
            "graph",
            _PICTURES,
            lambda suffix: graph_picture(self._session.scene, suffix, look=self._on_paper()),
        )

    def copy_graph(self) -> None:
        from mlpviz.draw.pictures import graph_image

        QApplication.clipboard().setImage(graph_image(self._session.scene, self._on_paper()))
        self._session.noticed.emit("The graph is on the clipboard.", False)

    def plot(self, picture: Callable[[str], bytes]) -> None:
        self._export("error", _PICTURES, picture)

    def curve(self) -> None:
        from mlpviz.files.exports import curve_csv

        self._export("error", {".csv": "CSV"}, lambda _: curve_csv(self._session.document))

    def network(self) -> None:
        from mlpviz.files.exports import npz, onnx_model

        kinds = {".onnx": "ONNX model", ".npz": "NumPy arrays"}
        self._export(
            "network", kinds, lambda suffix: (npz if suffix == ".npz" else onnx_model)(self._session.document)
        )

    def _on_paper(self) -> Look:
        return self._look(LIGHT)

    def _export(self, what: str, kinds: Mapping[str, str], content: Callable[[str], bytes]) -> None:
        filing = self._filing
        self._session.pause()
        if path := prompts.file_to_write(self._window, "Export", f"{filing.stem}-{what}", kinds):
            with filing.reported():
                filing.write(path, [content(path.suffix.lower())], [filing.path, filing.source])
