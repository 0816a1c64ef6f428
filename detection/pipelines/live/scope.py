"""Which posts a source stores."""

from collections.abc import Callable

import polars as pl

from detection.core.geo.scope import Scope as PlaceScope
from detection.core.keywords import matcher_of
from detection.core.languages import identify
from detection.models.source import Source
from detection.pipelines.places import region

Scope = Callable[[pl.DataFrame], pl.DataFrame]


def places_of(source: Source) -> PlaceScope | None:
    """Return its own places with the region's, if it has either."""
    has_places = source.places or source.region
    return region.load_scope(source.places, source.region) if has_places else None


def load_scope(source: Source) -> Scope:
    """Return a function that keeps the posts that fit each part of the source's scope."""
    matcher = matcher_of({0: source.keywords}) if source.keywords else None
    places = places_of(source)

    def keep(posts: pl.DataFrame) -> pl.DataFrame:
        if source.languages:
            spoken = identify.tagged(posts["lang"])
            wanted = identify.codes_in(",".join(source.languages))
            posts = posts.filter(spoken.list.eval(pl.element().is_in(wanted)).list.any())
        if matcher and len(posts):
            posts = posts[matcher.match(posts["text"], posts["lang"])["row"]]
        if places and len(posts):
            posts = posts.filter(places.holds(posts))
        return posts

    return keep
