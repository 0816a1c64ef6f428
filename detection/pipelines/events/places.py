"""How an event's posts were placed, and where they are about."""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from detection.core.geo import subject
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.precision import PlacedBy, Precision
from detection.models import Event
from detection.models.day import span
from detection.pipelines.db import bulk
from detection.pipelines.events.posts import member_area_ids
from detection.pipelines.places import region
from detection.pipelines.posts.post_store import SCHEMA

SAMPLE_POSTS = 400
_COLUMNS = ("lon", "lat", "precision", "placed_by", "text")
_OF_ALARM = """
    SELECT created_at, post_id FROM detection_match
    WHERE group_id = %(group)s AND area_id = ANY(%(areas)s::bigint[]) AND kept
"""
_OF_TOPIC = """
    SELECT created_at, post_id FROM detection_topicpost
    WHERE topic_id IN (SELECT id FROM detection_topic WHERE event_id = %(event)s)
"""


@dataclass(frozen=True)
class NamedPlace:
    name: str
    full_name: str
    arabic_name: str | None
    precision: str
    lon: float  # The gazetteer's point, never a post's.
    lat: float
    posts: int


@dataclass(frozen=True)
class EventPlaces:
    """Every count is of the `posts` that were looked at: all, or a sample of about 400."""

    posts: int
    is_sample: bool
    placed_by: dict[str, int]  # By `PlacedBy`, leaving out those with none.
    precision: dict[str, int]
    unplaced: int
    senders: int  # Posts whose origin is known from something other than their text.
    sent_from: NamedPlace | None
    about: NamedPlace | None  # Only if it is not where those that name it were sent from.


def event_places(event: Event) -> EventPlaces:
    return _event_places(event, (event.revision, event.post_digest), region.Stored.load())


@lru_cache(maxsize=2000)
def _event_places(event: Event, edition: tuple[int, int], stored: region.Stored) -> EventPlaces:
    one_in = max(round(event.post_count / SAMPLE_POSTS), 1)
    posts, geotagger = _sample(event, one_in), stored.scope().geotagger
    sent = subject.senders(posts, geotagger)
    return EventPlaces(
        posts=len(posts),
        is_sample=one_in > 1,
        placed_by=_tally(posts["placed_by"], list(PlacedBy)),
        precision=_tally(posts["precision"], list(Precision)),
        unplaced=posts["placed_by"].null_count(),
        senders=len(sent),
        sent_from=_named(subject.majority(sent), geotagger.gazetteer),
        about=_named(subject.elsewhere(sent, geotagger), geotagger.gazetteer),
    )


def _sample(event: Event, one_in: int) -> pl.DataFrame:
    start, stop = span(event.start, event.end)
    areas = member_area_ids(event.area, event.neighbour_ids) if event.group_id else []
    posts = bulk.read(
        f"""
        SELECT {", ".join(_COLUMNS)}
        FROM (
            {_OF_ALARM if event.group_id else _OF_TOPIC}
                AND created_at >= %(start)s AND created_at < %(stop)s
                AND mod(post_id, %(one_in)s) = 0
        ) m, LATERAL (
            SELECT * FROM detection_post p
            WHERE (p.created_at, p.id) = (m.created_at, m.post_id)
                AND p.created_at >= %(start)s AND p.created_at < %(stop)s
            LIMIT 1
        ) p
        """,
        {"event": event.id, "group": event.group_id, "areas": areas}
        | {"start": start, "stop": stop, "one_in": one_in},
        {name: SCHEMA[name] for name in _COLUMNS},
    )
    return posts.with_columns(
        pl.when(pl.col("lon").is_not_null()).then(pl.col("precision", "placed_by"))
    )


def _tally(values: pl.Series, order: list[str]) -> dict[str, int]:
    counts = dict(values.value_counts().iter_rows())
    return {str(value): counts[value] for value in order if value in counts}


def _named(found: subject.Majority | None, gazetteer: Gazetteer) -> NamedPlace | None:
    if found is None:
        return None
    row = gazetteer.places.select("name", "arabic_name", "precision", "lon", "lat").row(
        found.place_id, named=True
    )
    return NamedPlace(**row, full_name=gazetteer.label(found.place_id), posts=found.posts)
