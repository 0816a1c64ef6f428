"""News in another language than an event's posts, with which it can share no words."""

from collections.abc import Sequence

import polars as pl

from detection.core.geo.geotag import Geotagger
from detection.core.keywords import SENTIMENT_ALIASES, matcher_of
from summaries.core.reading import read


def naming_group(articles: pl.DataFrame, aliases: Sequence[str]) -> pl.DataFrame:
    """Return the articles whose `title` holds one of a group's words, in any language."""
    matcher = matcher_of({0: [alias for alias in aliases if alias not in SENTIMENT_ALIASES]})
    return articles[matcher.match(articles["title"])["row"]] if len(articles) else articles


def in_other_languages(
    articles: pl.DataFrame, posts: pl.Series, place_id: int, geotagger: Geotagger
) -> list[int]:
    """Return the `id`s of the articles whose `title` names this place, or one within it, and is in
    none of the posts' languages. Those in their languages have to resemble them.
    """
    if articles.is_empty():
        return []
    named = geotagger.named_in_texts(articles["title"])
    here = named.filter(pl.any_horizontal(pl.col("id", "town", "region") == place_id))
    if (articles := articles[here["row"].unique().sort()]).is_empty():
        return []
    is_other = ~read(pl.concat([posts, articles["title"]])).in_language_of_first(len(posts))
    return (
        articles.filter(is_other).unique("title", keep="first", maintain_order=True)["id"].to_list()
    )
