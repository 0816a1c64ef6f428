"""Which events are about one happening."""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property

MAX_GAP = timedelta(days=2)
ALIKE = 0.25
UNLIKE = 0.05
MAX_UNLIKE_PAIRS = 0.25
COMPARED_WITHIN = timedelta(days=28)
MOST_COMPARED = 25
NEAR_KM = 100
SHARED_POSTS = 0.1
SKETCHED_POSTS = 100


@dataclass(frozen=True)
class Site:
    """Where an event happened."""

    lies_in: Sequence[str]  # Its own name, then those of all that holds it.
    point: Sequence[float] | None = None  # From `to_xyz_km`, if it is a town or a county.

    @property
    def is_local(self) -> bool:
        return len(self.lies_in) > 1

    def meets(self, other: "Site") -> bool:
        """Whether one holds the other, or they are near each other."""
        if self.point and other.point and math.dist(self.point, other.point) <= NEAR_KM:
            return True
        return self.lies_in[0] in other.lies_in or other.lies_in[0] in self.lies_in


@dataclass(frozen=True, eq=False)
class Sketch:
    """An event, as far as stories need it. `is_clear` if many of its posts hold a term."""

    id: int
    group: int | None
    days: Sequence[date]
    centre: Sequence[float] | None  # From `to_xyz_km`. Everywhere has none.
    profile: Mapping[str, float]
    is_clear: bool
    post_count: int
    lowest_ids: Set[int] = frozenset()  # Hashes of its posts' times and texts.
    common_words: Sequence[str] = ()  # The commonest first.
    site: Site | None = None
    series: int | None = None  # If it is in official counts.
    group_name: str = ""  # Unlike `group`, this is the same in every source.

    @cached_property
    def norm(self) -> float:
        return math.hypot(*self.profile.values()) or 1


@dataclass(eq=False)
class EventGroup:
    """Events that stay together. Two that people have settled never join.

    `far_ids` are those of its events that are too far off in time to need a sketch.
    """

    events: list[Sketch] = field(default_factory=list)
    is_settled: bool = False
    far_ids: list[int] = field(default_factory=list)

    @property
    def ids(self) -> list[int]:
        return sorted([event.id for event in self.events] + self.far_ids)

    def clear_events(self, day: date) -> list[Sketch]:
        """Return those within four weeks of the day or, if they are many, an even sample."""
        first, last = day - COMPARED_WITHIN, day + COMPARED_WITHIN
        clear = [e for e in self.events if e.is_clear and e.days[-1] >= first and e.days[0] <= last]
        return sorted(clear, key=_in_time)[:: math.ceil(len(clear) / MOST_COMPARED) or 1]


def likeness(one: Sketch, other: Sketch) -> float:
    """Return the cosine between the words that rose in each."""
    shared = sorted(one.profile.keys() & other.profile.keys())
    return sum(one.profile[stem] * other.profile[stem] for stem in shared) / one.norm / other.norm


def join(clusters: Sequence[EventGroup], *, untied: Set[int] = frozenset()) -> list[list[int]]:
    """Return the ids of each story's events, following the strongest ties first.

    Clusters do not join if a quarter of the pairs of clear events across them are unlike. So an
    event with two causes is put with one of them, and does not fuse two stories. The `untied`
    events count in those pairs, but make no ties.
    """
    left = {replace(c, events=[*c.events], far_ids=[*c.far_ids]) for c in clusters}
    home = {event: cluster for cluster in left for event in cluster.events}
    ties = _ties([event for event in home if event.id not in untied])
    refused: set[tuple[EventGroup, EventGroup, int]] = set()
    for _, one, other in sorted(ties, key=lambda tie: (-tie[0], *map(_in_time, tie[1:]))):
        if home[one] is home[other]:
            continue
        small, large = sorted((home[one], home[other]), key=lambda cluster: len(cluster.events))
        # Two clusters are asked again once either has grown.
        pair = small, large, len(small.events) + len(large.events)
        if pair in refused or _stay_apart(small, large, other.days[0]):
            refused.add(pair)
            continue
        large.events += small.events
        large.far_ids += small.far_ids
        large.is_settled |= small.is_settled
        home.update(dict.fromkeys(small.events, large))
        left.remove(small)
    return sorted(cluster.ids for cluster in left)


def _in_time(event: Sketch) -> tuple[date, int, list[str], int]:
    """Ids come last, since the same posts may get other event ids in another installation."""
    return event.days[0], -event.post_count, [*event.common_words], event.id


def _ties(events: list[Sketch]) -> Iterator[tuple[float, Sketch, Sketch]]:
    events = sorted(events, key=_in_time)
    for position, one in enumerate(events):
        for later in range(position + 1, len(events)):
            other = events[later]
            if other.days[0] > one.days[-1] + MAX_GAP:
                break
            if one.series or other.series:
                if _rose_together(one, other):
                    # After all other ties, so that the larger of two unlike happenings joins.
                    yield -1 / (1 + one.post_count + other.post_count), one, other
                continue
            alike = likeness(one, other) * (not _are_in_two_countries(one, other))
            if alike >= ALIKE or any(
                are_tied(one, other)
                for are_tied in (
                    _is_same_rise,
                    _share_group_and_place,
                    _share_posts,
                    _is_part_of_topic,
                )
            ):
                # Everywhere holds the posts of each area, so it comes before a mere neighbour.
                yield alike + UNLIKE * (one.centre is None or other.centre is None), one, other


def _rose_together(one: Sketch, other: Sketch) -> bool:
    """Whether official counts rose with their own series, or with their group in their place."""
    if other.days[0] > one.days[-1]:
        return False
    meets = not (one.site and other.site) or one.site.meets(other.site)
    return one.series == other.series or (
        one.group is not None and one.group == other.group and meets
    )


def _is_same_rise(one: Sketch, other: Sketch) -> bool:
    """Whether one keyword rose on one day, in areas that nest or lie near, with no clear term.

    An event of a few posts has no words to be matched by, and finds its story this way.
    """
    if one.group is None or one.group != other.group or set(one.days).isdisjoint(other.days):
        return False
    is_near = (
        one.centre is None or other.centre is None or math.dist(one.centre, other.centre) <= NEAR_KM
    )
    return is_near and not (one.is_clear or other.is_clear)


def _share_group_and_place(one: Sketch, other: Sketch) -> bool:
    """Whether one keyword rose on one day about one place, or two local places that nest.

    Posts in two languages have no words in common, and find their story this way.
    """
    if not (one.site and other.site and one.group_name and one.group_name == other.group_name):
        return False
    here, there = one.site.lies_in, other.site.lies_in
    nest = _are_neighbours(one, other) and (here[0] in there or there[0] in here)
    return (nest or here == there) and not set(one.days).isdisjoint(other.days)


def _is_part_of_topic(one: Sketch, other: Sketch) -> bool:
    """Whether one is a topic, and they speak of each other in one locality on one day.

    Clustering parts a happening by its words, so a storm's "tornado" and "flood" are not alike.
    """
    is_together = _are_neighbours(one, other) and not set(one.days).isdisjoint(other.days)
    return (
        is_together
        and None in (one.group, other.group)
        and any(
            word in b.common_words
            for a, b in ((one, other), (other, one))
            for word in a.common_words[:1]
        )
    )


def _are_neighbours(one: Sketch, other: Sketch) -> bool:
    here, there = one.site, other.site
    return bool(here and there and here.is_local and there.is_local and here.meets(there))


def _are_in_two_countries(one: Sketch, other: Sketch) -> bool:
    """Whether both are local, and far apart across a border. Any two fires have like words."""
    here, there = one.site, other.site
    if not (here and there and here.is_local and there.is_local):
        return False
    return here.lies_in[-1] != there.lies_in[-1] and not here.meets(there)


def _are_unlike(one: Sketch, other: Sketch) -> bool:
    return likeness(one, other) < UNLIKE and not (
        _are_neighbours(one, other) or _share_group_and_place(one, other)
    )


def _share_posts(one: Sketch, other: Sketch) -> bool:
    """Whether two keywords, or a keyword and a topic, rose through many of the same posts.

    The lowest hashes of both events together are a fair sample (Broder 1997).
    """
    both = one.lowest_ids & other.lowest_ids
    if not both or (one.is_clear and other.is_clear):
        return False
    sample = sorted(one.lowest_ids | other.lowest_ids)[:SKETCHED_POSTS]
    return one.group != other.group and len(both & set(sample)) >= SHARED_POSTS * len(sample)


def _stay_apart(first: EventGroup, second: EventGroup, day: date) -> bool:
    if first.is_settled and second.is_settled:
        return True
    ones, others = first.clear_events(day), second.clear_events(day)
    unlike = sum(_are_unlike(one, other) for one in ones for other in others)
    return unlike > 0 and unlike >= MAX_UNLIKE_PAIRS * len(ones) * len(others)
