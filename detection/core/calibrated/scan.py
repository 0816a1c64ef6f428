"""A rise spread thinly over neighbouring areas: the space-time scan (Kulldorff 2001).

We depart from it in scoring a zone's summed posts against its summed forecasts, as sqrt(z² - log
days), in place of a likelihood ratio tested by simulation.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from detection.core.calibrated.tails import Array, Forecast
from detection.core.calibrated.tracker import Verdict

_ZONE_SIZES = (2, 3, 5, 8)
_MAX_GAP_KM = 100
_REST_RISEN = 2.0  # Deviations, without the area that rose most: or the rise is that area's own.
_REST_SHARE = 0.2  # Or a large rise would take in any neighbour with a post or two to spare.
_WINDOWS = slice(3)  # Up to four days.


@dataclass(frozen=True)
class RisenZone:
    group: int
    areas: tuple[int, ...]  # The one with the most excess first.
    window: int
    posts: float
    forecast: Forecast
    score: float


def zones_of(centres_km: Array, radii_km: Array) -> csr_array:
    """Return which areas (columns) each zone holds: an area and its nearest neighbours.

    Centres are points in space. No zone holds over half the areas, which would be "everywhere".
    """
    zones = set()
    if sizes := [size for size in _ZONE_SIZES if size <= len(centres_km) / 2]:
        distance, nearest = KDTree(centres_km).query(centres_km, k=max(sizes))
        is_near = distance - radii_km[nearest] - radii_km[:, None] <= _MAX_GAP_KM
        near = [areas[chosen] for areas, chosen in zip(np.asarray(nearest), is_near, strict=True)]
        zones = {tuple(sorted(each[:size])) for each in near for size in sizes if len(each) > 1}
    members = sorted(zones)
    areas = np.array([area for zone in members for area in zone], int)
    starts = np.cumsum([0, *map(len, members)])
    return csr_array((np.ones(len(areas)), areas, starts), shape=(len(members), len(centres_km)))


def zone_sums(zones: csr_array, values: Array) -> Array:
    """Return values whose last axis is areas, with zones in its place."""
    sums: Array = (zones @ values.reshape(-1, values.shape[-1]).T).T
    return sums.reshape(*values.shape[:-1], zones.shape[0])


def clusters(
    verdict: Verdict,
    counts: Array,
    zones: csr_array,
    *,
    weak_limit: float,
    limit: float,
    own_limit: float,
) -> Iterator[RisenZone]:
    """Yield each group's zones that pass `weak_limit`, the strongest first and none overlapping.

    A zone must still be raised today, and be more unusual than each of its areas has been. If
    one of those passes `own_limit`, the zone must pass `limit`, so that no event is lost.
    """
    areas, windows = np.s_[..., : zones.shape[1]], verdict.windows
    each = [windows.earlier + counts, windows.forecast.mean, windows.forecast.variance]
    cells = np.where(verdict.is_judged, [figure[_WINDOWS] for figure in each], 0)[areas]
    posts, mean, variance = zone_sums(zones, cells)
    lift = (posts - mean) / np.sqrt(variance + 1e-9)
    found = np.nonzero((lift > weak_limit) & (lift[0] > 1) & (posts > 2))
    window, group, zone = found
    zone_areas = [zones.indices[zones.indptr[n] : zones.indptr[n + 1]] for n in zone]
    freedom = np.array(
        [windows.forecast.freedom[g, each].min() for g, each in zip(group, zone_areas, strict=True)]
    )
    z = Forecast(mean[found], variance[found], freedom).deviate(posts[found])
    scores = np.sqrt(np.maximum(z * z - np.log(2) * window, 0)) / verdict.scale
    own = np.maximum(verdict.scores.max(axis=0), windows.peak[_WINDOWS] / verdict.scale)
    own = np.where(verdict.is_judged, own, 0)[areas]
    taken = np.zeros(own.shape[1:], bool)
    for n in np.argsort(-scores, kind="stable")[: (scores > weak_limit).sum()]:
        w, g, members = window[n], group[n], zone_areas[n]
        rival = own[w, g, members].max()
        if (
            taken[g, members].any()
            or rival >= scores[n]
            or (rival > own_limit and scores[n] <= limit)
        ):
            continue
        excess = cells[0, w, g, members] - cells[1, w, g, members]
        order = np.argsort(-excess, kind="stable")
        rest = order[1:]
        by_chance = _REST_RISEN * np.sqrt(cells[2, w, g, members[rest]].sum())
        if excess[rest].sum() <= max(by_chance, _REST_SHARE * excess.sum()):
            continue
        taken[g, members] = True
        forecast = Forecast(mean[w, g, zone[n]], variance[w, g, zone[n]], freedom[n])
        yield RisenZone(
            int(g),
            tuple(members[order].tolist()),
            int(w),
            posts[w, g, zone[n]],
            forecast,
            float(scores[n]),
        )
