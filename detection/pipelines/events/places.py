"""How an event's posts were placed, and where they are about."""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from detection.core.errors import UserError
from detection.core.geo import subject
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.geotag import Geotagger
from detection.core.geo.place import Place
from detection.core.geo.precision import PlacedBy, Precision
from detection.core.geo.scene import named_from_afar
from detection.core.geo.scope import look_up
from detection.models import Event
from detection.pipelines.events.posts import PostSet
from detection.pipelines.places import region

SAMPLE_POSTS = 400
_COLUMNS = ("lon", "lat", "precision", "placed_by", "text")


@dataclass(frozen=True)
class NamedPlace(Place):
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
    about: NamedPlace | None  # Where it happened, if most were sent from somewhere else.


def event_places(event: Event, scene: str | None) -> EventPlaces:
    """`scene` is the full name of the place where it happened, if that is known."""
    return _event_places(event, scene, (event.revision, event.post_digest), region.Stored.load())


@lru_cache(maxsize=2000)
def _event_places(
    event: Event, scene: str | None, edition: tuple[int, int], stored: region.Stored
) -> EventPlaces:
    sample = PostSet.of_event(event).sample(SAMPLE_POSTS, of=event.post_count)
    if_placed = pl.when(pl.col("lon").is_not_null()).then(pl.col("precision", "placed_by"))
    posts, geotagger = sample.read(*_COLUMNS).with_columns(if_placed), stored.scope().geotagger
    sent = subject.senders(posts, geotagger)
    return EventPlaces(
        posts=len(posts),
        is_sample=sample.one_in > 1,
        placed_by=_tally(posts["placed_by"], list(PlacedBy)),
        precision=_tally(posts["precision"], list(Precision)),
        unplaced=posts["placed_by"].null_count(),
        senders=len(sent),
        sent_from=_named(subject.majority(sent), geotagger.gazetteer),
        about=_named(_if_elsewhere(scene, sent, geotagger), geotagger.gazetteer),
    )


def _if_elsewhere(
    scene: str | None, sent: pl.DataFrame, geotagger: Geotagger
) -> subject.Majority | None:
    if scene is None or sent.is_empty():
        return None
    try:
        place_id = look_up(scene, geotagger.gazetteer)
    except UserError:  # A user's own place, since removed.
        return None
    posts = named_from_afar(place_id, sent, geotagger)
    return subject.Majority(place_id, posts) if posts else None


def _tally(values: pl.Series, order: list[str]) -> dict[str, int]:
    counts = dict(values.value_counts().iter_rows())
    return {str(value): counts[value] for value in order if value in counts}


def _named(found: subject.Majority | None, gazetteer: Gazetteer) -> NamedPlace | None:
    if found is None:
        return None
    return NamedPlace(**vars(Place.of(found.place_id, gazetteer)), posts=found.posts)
