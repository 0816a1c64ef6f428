"""Which series a stored event goes on in, when its posts are now counted in another area."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import polars as pl
import shapely

from detection.core.alarms import succession
from detection.models import Area, Event
from detection.models.day import local_days
from detection.pipelines.events.posts import PostSet


def new_areas(found: Sequence[Event], stored: Sequence[Event]) -> dict[int, int]:
    """Return, by event id, the area of the found alarm that holds the same posts.

    That is asked of an event whose area has been replaced, whatever the new ones are called, and
    of an event everywhere that turns out to be local. An event is preferred to a weaker alarm.
    """
    in_use = set(Area.objects.current().values_list("id", flat=True))
    of_group = defaultdict(list)
    for position, alarm in enumerate(found):
        of_group[alarm.group_id].append(position)

    @cache
    def posts(position: int) -> pl.DataFrame:
        read = PostSet.of_event(found[position]).read("created_at", "lon", "lat")
        return read.with_columns(day=local_days(read["created_at"]))

    moves = {}
    for event in (e for e in stored if e.area_id not in in_use or _is_event_everywhere(e)):
        same_days = [n for n in of_group[event.group_id] if succession.overlap(found[n], event)]
        local = [n for n in same_days if not found[n].area.is_everywhere]
        if event.area.is_everywhere and not _turns_out_local([found[n] for n in same_days]):
            continue
        shape = _shape(event) if local else None
        sharing = [
            (found[n].standing == Event.Standing.EVENT, shared, found[n].area_id)
            for n in local
            if (shared := _shared(posts(n), event, shape))
        ]
        if sharing:
            moves[event.id] = max(sharing)[-1]
    # An alarm that has an id is a stored one, on which the detector had no say.
    return moves | {alarm.id: alarm.area_id for alarm in found if alarm.id}


def _is_event_everywhere(event: Event) -> bool:
    return (
        event.area.is_everywhere and event.standing == Event.Standing.EVENT and not event.set_aside
    )


def _turns_out_local(alarms: list[Event]) -> bool:
    wide = [alarm for alarm in alarms if alarm.area.is_everywhere]
    return bool(wide) and all(alarm.set_aside == Event.SetAside.LOCAL for alarm in wide)


def _shape(event: Event) -> shapely.Geometry | None:
    areas = Area.objects.filter(id__in=[event.area_id, *event.neighbour_ids])
    shapes = [shapely.from_wkb(bytes(area.shape.wkb)) for area in areas if area.shape]
    return shapely.union_all(shapes) if shapes else None


def _shared(posts: pl.DataFrame, event: Event, shape: shapely.Geometry | None) -> int:
    """Return how many of an alarm's posts were the event's, or 0 if under half of either's were.

    Matches move with the areas, so the event's own are known by its days and its old shape.
    """
    posts = posts.filter(pl.col("day").is_between(event.start, event.end))
    if shape is None:
        return len(posts)
    shared = int(shapely.intersects_xy(shape, *posts["lon", "lat"].to_numpy().T).sum())
    return shared if 2 * shared >= min(len(posts), event.post_count) else 0
