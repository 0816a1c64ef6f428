"""A spell of a cluster, described as an event."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from detection.core.alarms import severity
from detection.core.annotation import with_areas
from detection.core.areas.hulls import Locator
from detection.core.geo import subject
from detection.core.text.remembering import remembering
from detection.core.text.voices import SAMPLE_POSTS, Voices
from detection.core.topics import verdict
from detection.core.topics.features import evenly_spaced, features, read_together
from detection.models import Area, Event
from detection.models.day import span
from detection.models.erasure import first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.db.read_ahead import gathered
from detection.pipelines.events.posts import PostSet
from detection.pipelines.places import local_holidays
from detection.pipelines.places.locator import load_locator
from detection.pipelines.places.place_areas import area_for_posts, towns_with
from detection.pipelines.topics.cluster_rises import Spell
from detection.pipelines.topics.topic_ranking import fastest_growing
from detection.sources.gazetteer import world
from detection.sources.tables.times import INSTANT

_COLUMNS = (
    *("created_at", "id", "author", "is_retweet", "text"),
    *("lon", "lat", "precision", "placed_by"),
)
# A piece ends once it has about so many posts. Every spell costs what a few hundred do.
_PIECE_POSTS, _SPELL_POSTS = 4_000, 200


@dataclass(frozen=True)
class SpellCounts:
    """What can be known of a spell without reading its posts."""

    spell: Spell
    hours: list[list[int]]
    digest: int


def tallies(spells: list[Spell]) -> list[SpellCounts]:
    """Leave out a spell that is too weak for an event and never among an hour's fastest-growing."""
    spans = [span(spell.start, spell.end) for spell in spells]
    hours = bulk.read(
        """
        SELECT position - 1, hours.*
        FROM unnest(%(clusters)s::bigint[], %(starts)s::timestamptz[], %(stops)s::timestamptz[])
            WITH ORDINALITY AS spell (id, start, stop, position),
        LATERAL (
            SELECT date_trunc('hour', created_at, 'UTC'), count(*), bit_xor(post_id)
            FROM detection_clusterpost
            WHERE cluster = id AND cluster > 0 AND created_at >= start AND created_at < stop
                AND wording IS NOT NULL
            GROUP BY 1
        ) AS hours
        """,
        {
            "clusters": [spell.cluster for spell in spells],
            "starts": [start for start, _ in spans],
            "stops": [stop for _, stop in spans],
        },
        {"topic": pl.Int64, "hour": INSTANT, "posts": pl.Int64, "digest": pl.Int64},
    ).with_columns(pl.col("hour").dt.epoch("s"))
    offered = set(fastest_growing(hours)["topic"])
    return [
        SpellCounts(
            spells[number],
            rows.select("hour", "posts").to_numpy().tolist(),
            int(np.bitwise_xor.reduce(rows["digest"].to_numpy())),
        )
        for (number,), rows in hours.sort("topic", "hour").group_by("topic", maintain_order=True)
        if number in offered or spells[number].severity() >= verdict.MIN_SEVERITY
    ]


@dataclass(frozen=True)
class SpellPosts:
    """A spell's posts without their retweets, and what was measured of them."""

    originals: pl.DataFrame
    features: verdict.Features
    voices: Voices  # Of a sample, if the posts are very many.

    @property
    def voice_count(self) -> int:
        return round(len(self.originals) * self.voices.share)


def measured(spells: Iterable[Spell]) -> Iterator[SpellPosts]:
    read = (PostSet.of_cluster(s.cluster, s.start, s.end).read(*_COLUMNS) for s in spells)
    return chain.from_iterable(shared_out(_Measuring(), gathered(read, _cost, _PIECE_POSTS)))


def _cost(posts: pl.DataFrame) -> int:
    return _SPELL_POSTS + len(posts)


@dataclass(frozen=True)
class _Measuring(Work[list[pl.DataFrame], list[SpellPosts]]):
    def __call__(self, item: list[pl.DataFrame]) -> list[SpellPosts]:
        originals = [posts.filter(~pl.col("is_retweet")) for posts in item]
        samples = [evenly_spaced(posts, SAMPLE_POSTS) for posts in originals]
        with remembering():
            Voices.read_together(pl.concat(samples)["text"])
            read_together(originals)
            return [
                SpellPosts(own, features(posts, world()), Voices.of(sample))
                for posts, own, sample in zip(item, originals, samples, strict=True)
            ]


@dataclass
class Describer:
    settings: dict[str, object]
    today: date
    first_kept_day: date = field(default_factory=first_kept_day)

    def describe(self, event: Event, tally: SpellCounts, posts: SpellPosts) -> None:
        """Set all the findings on the event and its topic."""
        topic, spell, originals = event.topic, tally.spell, posts.originals
        authors, unsigned = (
            originals["author"].drop_nulls().n_unique(),
            originals["author"].null_count(),
        )
        topic.features = asdict(posts.features)
        event.post_count, event.author_count = len(originals), authors or None
        event.posts_per_author = severity.posts_per_author(len(originals), authors, unsigned)
        event.voice_count = posts.voice_count
        event.set_aside = verdict.set_aside(posts.voices)
        if local_holidays.is_only_marked(originals["text"], spell.start, spell.end):
            event.set_aside = Event.SetAside.HOLIDAY
        event.area, event.neighbour_ids = self._areas(originals)
        event.scope = Event.Scope.NATIONWIDE if event.area.is_everywhere else Event.Scope.LOCAL
        event.post_digest, event.settings = tally.digest, self.settings
        topic.hours = tally.hours
        self.judge(event, spell)

    def judge(self, event: Event, spell: Spell) -> None:
        """Set the findings that can change with the baseline, while the posts stay the same."""
        topic = event.topic
        topic.baseline_days = min(day.baseline_days for day in spell.rises)
        event.start, event.end = spell.start, spell.end
        event.risen_days = [day.day for day in spell.rises]
        event.expected_count = round(event.post_count * spell.usual_share, 1)
        event.severity = round(spell.severity(min((event.voice_count or 0) / spell.voices, 1)), 1)
        event.is_provisional = spell.end >= self.today
        is_strong = verdict.is_event(
            event.severity, verdict.Features(**topic.features), topic.baseline_days
        )
        is_event = getattr(event, "is_overruled", False) if event.set_aside else is_strong
        event.standing = Event.Standing.EVENT if is_event else Event.Standing.ALARM
        event.merged_into = None

    def _areas(self, posts: pl.DataFrame) -> tuple[Area, list[int]]:
        """Return its area, and the ids of the other areas in which it also has many witnesses.

        Its area is the current one with most of the located posts, or else the place that has.
        """
        posts = subject.witnesses(posts)
        if posts.is_empty():
            return self._everywhere, []
        ids = with_areas(posts, self._locator)["area_id"]
        tally = ids.filter(ids != self._everywhere.id).value_counts(sort=True)
        enough = subject.enough_of(len(posts))
        many = set(tally.filter(pl.col("count") >= enough)["area_id"])
        if len(tally) and 2 * tally["count"][0] > len(posts):
            area = Area.objects.defer("shape").get(id=tally["area_id"][0])
        else:
            area = area_for_posts(posts) or self._everywhere
            uncounted = posts.filter(ids == self._everywhere.id)
            many |= {town.id for town in towns_with(enough, uncounted)}
        return area, sorted(many - {area.id})

    @cached_property
    def _locator(self) -> Locator:
        return load_locator()

    @cached_property
    def _everywhere(self) -> Area:
        return Area.objects.everywhere()
