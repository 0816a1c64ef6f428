"""A batch of posts to its matches: keywords and sentiment, then the filter, then the area."""

from dataclasses import dataclass

import polars as pl

from detection.core.areas.hulls import Locator
from detection.core.filters import linear
from detection.core.keywords import Matcher

MATCH_COLUMNS = ["group_id", "area_id", "created_at", "post_id", "author", "kept"]


@dataclass(frozen=True)
class Annotator:
    matcher: Matcher
    filtered_groups: list[tuple[linear.Filter, list[int]]]
    locator: Locator

    def annotate(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Return `MATCH_COLUMNS` for each post and group that it mentions. Retweets have none."""
        originals = posts.filter(~pl.col("is_retweet")).with_row_index("row")
        matches, tokens = self.matcher.match_and_tokenise(originals["text"], originals["lang"])
        kept = pl.repeat(True, len(matches), eager=True)
        for noise_filter, group_ids in self.filtered_groups:
            judged = matches["group_id"].is_in(group_ids).arg_true()
            rows = matches["row"][judged].to_numpy()
            scores = noise_filter.score(tokens.take(rows), originals["lang"][rows])
            kept.scatter(judged, linear.keeps(scores))
        return (
            matches.with_columns(kept=kept)
            .join(with_areas(originals, self.locator), on="row")
            .rename({"id": "post_id"})
            .select(MATCH_COLUMNS)
        )


def with_areas(posts: pl.DataFrame, locator: Locator) -> pl.DataFrame:
    return posts.with_columns(area_id=locator.locate_posts(posts))
