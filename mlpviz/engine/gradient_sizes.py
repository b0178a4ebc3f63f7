"""How large the gradient is in each layer."""

import numpy as np

from mlpviz.engine.base import Array
from mlpviz.engine.batch import BatchPass
from mlpviz.engine.slices import sample
from mlpviz.engine.state import State


@np.errstate(all="ignore")
def gradient_sizes(state: State) -> tuple[Array, int]:
    """Each layer's root mean square of ∂E/∂w and ∂E/∂b, and the number of patterns that E is summed over.

    That is the training set or, if it would take more than a few milliseconds, a sample of it.
    """
    network, data = state.network, state.data
    rows = data.train_rows[sample(state.count, network.rows_per_slice)]
    gradient, one_and_x = np.zeros_like(network.parameters), data.one_and_x[rows].T
    batch = BatchPass(network, state.settings.loss, network.parameters, gradient, len(rows))
    batch.forward(one_and_x, data.d[rows].T)
    batch.backward(one_and_x)
    layers = zip(network.split(gradient), network.has_bias, strict=True)
    return np.array([_root_mean_square(part if has_bias else part[1:]) for part, has_bias in layers]), len(
        rows
    )


def _root_mean_square(values: Array) -> float:
    """Scaled first, because the squares of vanishing or exploding values leave the range of a float."""
    largest = float(np.abs(values).max())
    if largest == 0 or not np.isfinite(largest):
        return 0.0 if largest == 0 else np.inf
    return largest * float(np.sqrt(np.square(values / largest).mean()))
