"""Putting each new or changed event in its story."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from django.contrib.gis.db.models.functions import Centroid
from django.db.models import F, Q

from detection.core.geo.precision import LOCAL
from detection.core.geo.sphere import to_xyz_km
from detection.models import Area, Event
from detection.models.event import EventQuerySet
from detection.pipelines.db.locks import locked
from summaries.core.limits import BEYOND_DOUBT
from summaries.core.stories import COMPARED_WITHIN, MAX_GAP, EventGroup, Site, Sketch, join
from summaries.models import Story, StoryEvent, Summary
from summaries.pipelines.locks import SUMMARIES
from summaries.pipelines.stories.story_store import move, refresh

CLEAR_EXCESS = 0.2
CLEAR_POSTS = 5
SAME_OUTBREAK_WITHIN = timedelta(days=90)


class Member(NamedTuple):
    story_id: int
    is_pinned: bool


def update_stories() -> None:
    """Place the changed events afresh. The others of a story stay together, as do pinned ones."""
    with locked(SUMMARIES):
        placed = Q(in_story__event_revision=F("revision"))
        placeable = Q(standing=Event.Standing.EVENT) | Q(in_story__isnull=False)
        rows = Event.objects.filter(placeable).exclude(placed)
        changed = list(rows.only("start", "end", "revision", "group", "outbreak").order_by("start"))
        if not changed:
            return
        for stretch in _stretches([event for event in changed if not event.is_outbreak]):
            _place(stretch)
        _place_outbreaks({event.group_id for event in changed if event.is_outbreak})
        seen = [StoryEvent(event_id=event.id, event_revision=event.revision) for event in changed]
        StoryEvent.objects.bulk_update(seen, ["event_revision"], batch_size=500)
        refresh(set(StoryEvent.objects.filter(event__in=changed).values_list("story", flat=True)))


def _stretches(events: list[Event]) -> list[list[Event]]:
    """Part events, in order of their start, wherever no tie can reach across."""
    stretches: list[list[Event]] = []
    reach = date.min
    for event in events:
        if event.start > reach:
            stretches.append([])
        stretches[-1].append(event)
        reach = max(reach, event.end + MAX_GAP)
    return stretches


def _place(changed: list[Event]) -> None:
    """Only the weeks around these events are read in full, however long their stories have run."""
    near = _around(changed[0].start, max(event.end for event in changed), MAX_GAP)
    if not (spans := list(near.values_list("id", "start", "end"))):
        return
    near_ids, starts, ends = zip(*spans, strict=True)
    stories = StoryEvent.objects.filter(event__in=near_ids).values("story")
    standing = StoryEvent.objects.filter(story__in=stories, event__standing=Event.Standing.EVENT)
    members = {row[0]: Member(*row[1:]) for row in standing.values_list("pk", "story", "is_pinned")}
    compared = _around(min(starts), max(ends), COMPARED_WITHIN)
    sketches = _sketches(compared.filter(Q(id__in=near_ids) | Q(in_story__story__in=stories)))
    clusters = _clusters(sketches, members, {event.id for event in changed})
    _store(join(clusters, untied=members.keys() - near_ids), members)


def _place_outbreaks(diseases: set[int | None]) -> None:
    """A disease at one site is one story, until reports of it have long stopped."""
    events = Event.objects.events().outbreaks().filter(group__in=diseases)
    rows = StoryEvent.objects.filter(event__in=events).values_list("pk", "story", "is_pinned")
    members = {row[0]: Member(*row[1:]) for row in rows}
    groups: list[list[int]] = []
    latest: dict[object, tuple[date, list[int]]] = {}
    for event in events.order_by("start", "id"):
        if event.id in members and members[event.id].is_pinned:
            continue
        key = event.group_id, *map(event.outbreak_findings.get, ("site", "is_background"))
        end, group = latest.get(key, (date.min, []))
        if event.start - end > SAME_OUTBREAK_WITHIN:
            groups.append(group := [])
        group.append(event.id)
        latest[key] = max(end, event.end), group
    _store(groups, members)


def _around(first: date, last: date, margin: timedelta) -> EventQuerySet:
    events = Event.objects.events().filter(outbreak__isnull=True)
    return events.filter(end__gte=first - margin, start__lte=last + margin)


def _sketches(events: EventQuerySet) -> list[Sketch]:
    areas = Area.objects.filter(id__in=events.values("area"), shape__isnull=False)
    centres = {
        area_id: to_xyz_km(point.x, point.y)[0].tolist()
        for area_id, point in areas.values_list("id", Centroid("shape"))
    }
    return [
        _sketch(event, centres.get(event.area_id))
        for event in events.select_related("summary", "group")
    ]


def _sketch(event: Event, centre: list[float] | None) -> Sketch:
    summary = getattr(event, "summary", None) or Summary(terms=[])
    return Sketch(
        id=event.id,
        group=event.group_id,
        days=event.risen_days,
        centre=centre,
        profile=summary.profile,
        is_clear=_is_clear(summary.terms, event.post_count),
        post_count=event.post_count,
        lowest_ids=frozenset(summary.lowest_ids),
        common_words=summary.common_words,
        site=_site(summary),
        series=event.series_id,
        group_name=event.group.name if event.group else "",
    )


def _site(summary: Summary) -> Site | None:
    if not (place := summary.place):
        return None
    point = to_xyz_km(place["lon"], place["lat"])[0].tolist()
    is_small = place["precision"] in LOCAL or len(summary.lies_in) > 2
    return Site(summary.lies_in, point if is_small else None)


def _is_clear(terms: list[dict[str, float]], posts: int) -> bool:
    excess = max((term["gist_share"] - term["baseline_share"] for term in terms), default=0)
    is_sure = any(term["p_value"] < BEYOND_DOUBT for term in terms)
    return (is_sure or excess >= CLEAR_EXCESS) and excess * posts >= CLEAR_POSTS


def _clusters(
    sketches: list[Sketch], members: dict[int, Member], changed: set[int]
) -> list[EventGroup]:
    unplaced = {sketch.id: sketch for sketch in sketches}
    by_story = defaultdict[int, EventGroup](EventGroup)
    for event_id, member in members.items():
        if member.is_pinned or event_id not in changed:
            cluster = by_story[member.story_id]
            cluster.is_settled |= member.is_pinned
            if event_id in unplaced:
                cluster.events.append(unplaced.pop(event_id))
            else:
                cluster.far_ids.append(event_id)
    return [*by_story.values(), *(EventGroup([sketch]) for sketch in unplaced.values())]


def _store(groups: list[list[int]], members: dict[int, Member]) -> None:
    """A story's id goes with its pinned events, or else with most. Of two, the older id lasts."""
    claims = Counter[tuple[int, int]]()
    for number, group in enumerate(groups):
        for member in filter(None, map(members.get, group)):
            claims[member.story_id, number] += len(members) if member.is_pinned else 1
    heir = {story_id: number for (story_id, number), _ in reversed(claims.most_common())}
    inherited = defaultdict(list)
    for story_id, number in sorted(heir.items()):
        inherited[number].append(story_id)
    new = iter(Story.objects.bulk_create(Story() for _ in range(len(groups) - len(inherited))))
    places, successors = {}, {}
    for number, group in enumerate(groups):
        story_id, *absorbed = inherited.get(number) or [next(new).id]
        successors.update(dict.fromkeys(absorbed, story_id))
        places.update(
            {e: story_id for e in group if e not in members or members[e].story_id != story_id}
        )
    move(places, successors)
