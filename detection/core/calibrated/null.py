"""The scale of ordinary days' deviates, as measured rather than as assumed (Efron 2004)."""

import numpy as np

from detection.core.calibrated.tails import Array

_KEEP = 0.5 ** (1 / 120)
_PRIOR_SCALE, _PRIOR_DAYS = 1.02, 2000
# Trimming takes the scale of simulated noise this far: for sparse series, and for busy ones such
# as `Everywhere`. Any more in the shoulder is real events, which must not dull the detector.
_MOST_WITH_PEERS, _MOST_ALONE = 1.18, 1.06


def _shoulder(z: Array) -> Array:
    """Weigh deviates from 2.5 to 4.5: far enough out to show the tail, yet mostly not events."""
    weight: Array = np.maximum(1 - abs(z - 3.5), 0)
    return weight


_SCALES = np.linspace(0.97, _MOST_WITH_PEERS, 22)
_Z = np.linspace(2.5, 4.5, 201)
_DENSITIES = np.exp(-((_Z / _SCALES[:, None]) ** 2) / 2) / (_SCALES[:, None] * np.sqrt(2 * np.pi))
_SHARES = np.trapezoid(_DENSITIES * _shoulder(_Z), _Z)


class Null:
    """One scale for all series. It makes up for what trimming takes from their dispersions."""

    def __init__(self, *, has_peers: bool) -> None:
        self.most = _MOST_WITH_PEERS if has_peers else _MOST_ALONE
        self.sums = np.zeros(2)  # Of days in the shoulder, and of all days.

    @property
    def scale(self) -> float:
        """The s for which N(0, s²) has the shoulder's share seen, after 2,000 days at 1.02."""
        prior = np.interp(_PRIOR_SCALE, _SCALES, _SHARES) * _PRIOR_DAYS
        share = (self.sums[0] + prior) / (self.sums[1] + _PRIOR_DAYS)
        return float(min(np.interp(share, _SHARES, _SCALES), self.most))

    def learn(self, z: Array, expected: Array, learns: Array) -> None:
        """A nearly empty series has less chance to reach the shoulder, so its days count less."""
        days = np.minimum(expected[learns] * 10, 1).sum()
        self.sums = _KEEP * self.sums + [_shoulder(z[learns]).sum(), days]
