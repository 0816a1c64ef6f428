"""Which places a typed name may mean, so that a person can be asked where it is not plain."""

from dataclasses import dataclass

from detection.core.errors import UserError, printable
from detection.core.geo.scope import meanings_of
from detection.pipelines.places import region

# A place that is so many times less known than another of its name is not offered beside it.
_TIMES_LESS_KNOWN = 10
# One in the region counts as so many times better known.
_REGION_BOOST = 30
_MOST_OFFERED = 6


@dataclass(frozen=True)
class Namesake:
    full_name: str
    is_in_region: bool


def namesakes(name: str) -> list[Namesake]:
    """Return the places that the name may well mean, the likeliest first. A full name has one."""
    scope = region.load_scope()
    weights: dict[Namesake, float] = {}
    for place_id, weight in meanings_of(name, scope.gazetteer).select("id", "weight").iter_rows():
        place = Namesake(scope.gazetteer.label(place_id), bool(scope) and scope.is_inside[place_id])
        if place.full_name == name:
            return [place]
        weights.setdefault(place, weight)
    boosted = {
        p: weight * (_REGION_BOOST if p.is_in_region else 1) for p, weight in weights.items()
    }
    likely = [
        place
        for place in sorted(boosted, key=lambda place: -boosted[place])
        if any(_TIMES_LESS_KNOWN * by[place] >= max(by.values()) for by in (weights, boosted))
    ]
    return likely[:_MOST_OFFERED]


def full_name_of(name: str) -> str:
    """Return the one likely place, or the one in the region. Refuse a name that leaves a doubt."""
    first, *others = namesakes(name)
    if others and not (first.is_in_region and not any(place.is_in_region for place in others)):
        offered = "; ".join(f'"{place.full_name}"' for place in (first, *others))
        raise UserError(printable(f'"{name}" may mean several places; give one of {offered}'))
    return first.full_name
