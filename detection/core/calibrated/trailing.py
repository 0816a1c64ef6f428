"""Sums and means over the latest steps of each series (a row). NaN is a gap."""

import numpy as np

from detection.core.calibrated.tails import Array


def total(values: Array, steps: int) -> Array:
    """Return the sum of so many steps, up to and with each."""
    sums = np.nancumsum(values, axis=1)
    latest: Array = sums - np.nan_to_num(later(sums, steps))
    return latest


def known(values: Array, steps: int) -> Array:
    return total(~np.isnan(values) * 1.0, steps)


def mean(values: Array, steps: int, least: int | None = None) -> Array:
    """Return their mean, or NaN unless so many are known. By default that is over half."""
    number = known(values, steps)
    is_enough = number >= (least or steps // 2 + 1)
    return np.where(is_enough, total(values, steps) / np.maximum(number, 1), np.nan)


def later(values: Array, steps: int = 1) -> Array:
    """Move each value so many steps on, or back."""
    padded = np.pad(values, ((0, 0), (max(steps, 0), max(-steps, 0))), constant_values=np.nan)
    return padded[:, max(-steps, 0) :][:, : values.shape[1]]


def slope(x: Array, y: Array, steps: int, ridge: float) -> Array:
    """sum(x y) / (sum(x²) + ridge) over the steps before each, kept from 0 to 1."""
    ratio = total(x * y, steps) / (total(np.where(np.isnan(y), 0, x * x), steps) + ridge)
    bounded: Array = np.clip(np.nan_to_num(later(ratio)), 0, 1)
    return bounded
