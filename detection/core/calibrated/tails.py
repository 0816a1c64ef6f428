"""How unusual a count is, as a standard normal deviate, and the count at a given deviate."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_NEWTON_STEPS = 3


@dataclass(frozen=True)
class Forecast:
    """A negative binomial whose variance was estimated, with so many degrees of freedom."""

    mean: Array
    variance: Array
    freedom: Array

    def deviate(self, count: Array) -> Array:
        """Return the z whose normal tail is the count's, less part of its own probability.

        It is Barndorff-Nielsen's r* = r + log(u / r) / r, where r is the signed root of the
        deviance, read as Student's t by Wallace's formula. Unlike the exact tail, it is cheap
        and never underflows. It takes no continuity correction: whole counts then pass a limit
        as often as they should, on average over the mean.
        """
        r, _ = self._root(count)
        z: Array = np.sign(r) * np.sqrt((self.freedom - 0.5) * np.log1p(r * r / self.freedom))
        return z

    def count_at(self, z: Array | float) -> Array:
        """Invert `deviate` for z above 0, by Newton's method from a Cornish-Fisher start."""
        target = np.sqrt(self.freedom * np.expm1(np.square(z) / (self.freedom - 0.5)))
        spread = np.sqrt(self.variance)
        skew = 2 * self.variance / self.mean - 1
        count: Array = self.mean + target * spread + target * target * skew / 6
        for _ in range(_NEWTON_STEPS):
            r, slope = self._root(count)
            count = np.maximum(count + (target - r) / slope, (count + 3 * self.mean) / 4)
        return count

    def _root(self, count: Array) -> tuple[Array, Array]:
        """Return r*, or r at and below the mean, and r's slope in the count."""
        # A count steadier than Poisson's is taken for a Poisson count of smaller things.
        unit = np.minimum(self.variance / self.mean, 1)
        mean, count = self.mean / unit, np.maximum(count / unit, 1e-12)
        size = mean / np.maximum(self.variance / self.mean - 1, 1e-6)
        grown = np.log1p(np.maximum((count - mean) / (mean + size), 1e-15 - 1))
        tilt = np.log(count / mean) - grown
        r = np.sqrt(np.maximum(2 * (count * tilt - size * grown), 1e-12))
        u = np.abs(tilt) * np.sqrt(count * (1 + count / size))
        correction = np.log(np.maximum(u / r, 1e-12)) * r / np.maximum(r * r, 1)
        return np.where(count > mean, r + correction, -r), np.maximum(tilt, 1e-9) / (r * unit)
