"""Putting each new or changed event in its story."""

from collections import Counter, defaultdict
from datetime import date

from django.contrib.gis.db.models.functions import Centroid
from django.db.models import F, Q

from detection.core.sphere import to_xyz_km
from detection.models import Area, Event
from detection.models.event import EventQuerySet
from detection.pipelines.locks import Lock, locked
from summaries.core.limits import BEYOND_DOUBT
from summaries.core.stories import MAX_GAP, Cluster, Sketch, join
from summaries.models import Story, StoryEvent, Summary
from summaries.pipelines.story_store import move, refresh

CLEAR_EXCESS = 0.2
CLEAR_POSTS = 5


def update_stories() -> None:
    """Place the changed events afresh. The others of a story stay together, as do pinned ones."""
    with locked(Lock.SUMMARIES):
        placed = Q(in_story__event_revision=F("revision"))
        placeable = Q(standing=Event.Standing.EVENT) | Q(in_story__isnull=False)
        rows = Event.objects.filter(placeable).exclude(placed)
        changed = {event.id: event for event in rows.only("start", "end", "revision")}
        if not changed:
            return
        first, last = min(e.start for e in changed.values()), max(e.end for e in changed.values())
        events = _around(first, last)
        members = {m.pk: m for m in StoryEvent.objects.filter(event__in=events.values("id"))}
        _store(join(_clusters(_sketches(events), members, set(changed))), members)
        seen = [StoryEvent(event_id=e.id, event_revision=e.revision) for e in changed.values()]
        StoryEvent.objects.bulk_update(seen, ["event_revision"], batch_size=500)
        refresh(set(StoryEvent.objects.filter(event__in=changed).values_list("story", flat=True)))


def _around(first: date, last: date) -> EventQuerySet:
    """Return the standing events near these days, with all the others of their stories."""
    near = Event.objects.filter(end__gte=first - MAX_GAP, start__lte=last + MAX_GAP)
    stories = StoryEvent.objects.filter(event__in=near).values("story")
    return Event.objects.events().filter(Q(id__in=near) | Q(in_story__story__in=stories))


def _sketches(events: EventQuerySet) -> list[Sketch]:
    areas = Area.objects.filter(id__in=events.values("area"), shape__isnull=False)
    centres = {
        area_id: to_xyz_km(point.x, point.y)[0].tolist()
        for area_id, point in areas.values_list("id", Centroid("shape"))
    }
    return [
        _sketch(event, centres.get(event.area_id)) for event in events.select_related("summary")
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
    )


def _is_clear(terms: list[dict[str, float]], posts: int) -> bool:
    excess = max((term["gist_share"] - term["baseline_share"] for term in terms), default=0)
    is_sure = any(term["p_value"] < BEYOND_DOUBT for term in terms)
    return (is_sure or excess >= CLEAR_EXCESS) and excess * posts >= CLEAR_POSTS


def _clusters(
    sketches: list[Sketch], members: dict[int, StoryEvent], changed: set[int]
) -> list[Cluster]:
    loose, by_story = [], defaultdict[int, Cluster](Cluster)
    for sketch in sketches:
        member = members.get(sketch.id)
        if member is None or (sketch.id in changed and not member.is_pinned):
            loose.append(Cluster([sketch]))
        else:
            by_story[member.story_id].events.append(sketch)
            by_story[member.story_id].is_settled |= member.is_pinned
    return [*by_story.values(), *loose]


def _store(groups: list[list[int]], members: dict[int, StoryEvent]) -> None:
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
