"""How well a network does on its data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlpviz.engine.base import Array, Indices, Job, Mask
from mlpviz.engine.dataset import Dataset
from mlpviz.engine.encoding import gather
from mlpviz.engine.losses import squared_error
from mlpviz.engine.network import Network


@dataclass(frozen=True, eq=False)
class Score:
    network: Network
    data: Dataset
    outputs: Array  # y for every row, held-out ones included

    @cached_property
    def errors(self) -> Array:
        """E_l for every row."""
        with np.errstate(all="ignore"):
            return squared_error(self.outputs.T, self.data.d.T)

    @property
    def error(self) -> float:
        """Total squared error: a sum over the training rows."""
        return float(self.errors[self.data.train_rows].sum())

    @property
    def test_error(self) -> float | None:
        return float(self.errors[self.data.test_rows].sum()) if len(self.data.test_rows) else None

    @cached_property
    def right(self) -> Mask | None:
        """For every row, whether the answer is the right one. None if the targets are quantities."""
        data, y = self.data, self.outputs
        if data.threshold is None:
            return None
        if data.classes is not None:
            agree = (data.classify(y) == data.classes)[:, None]
        elif any(column.categories for column in data.target_columns):
            answers = gather(y, data.target_columns)
            is_number = [column.categories is None for column in data.target_columns]
            same_side = (answers > data.threshold) == (data.targets > data.threshold)
            agree = np.where(is_number, same_side, answers == data.targets)
        else:
            agree = (y > data.threshold) == (data.d > data.threshold)
        return np.asarray(agree.all(axis=1))

    @property
    def accuracy(self) -> float | None:
        return self._share_right(self.data.train_rows)

    @property
    def test_accuracy(self) -> float | None:
        return self._share_right(self.data.test_rows)

    @property
    def succeeded(self) -> bool:
        """At least 95% of the training patterns right or, for quantities, of their variance explained."""
        if self.accuracy is not None:
            return self.accuracy >= 0.95
        d = self.data.d[self.data.train_rows]
        return bool(self.error <= max(0.05 * 0.5 * np.square(d - d.mean(axis=0)).sum(), 1e-3))

    def majority_share(self, rows: Indices) -> float | None:
        """The accuracy of always giving the commonest class."""
        if self.data.classes is None or not len(rows):
            return None
        return float(np.bincount(self.data.classes[rows]).max() / len(rows))

    def confusion(self, rows: Indices) -> Indices | None:
        """Counts, with a row for each true class and a column for each answer."""
        names, classes = self.data.class_names, self.data.classes
        if names is None or classes is None:
            return None
        cells = classes[rows] * len(names) + self.data.classify(self.outputs[rows])
        return np.bincount(cells, minlength=len(names) ** 2).reshape(len(names), -1)

    def _share_right(self, rows: Indices) -> float | None:
        return None if self.right is None or not len(rows) else float(self.right[rows].mean())


def score(network: Network, data: Dataset) -> Job[Score]:
    outputs, size = np.empty_like(data.d), network.rows_per_slice
    for row in range(0, len(data), size):
        if row:
            yield
        outputs[row : row + size] = network.outputs(data.x[row : row + size])
    return Score(network, data, outputs)
