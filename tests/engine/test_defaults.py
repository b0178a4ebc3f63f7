import numpy as np

from mlpviz.engine.change import Change
from mlpviz.engine.dataset import Dataset
from mlpviz.engine.defaults import default_state
from mlpviz.engine.encoding import Column
from mlpviz.workbench.document import Document
from tests.examples import trained


def test_dozens_of_classes_are_learned():
    rng, classes = np.random.default_rng(0), np.arange(520) % 26
    inputs = 3 * rng.normal(size=(26, 16))[classes] + rng.normal(size=(520, 16))
    target = Column("letter", tuple("abcdefghijklmnopqrstuvwxyz"))
    data = Dataset(inputs, classes[:, None].astype(float), (Column(),) * 16, (target,))
    assert trained(default_state(data.with_scaling()), 200).score.accuracy > 0.99


def test_many_inputs_that_move_together_are_learned():
    rng = np.random.default_rng(0)
    cause = rng.normal(size=(200, 1))
    data = Dataset.typed(cause + 0.2 * rng.normal(size=(200, 200)), 2 * cause + np.sin(cause))
    assert trained(default_state(data.with_scaling()), 500).score.succeeded


def test_the_suggested_rate_suits_a_wide_layer():
    inputs = np.random.default_rng(0).normal(size=(32, 10))
    state = default_state(Dataset.typed(inputs, inputs.sum(axis=1, keepdims=True)).with_scaling())
    assert trained(Document.of(state).changed(Change(hidden=(300,), activation="relu")), 300).score.succeeded
