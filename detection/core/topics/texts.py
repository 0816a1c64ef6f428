"""From texts to topics, with no database."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.geotag import Geotagger
from detection.core.text.numbered import Numbered
from detection.core.topics import terms
from detection.core.topics.sparse import Floats, Ints
from detection.core.topics.stream import Stream, final_ids
from detection.core.topics.window import CHATTER

DAY_SECONDS = 86_400
_BATCH_POSTS = 50_000

Each = Callable[[Callable[[Ints], terms.Bags], Iterable[Ints]], Iterable[terms.Bags]]


def prepare(texts: pl.Series, world: Gazetteer, *, is_best: bool) -> terms.Bags:
    """Under `best`, the town and the country that a text names are terms too.

    What sets two floods apart is where they are, however each post spells it.
    """
    distinct, copy_of = distinct_texts(texts)
    bags = terms.bags(distinct)
    if is_best:
        named = Geotagger(world).named_in_texts(distinct)
        ids = named.unpivot(["town", "country"], index="row").drop_nulls()
        bags = terms.with_places(bags, ids["row"].to_numpy(), ids["value"].to_numpy())
    return bags.take(copy_of)


def distinct_texts(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """Return the distinct texts, and which each is. Much of a real stream is retweets."""
    numbered = Numbered.of(texts.implode())
    return numbered.distinct, numbered.at


def cluster_texts(
    texts: pl.Series, times: pl.Series, world: Gazetteer, *, is_best: bool = True, each: Each = map
) -> pl.Series:
    """Return each text's topic, numbered from 1 as they first appear, or null if it is in none.

    If the times are null, the texts are in the order of the stream. `each` maps batches to their
    terms, and may work ahead of the clustering.
    """
    days = (times.dt.epoch("s") / DAY_SECONDS).fill_null(0).to_numpy()
    order = np.argsort(days, kind="stable")
    batches = [order[start : start + _BATCH_POSTS] for start in range(0, len(order), _BATCH_POSTS)]
    prepared = each(lambda rows: prepare(texts.gather(rows), world, is_best=is_best), batches)
    stream, topics = Stream(is_best), np.full(len(texts), CHATTER)
    merges: dict[int, int] = {}
    for rows, bags in zip(batches, prepared, strict=True):
        feed(stream, bags, rows, days[rows], topics, merges)
    ids = pl.Series(final_ids(topics, merges)).replace(CHATTER, None)
    seen = ids.drop_nulls().unique(maintain_order=True)
    return ids.replace(seen, pl.Series(np.arange(len(seen)) + 1))


def feed(
    stream: Stream, bags: terms.Bags, rows: Ints, days: Floats, topics: Ints, merges: dict[int, int]
) -> None:
    """Cluster posts, writing their topics into these rows of `topics`, and noting any merges."""
    keys = np.column_stack([rows, rows])
    for batch in stream.batches(keys, days, bags, np.arange(len(rows))):
        step = stream.add(batch)
        merges |= step.merges
        topics[step.keys[:, 0]] = step.topics
