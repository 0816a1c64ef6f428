"""Three ways to rank each hour's topics. None sees a post from a later hour.

Each takes posts in order of time, with `row`, `hour` (Unix time) and the columns that `features`
needs. It yields each hour with its topics, best first, as the rows of their posts of that hour.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime

import numpy as np
import polars as pl
from sklearn.decomposition import LatentDirichletAllocation

from detection.core.topics import rise, sparse, terms, verdict
from detection.core.topics.features import features
from detection.core.topics.rise import TermCounts
from detection.core.topics.sparse import Flags, Ints
from detection.core.topics.stream import Step, Stream
from detection.core.topics.texts import DAY_SECONDS, prepare
from detection.core.topics.window import CHATTER
from detection.pipelines.topics.topic_ranking import FASTEST_GROWING
from detection.sources.gazetteer import world

Rankings = Iterator[tuple[int, list[Ints]]]

LDA_TOPICS = 20
LDA_HOURS = 3
MIN_CLUSTER_POSTS = 3


def ours(posts: pl.DataFrame, keep: Flags, *, is_best: bool) -> Rankings:
    """Filter, cluster, and rank by unexpected posts and features."""
    kept = posts.filter(keep)
    days: dict[date, TermCounts] = {}
    for hour, step, members, held in _clustered(kept, is_best=is_best):
        day = datetime.fromtimestamp(hour, UTC).date()
        days[day] = days.get(day, TermCounts.from_bytes(b"")) + held
        if not members:
            continue
        baseline = {d: days[d] for d in rise.baseline_days(day, list(days))}
        signatures = [rise.signature(step.counts, row) for row in range(len(step.ids))]
        shares = rise.usual_shares(signatures, day, days[day], baseline)
        usual = dict(zip(step.ids.tolist(), shares.tolist(), strict=True))
        growing = sorted(members, key=lambda id_: -len(members[id_]) * (1 - usual[id_]))
        ranked = []
        for id_ in growing[:FASTEST_GROWING]:
            measured = features(posts[step.keys[step.topics == id_, 0]], world())
            voices = len(members[id_]) * (1 - measured.near_duplicates)
            ranked.append((verdict.hour_score(voices, usual[id_], measured.plausibility), id_))
        yield hour, [members[id_] for _, id_ in sorted(ranked, reverse=True)]


def cluster_first(posts: pl.DataFrame, keep: Flags, *, is_best: bool) -> Rankings:
    """Cluster every post, then classify the clusters, after Becker et al. (2011).

    The classifier is the event filter's vote over a cluster's posts. Of the hour's 20 largest
    clusters, those that it passes come first, and larger before smaller.
    """
    for hour, _, members, _ in _clustered(posts, is_best=is_best):
        largest = sorted(members.values(), key=len, reverse=True)[:FASTEST_GROWING]
        large = [rows for rows in largest if len(rows) >= MIN_CLUSTER_POSTS]
        yield hour, sorted(large, key=lambda rows: keep[rows].mean() < 0.5)


def pooled_lda(posts: pl.DataFrame) -> Rankings:
    """LDA on the last three hours' posts, pooled by place and hour, after Pan and Mitra (2011).

    A post with no place is a document of its own. Topics rank by their posts in the hour.
    """
    held, hours = terms.bags(posts["text"]).terms, posts["hour"].to_numpy()
    place = pl.col("place").fill_null(pl.col("row").cast(pl.String))
    pools = posts.select(pl.struct(place, "hour").rank("dense")).to_series().to_numpy()
    for hour in posts.filter("is_judged")["hour"].unique(maintain_order=True):
        recent = np.flatnonzero((hours <= hour) & (hours > hour - LDA_HOURS * 3600))
        columns = np.flatnonzero(held[recent].sum(axis=0) > 1)
        if not len(columns):
            continue
        distinct, documents = np.unique(pools[recent], return_inverse=True)
        lda = LatentDirichletAllocation(LDA_TOPICS, random_state=0)
        lda.fit(sparse.pooled(held[recent][:, columns], documents, len(distinct)))
        rows = recent[hours[recent] == hour]
        rows = rows[held[rows][:, columns].sum(axis=1) > 0]
        topics = lda.transform(held[rows][:, columns]).argmax(axis=1) if len(rows) else rows
        yield hour, sorted((rows[topics == t] for t in np.unique(topics)), key=len, reverse=True)


def _clustered(
    posts: pl.DataFrame, *, is_best: bool
) -> Iterator[tuple[int, Step, dict[int, Ints], TermCounts]]:
    """Yield each hour, its last step, each cluster's rows if it is judged, and its term counts."""
    stream, bags = Stream(is_best), prepare(posts["text"], world(), is_best=is_best)
    keys, hours = posts.select("row", "hour").to_numpy(), posts["hour"].to_numpy()
    days = posts["created_at"].dt.epoch("s").to_numpy() / DAY_SECONDS
    judged = set(posts.filter("is_judged")["hour"])
    for hour in np.unique(hours).tolist():
        rows = np.flatnonzero(hours == hour)
        steps = [stream.add(batch) for batch in stream.batches(keys, days, bags, rows)]
        for step in steps[-1:]:
            is_shown = (step.keys[:, 1] == hour) & (step.topics != CHATTER) & (hour in judged)
            own, topics = step.keys[is_shown, 0], step.topics[is_shown]
            members = {id_: own[topics == id_] for id_ in np.unique(topics).tolist()}
            yield hour, step, members, TermCounts.of(bags.terms[rows])
