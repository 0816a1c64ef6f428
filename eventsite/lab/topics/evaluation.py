"""Our ranking and the paper's two comparisons, on a constructed stream or on a team's labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

import polars as pl

from detection.core.errors import UserError
from detection.core.filters.linear import keeps
from detection.core.geo.geotag import Geotagger
from detection.core.method import Method
from detection.core.text.tokens import tokenise
from detection.models import Event, Label
from detection.pipelines.db import bulk
from detection.pipelines.filters import classifiers
from detection.pipelines.posts import post_store
from detection.pipelines.topics.topic_ranking import fastest_growing, hourly_ranks
from detection.sources.gazetteer import world
from eventsite.lab.topics import rankers, scores

MAX_LABELLED_HOURS = 200
Grades = Mapping[int, Mapping[str, float]]  # Of each event, in each hour that is judged.


def on_stream(stream: pl.DataFrame, method: Method) -> pl.DataFrame:
    """Score a stream from `construct`."""
    located = Geotagger(world()).in_texts(stream["text"])
    posts = _numbered(stream).with_columns(
        *located.select("lon", "lat", "precision", place="name"),
        id=pl.col("row"),
        is_retweet=pl.col("text").str.starts_with("RT @"),
    )
    by_hour = posts.filter("is_judged").group_by("hour", maintain_order=True)
    grades = {hour: scores.grades_by_size(rows["truth"]) for (hour,), rows in by_hour}
    if not any(grades.values()):
        raise UserError(f"no event has {scores.MIN_EVENT_POSTS} posts in one hour")
    verdicts = keeps(classifiers.shipped_filter("event", method).score(tokenise(posts["text"])))
    rankings = {
        "eventsite": rankers.ours(posts, verdicts, is_best=method.is_best),
        "LDA pooled by place": rankers.pooled_lda(posts),
        "clustering before classifying": rankers.cluster_first(posts, verdicts, is_best=False),
    }
    if method.is_best:
        rankings["our clustering before classifying"] = rankers.cluster_first(
            posts, verdicts, is_best=True
        )
    perfect = [(sorted(g.values(), reverse=True), list(g.values())) for g in grades.values()]
    return pl.concat([*_scored(rankings, posts, grades), scores.averages("perfect", perfect)])


def on_labels(method: Method) -> pl.DataFrame:
    """Score the stored ranking of each hour's 20 fastest-growing topics, less any unlabelled.

    The comparisons run on the stored posts, and find an event if they group its topic's posts.
    """
    topics = Event.objects.alarms().filter(topic__isnull=False).select_related("topic")
    grade_of = _grades_by_label()
    offered = fastest_growing(hourly_ranks(topics)).filter(pl.col("topic").is_in(list(grade_of)))
    ranked = offered.sort("hour", "rank").group_by("hour", maintain_order=True).agg("topic")
    every = {hour: {str(id_): grade_of[id_] for id_ in ids} for hour, ids in ranked.iter_rows()}
    grades = dict([(h, g) for h, g in every.items() if any(g.values())][-MAX_LABELLED_HOURS:])
    if not grades:
        raise UserError(
            "no topic is labelled as an event yet; label some, or give a file of events"
        )
    posts = _stored_posts(list(grades))
    verdicts = keeps(classifiers.event_filter(method).score(tokenise(posts["text"])))
    comparisons = {
        "LDA pooled by place": rankers.pooled_lda(posts),
        "clustering before classifying": rankers.cluster_first(posts, verdicts, is_best=False),
    }
    stored = [(list(hour.values()), list(hour.values())) for hour in grades.values()]
    return pl.concat([scores.averages("eventsite", stored), *_scored(comparisons, posts, grades)])


def _scored(
    rankings: Mapping[str, rankers.Rankings], posts: pl.DataFrame, grades: Grades
) -> list[pl.DataFrame]:
    tables = []
    for name, ranking in rankings.items():
        of_hour = dict(ranking)
        hours = [
            (
                scores.gains_of(
                    (posts["truth"][rows].to_list() for rows in of_hour.get(hour, [])), g
                ),
                list(g.values()),
            )
            for hour, g in grades.items()
        ]
        tables.append(scores.averages(name, hours))
    return tables


def _grades_by_label() -> dict[int, float]:
    """Return 0 for what most call no event, 1 for an event, 2 for a major one; none for a tie."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    labels = Label.objects.filter(event__kind=Event.Kind.TOPIC)
    for event_id, verdict, size in labels.values_list("event", "verdict", "size"):
        votes[event_id].update((verdict, size))
    yes, no, major = Label.Verdict.EVENT, Label.Verdict.NOT_EVENT, Label.Size.MAJOR
    return {
        event_id: (said[yes] > said[no]) * (1 + (2 * said[major] > said[yes]))
        for event_id, said in votes.items()
        if said[yes] != said[no]
    }


def _stored_posts(hours: list[int]) -> pl.DataFrame:
    """Return the posts of these hours and of the two before each, with their events as `truth`."""
    needed = {datetime.fromtimestamp(h, UTC) - timedelta(hours=n) for h in hours for n in range(3)}
    posts = bulk.read(
        """
        SELECT p.created_at, text, place, event_id
        FROM unnest(%(hours)s::timestamptz[]) AS hour
        JOIN detection_post p ON p.created_at >= hour AND p.created_at < hour + interval '1 hour'
        LEFT JOIN (
            SELECT post_id, event_id FROM detection_topicpost m
            JOIN detection_topic t ON t.id = m.topic_id
            JOIN detection_event e ON e.id = t.event_id AND standing <> 'withdrawn'
        ) AS members ON post_id = p.id
        WHERE NOT is_retweet ORDER BY p.created_at, p.id
        """,
        {"hours": sorted(needed)},
        {**post_store.schema_of("created_at", "text", "place"), "truth": pl.String},
    )
    return _numbered(posts).with_columns(is_judged=pl.col("hour").is_in(hours))


def _numbered(posts: pl.DataFrame) -> pl.DataFrame:
    hour = pl.col("created_at").dt.truncate("1h").dt.epoch("s")
    return posts.with_columns(row=pl.int_range(pl.len()), hour=hour)
