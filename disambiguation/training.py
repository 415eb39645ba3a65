"""Fits a ranker's weights to examples. bench/train.py gathers those."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from shinar.disambiguation.features import BIAS, ENCODED, FEATURES, GRAPH, VECTORS, WIDTH
from shinar.disambiguation.ranker import WEIGHTS, Weights
from shinar.release.arrays import Array

# A linear ranker must keep its sense on knowledge bases that are unlike those it was fitted on.
_NEVER_AGAINST = {"prior", "fame", "anchored", "recalled", "titled", "beside", *GRAPH, *VECTORS, *ENCODED}
_NEVER_FOR = {"miscased", "partial", "alias", "unechoed"}


class Examples(NamedTuple):
    """Each candidate's row and whether it is right, and each mention's number of candidates and weight."""

    rows: Array
    right: Array
    sizes: Array
    weights: Array

    @property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.sizes) - self.sizes
        return starts

    def where(self, kept: Array) -> "Examples":
        rows = np.repeat(kept, self.sizes)
        return Examples(self.rows[rows], self.right[rows], self.sizes[kept], self.weights[kept])


def examples_of(mentions: Sequence[tuple[Array, Sequence[bool]]]) -> Examples:
    rows, right = zip(*mentions, strict=True)
    return Examples(np.concatenate(rows), np.concatenate(right), np.array([*map(len, right)]), np.ones(len(right)))


def mixed(parts: Iterable[tuple[Examples, float]]) -> Examples:
    """Each part has its share of the weight, however many examples it has."""
    scaled = [part._replace(weights=share * part.weights / part.weights.sum()) for part, share in parts]
    return Examples(*map(np.concatenate, zip(*scaled, strict=True)))


def logits_of(weights: Weights, rows: Array) -> Array:
    hidden = np.tanh(rows @ weights.hidden[:, :-1].T + weights.hidden[:, -1])
    logits: Array = rows[:, BIAS] + rows @ weights.linear + hidden @ weights.output
    return logits


def softmax_loss(logits: Array, examples: Examples) -> tuple[float, Array]:
    """The mean negative log probability of the right candidates, and its gradient at the logits."""
    _, right, sizes, weights = examples
    starts, weights = examples.starts, weights / weights.sum()
    odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes), dtype=np.float64) + 1e-300
    of_all, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
    errors = odds * (np.repeat(weights / of_all, sizes) - right * np.repeat(weights / of_right, sizes))
    return float(weights @ np.log(of_all / of_right)), errors


def _bounds(used: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Of each weight, and of the constant."""
    return [(0 if name in _NEVER_AGAINST else None, 0 if name in _NEVER_FOR else None) for name in (*used, "")]


def fit(
    examples: Examples, used: Sequence[str], units: int = 0, ridge: float = 1e-3, fixed: Sequence[str] = ()
) -> Weights:
    """L-BFGS over the columns in `used`, with `units` hidden units. Those in `fixed` get a weight of 1."""
    hits = np.add.reduceat(examples.right, examples.starts)
    examples = examples.where((hits > 0) & (hits < examples.sizes))
    columns, ones = ([FEATURES.index(name) for name in names] for names in (used, fixed))
    mean, spread = examples.rows[:, columns].mean(0), np.maximum(examples.rows[:, columns].std(0), 0.25)
    inputs = np.column_stack([(examples.rows[:, columns] - mean) / spread, np.ones(len(examples.rows), np.float32)])
    offsets = examples.rows[:, [BIAS, *ones]].sum(1)

    def unpacked(flat: Array) -> tuple[Array, Array]:
        """The first column of the matrix is the linear part."""
        return flat[units:].reshape(-1, 1 + units).astype(np.float32), flat[:units].astype(np.float32)

    def loss(flat: Array) -> tuple[float, Array]:
        matrix, output = unpacked(flat)
        sums = inputs @ matrix
        hidden = np.tanh(sums[:, 1:])
        value, errors = softmax_loss(offsets + sums[:, 0] + hidden @ output, examples)
        errors = errors.astype(np.float32)
        back = np.column_stack([errors, errors[:, None] * output * (1 - hidden**2)])
        return float(value + ridge * flat @ flat), np.concatenate(
            [errors @ hidden, (inputs.T @ back).ravel()]
        ) + 2 * ridge * flat

    start = np.random.default_rng(0).normal(0, 0.1, units + inputs.shape[1] * (1 + units))
    bounds = None if units else _bounds(used)
    found = minimize(loss, start, method="L-BFGS-B", jac=True, bounds=bounds, options={"maxiter": 150})
    matrix, output = unpacked(found.x)
    whole = np.zeros((WIDTH + 1, 1 + units), np.float32)
    whole[columns], whole[ones, 0] = matrix[:-1] / spread[:, None], 1
    whole[-1] = matrix[-1] - mean @ whole[columns]
    return Weights(whole[:-1, 0].copy(), whole[:, 1:].T.copy(), output, np.zeros(WIDTH + 1, np.float32))


def with_presence(weights: Weights, examples: Examples, used: Sequence[str], ridge: float = 1e-4) -> Weights:
    """Fits the logistic model of whether any candidate is right, on the rows that the weights rank first."""
    mention = np.repeat(np.arange(len(examples.sizes)), examples.sizes)
    best = np.lexsort((-logits_of(weights, examples.rows), mention))[examples.starts]
    columns = [FEATURES.index(name) for name in used]
    inputs = np.column_stack([examples.rows[best][:, columns], np.ones(len(best))])
    present, shares = np.add.reduceat(examples.right, examples.starts) > 0, examples.weights / examples.weights.sum()

    def loss(flat: Array) -> tuple[float, Array]:
        logits = inputs @ flat
        value = shares @ (np.logaddexp(0, logits) - present * logits)
        return float(value + ridge * flat @ flat), shares * (expit(logits) - present) @ inputs + 2 * ridge * flat

    whole = np.zeros(WIDTH + 1, np.float32)
    whole[[*columns, -1]] = minimize(
        loss, np.zeros(inputs.shape[1]), method="L-BFGS-B", jac=True, bounds=_bounds(used)
    ).x
    return weights._replace(present=whole)


def save_weights(fitted: dict[tuple[str, str], Weights]) -> None:
    """By level and kind. A feature's line has its linear weight, that in `present`, and those of the hidden units."""
    blocks = []
    for (level, kind), weights in fitted.items():
        table = np.column_stack([np.append(weights.linear, 0), weights.present, weights.hidden.T])
        rows = [(name, row) for name, row in zip(FEATURES, table, strict=False) if row.any()]
        rows += [("constant", table[-1]), ("output", weights.output)]
        lines = ",\n".join(f'    "{name}": {json.dumps(row.astype(float).round(3).tolist())}' for name, row in rows)
        blocks.append(f'  "{level} {kind}": {{\n{lines}\n  }}')
    WEIGHTS.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")
