"""What a diagnosis is made from: measures of the data, the curve and the network, each cheap at any size."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mlpviz.engine.base import Array, Mask
from mlpviz.engine.curve import HIGH, SAMPLE, Curve
from mlpviz.engine.dataset import Dataset
from mlpviz.engine.descent import ERROR, TEST_ERROR
from mlpviz.engine.passes import LayerPasses, passes
from mlpviz.engine.score import Score
from mlpviz.engine.state import State

_SAMPLE_ROWS = 256
_RECENT_BUCKETS = 300
_SPELL = 30


class Facts(NamedTuple):
    """About the training rows. `x` and `d` are a sample, or all of them if they are few."""

    x: Array
    d: Array
    baseline: float  # E of always answering the mean target
    lowest: float  # of all targets
    highest: float
    largest_input: float
    is_consistent: bool  # no input is repeated, so some network fits every pattern


_known: WeakKeyDictionary[Dataset, Facts] = WeakKeyDictionary()


def facts_of(data: Dataset) -> Facts:
    if data not in _known:
        rows = data.train_rows
        d = data.d if len(rows) == len(data) else data.d[rows]
        baseline = 0.5 * len(rows) * float(d.var(axis=0).sum())
        is_whole = len(rows) <= _SAMPLE_ROWS
        sample = rows if is_whole else np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False)
        x = data.x[sample]
        is_consistent = is_whole and len({row.tobytes() for row in x}) == len(x)
        extremes = float(d.min()), float(d.max()), float(np.abs(x).max())
        _known[data] = Facts(x, data.d[sample], baseline, *extremes, is_consistent)
    return _known[data]


def _running_mean(values: Array | Mask) -> Array:
    return np.asarray(np.convolve(values, np.ones(_SPELL) / _SPELL, "valid"), dtype=float)


@dataclass(frozen=True)
class Symptoms:
    state: State
    curve: Curve  # up to the state's epoch
    score: Score

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.state.data)

    @cached_property
    def error(self) -> float:
        return self.score.error

    @cached_property
    def is_solved(self) -> bool:
        """Accuracy alone will not do: on a plateau, outputs of 0.49 and 0.51 can all be right by chance."""
        baseline = self.facts.baseline
        if self.error <= max(0.05 * baseline, 1e-3):
            return True
        return self.error <= 0.3 * baseline and (self.score.accuracy or 0) >= 0.95

    @property
    def knows_nothing(self) -> bool:
        """Hardly better than always giving the same answer."""
        return self.error >= 0.95 * self.facts.baseline

    @cached_property
    def should_fit(self) -> bool:
        """A truth table or a few typed patterns. In other data, what is left of E may be only noise."""
        facts, state = self.facts, self.state
        is_small = state.count <= min(16, len(state.change)) or np.isin(facts.x, (-1, 0, 1)).all()
        return bool(facts.is_consistent and is_small and not state.data.scaling)

    # The curve. Every test looks at a long stretch of it, so that a diagnosis does not flicker.

    def is_flat(self, epochs: int, within: float = 0.02) -> bool:
        """Whether this many epochs have passed, and E has kept within a share in the run's later half."""
        if self.curve.count <= epochs:
            return False
        errors = self.curve.series(ERROR)
        later = errors[len(errors) // 2 :]
        return bool(np.ptp(later) <= within * later.max())

    @property
    def progress(self) -> float:
        """How far steps have reached so far: epochs, times the rate as it acts on the mean gradient."""
        return self.curve.count * self.pace

    @property
    def pace(self) -> float:
        settings = self.state.settings
        return settings.rate * self.state.count / max(1 - settings.momentum, 0.01)

    def bounces(self, size: float) -> bool:
        """Whether E lately had a spell of rising often, by this share, and has not since fallen to half."""
        errors, highs = (self.curve.series(ERROR, part)[-_RECENT_BUCKETS:] for part in (SAMPLE, HIGH))
        if len(errors) <= 2 * _SPELL:
            return False
        rises = np.maximum(highs[:-1], errors[1:]) > (1 + size) * errors[:-1]
        # A geometric mean, so that one spike does not set the level.
        often, level = _running_mean(rises), np.exp(_running_mean(np.log(errors[1:])))
        spells = (often[_SPELL:] >= 0.2) & (level[_SPELL:] >= 0.8 * level[:-_SPELL])
        return bool((spells & (level[-1] >= 0.5 * level[_SPELL:])).any())

    @property
    def is_in_dip(self) -> bool:
        """Whether E was much higher a moment ago."""
        lately = self.curve.series(ERROR, HIGH)[-_SPELL:].max(initial=0)
        return bool(lately > max(2 * self.error, 0.1 * self.facts.baseline))

    @property
    def has_grown(self) -> bool:
        """Whether E is still growing, and is far above where it began."""
        errors = self.curve.series(ERROR)
        if len(errors) < 4:
            return False
        return bool(
            errors[-1] > errors[-3] and errors[-2:].min() > 1000 * max(errors[0], self.facts.baseline)
        )

    @cached_property
    def overfits_since(self) -> int | None:
        """The bucket with the least held-out error, if that error has since stayed well above it."""
        held_out, errors = self.curve.series(TEST_ERROR), self.curve.series(ERROR)
        share = len(self.state.data.test_rows) / self.state.count
        if not share or len(errors) < 40:
            return None
        best, later = int(held_out.argmin()), 3 * len(errors) // 4
        margin = max(0.25 * held_out[best], 0.05 * share * self.facts.baseline)
        has_parted = held_out[later:].min() > held_out[best] + margin and errors[-1] < 0.8 * errors[best]
        return best if has_parted else None

    # The network, on the sampled rows.

    @cached_property
    def layers(self) -> list[LayerPasses]:
        network = self.state.network
        rows = max(4, network.rows_per_slice // 4)
        return passes(network, self.facts.x[:rows], self.facts.d[:rows], self.state.settings.loss)

    @property
    def has_identical_nodes(self) -> bool:
        """Whether all nodes of a hidden layer have the same weights in, and the same weights out."""
        matrices = self.state.network.matrices
        return any(
            len(out) > 2 and np.ptp(out[1:], axis=0).max() < 1e-9 and np.ptp(into, axis=1).max() < 1e-9
            for into, out in pairwise(matrices)
        )

    def dead_share(self, layer: int) -> float:
        """The share of a layer's nodes that are ReLUs and are off for every pattern."""
        if self.state.network.activations[layer] != "relu":
            return 0.0
        return float((~self.layers[layer].slope.any(axis=1)).mean())

    @property
    def is_saturated(self) -> bool:
        """Whether the error is mostly at outputs with no slope, or a hidden layer has next to none."""
        *hidden, last = self.layers
        misses = np.square(last.out - self.facts.d[: last.out.shape[1]].T)
        shares = [misses[last.slope < 0.02].sum() / misses.sum()]
        shares += [(layer.slope < 0.002).mean() for layer in hidden]
        functions = self.state.network.activations
        pairs = zip(shares, (functions[-1], *functions[:-1]), strict=True)
        return any(share > 0.75 and function != "relu" for share, function in pairs)

    @property
    def fading(self) -> float:
        """The size of ∂E/∂net in the first layer, as a share of that in the last."""
        return float(np.abs(self.layers[0].dE_dnet).mean() / np.abs(self.layers[-1].dE_dnet).mean())

    @property
    def zigzags(self) -> bool:
        """Whether the next step would undo most of the last one. If more than all, it is no ravine."""
        state, layers = self.state, self.layers
        if not state.is_whole_set or layers[0].out.shape[1] < state.count:
            return False
        gradient = np.empty_like(state.change)
        for matrix, layer in zip(state.network.split(gradient), layers, strict=True):
            matrix[0], matrix[1:] = layer.dE_dnet.sum(axis=1), layer.below @ layer.dE_dnet.T
        gradient *= state.network.learned(state.settings.learn_biases)
        return bool(0.5 < state.settings.rate * (gradient @ state.change) / (state.change @ state.change) < 1)
