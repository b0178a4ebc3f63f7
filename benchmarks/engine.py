"""The engine against scikit-learn, and many starts against one after another."""

import warnings
from statistics import median

from sklearn.neural_network import MLPRegressor

from benchmarks.cases import CASES, epochs_per_second, timed, xor
from mlpviz.engine.base import finish
from mlpviz.engine.change import Change
from mlpviz.engine.starts import Starts
from mlpviz.engine.trainer import Trainer

_ROUNDS, _RATE = 9, 0.001
_TARGETS = {
    "XOR 2-2-1": 4,
    "4-8-3, 150 rows": 4,
    "2-8-8-1, 250 rows": 4,
    "4-8-3, per pattern": 4,
    "64-32-10, 1,797 rows": 1.5,
}


def _scikit_learn(state, epochs: int) -> float:
    model = MLPRegressor(
        hidden_layer_sizes=state.network.hidden,
        activation={"sigmoid": "logistic", "tanh": "tanh"}[state.network.activations[0]],
        solver="sgd",
        alpha=0,
        batch_size=state.batch_size,
        learning_rate_init=_RATE,
        nesterovs_momentum=False,
        shuffle=state.is_shuffled,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        return epochs / timed(lambda: model.fit(state.data.x.copy(), state.data.d.squeeze()))


def against_scikit_learn():
    for name, target in _TARGETS.items():
        # MLPRegressor has linear outputs and a mean for its gradient, so this is the same network and rule.
        document, rounds = CASES[name](), []
        document = document.changed(
            Change(output_activation="linear", rate=_RATE / document.state.batch_size)
        )
        for _ in range(_ROUNDS):  # in turn, so that both meet the same load
            ours = epochs_per_second(document)
            rounds.append((ours, _scikit_learn(document.state, max(int(ours / 12), 20))))
        ours, theirs = (median(side) for side in zip(*rounds, strict=True))
        figure = f"{ours:,.0f} against {theirs:,.0f} epochs/s: {ours / theirs:.1f}×"
        yield f"{name}, against scikit-learn", figure, f"{target}×", ours / theirs >= target


def many_starts():
    document, epochs = xor(), 1000
    states = [document.changed(Change(seed=seed)).state for seed in range(1, 101)]
    together = median(
        timed(lambda: finish(Starts(states[0], 100, epochs, None).run())) for _ in range(_ROUNDS)
    )
    apart = median(
        timed(lambda: [finish(Trainer().run(state, epochs)) for state in states]) for _ in range(3)
    )
    figure = f"{together:.3f} s against {apart:.2f} s: {apart / together:.1f}×"
    yield "100 XOR starts of 1,000 epochs at once", figure, "15×", apart / together >= 15
