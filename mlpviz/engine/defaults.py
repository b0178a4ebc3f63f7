"""A network and settings that learn any ordinary table."""

from dataclasses import replace

from mlpviz.engine.dataset import Dataset
from mlpviz.engine.losses import CROSS_ENTROPY
from mlpviz.engine.network import Network
from mlpviz.engine.settings import Settings
from mlpviz.engine.state import State

HIDDEN_NODES = 8
_FEW_CLASSES, _MOST_HIDDEN_NODES = 10, 64
_HARMLESS_CROWD = 32


def suggested_rate(state: State) -> float:
    """The gradient is a sum, so the rate must shrink as the batch grows. Unbounded outputs need a tenth."""
    rate = 1 / state.count if state.is_whole_set else min(0.01, 1 / state.batch_size)
    if state.network.activations[-1] in ("linear", "relu"):
        rate /= 10
    # Many inputs that say the same thing, or many hidden nodes, all push an output the same way at once.
    crowd = max(1, state.data.redundancy if state.data.scaling else 1, *state.network.hidden)
    rate *= min(1, _HARMLESS_CROWD / crowd)
    # Short enough to copy by hand from the rate box into a calculation.
    return float(f"{rate:.2g}")


def with_suggested_rate(state: State) -> State:
    """A rate that the user chose is left alone."""
    if not state.settings.auto_rate:
        return state
    return replace(state, settings=replace(state.settings, rate=suggested_rate(state)))


def default_state(data: Dataset) -> State:
    """`data` should be scaled already."""
    output = "linear" if data.threshold is None else "sigmoid" if data.d.min() >= 0 else "tanh"
    # Hundreds of inputs would saturate every hidden node from the start, unless their weights are smaller.
    init = min(0.5, round(4 / data.input_count**0.5, 2))
    settings = Settings(auto_rate=True, init=init, momentum=0.9, shuffle=True)
    hidden = HIDDEN_NODES
    if len(data.class_names or ()) > _FEW_CLASSES:
        hidden = min(data.output_count, _MOST_HIDDEN_NODES)
        if data.d.min() == 0:
            # Nearly all targets are 0, so squared error drives sigmoid outputs to where they have no slope.
            output, settings = "softmax", replace(settings, loss=CROSS_ENTROPY)
    sizes = (data.input_count, hidden, data.output_count)
    network = Network.random(sizes, ("tanh", output), (True, True), settings.seed, settings.init)
    return with_suggested_rate(State.fresh(network, data, settings))
