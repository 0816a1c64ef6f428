"""Series whose errors go together, such as two towns that share their weather."""

import math

import numpy as np

from detection.core.calibrated.tails import Array

_KEEP = 0.5 ** (1 / 365)
_CLIP = 2.0  # In deviations, so that a companion's outbreak excuses little.
# Longer rows are cut into blocks, which keeps the cost linear.
_BLOCK = 48


class Companions:
    """Each series' error, regressed on the same day's errors of the others in its row.

    Correlations are shrunk towards 0 by the share of them that chance explains (Ledoit and Wolf
    2004), so independent series are left alone.
    """

    def __init__(self, shape: tuple[int, int]) -> None:
        self.shape = shape
        blocks = math.ceil(shape[1] / _BLOCK)
        size = math.ceil(shape[1] / blocks)
        self.products = np.zeros((shape[0] * blocks, size, size))
        self.slopes = np.zeros(self.products.shape)
        self.unexplained = np.ones(self.products.shape[:2])
        self.days = np.zeros(2)  # The sum of the days' weights, and of their squares.

    def predict(self, errors: Array) -> tuple[Array, Array]:
        """Return each error as the others foretell it, and the share of its variance left."""
        foretold = self.slopes @ self._blocks(errors)[..., None]
        return self._rows(foretold), self._rows(self.unexplained)

    def learn(self, day: int, errors: Array) -> None:
        blocks = self._blocks(errors)
        if blocks.any():
            self.products *= _KEEP
            self.products += blocks[:, :, None] * blocks[:, None, :]
            self.days = self.days * [_KEEP, _KEEP**2] + 1
        if day % 7 == 0 and self.days[0]:
            self._fit()

    def _fit(self) -> None:
        """With P = inverse(I + trust * correlations): slope[i, j] = -P[i, j] / P[i, i].

        1 / P[i, i] is left unexplained. trust = 1 - chance / sum(correlation²), from 0 to 0.9.
        """
        one = np.eye(self.products.shape[1])
        squares = np.diagonal(self.products, axis1=1, axis2=2)
        scale = np.sqrt(squares + 1)
        correlation = self.products / (scale[:, :, None] * scale[:, None, :]) * (1 - one)
        active = (squares > 1).sum(axis=1)
        # Two more pairs' worth of chance keeps a small family from trusting a fluke.
        chance = (active * (active - 1) + 4) * self.days[1] / self.days[0] ** 2
        trust = np.maximum(1 - chance / ((correlation**2).sum(axis=(1, 2)) + 1e-12), 0)
        precision = np.linalg.inv(one + np.minimum(trust, 0.9)[:, None, None] * correlation)
        self.unexplained = 1 / np.diagonal(precision, axis1=1, axis2=2)
        self.slopes = one - precision * self.unexplained[:, :, None]

    def _blocks(self, errors: Array) -> Array:
        padded = np.zeros(self.unexplained.shape)
        padded.reshape(self.shape[0], -1)[:, : self.shape[1]] = np.clip(errors, -_CLIP, _CLIP)
        return padded

    def _rows(self, blocks: Array) -> Array:
        return blocks.reshape(self.shape[0], -1)[:, : self.shape[1]]
