"""What a group's aliases would match, before it is saved."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from detection.core.aliases import EXCEPT
from detection.core.keywords import Matcher
from detection.pipelines.posts import recent_posts

POSTS = 20_000
EXAMPLES = 10


@dataclass(frozen=True)
class Preview:
    searched: int
    since: datetime | None
    matched: int
    by_alias: list[tuple[str, int]]  # In the order given, without the exceptions.
    examples: list[dict[str, object]]  # `created_at`, `id` and `text`, newest first.


def preview(aliases: list[str]) -> Preview:
    """Match the latest `POSTS` posts, with no filter. The examples take each alias in turn."""
    posts = recent_posts.latest(POSTS)
    exceptions = [alias for alias in aliases if alias.startswith(EXCEPT)]
    counted = [alias for alias in aliases if alias not in exceptions]
    hits = posts[Matcher({0: aliases}).match(posts["text"], posts["lang"])["row"]]
    apart = Matcher({n: [alias, *exceptions] for n, alias in enumerate(counted)})
    each = apart.match(hits["text"], hits["lang"])
    counts = dict(each["group_id"].value_counts().iter_rows())
    in_turn = each.sort(pl.col("row").rank().over("group_id"), "group_id")["row"]
    examples = hits[in_turn].unique("text", keep="first", maintain_order=True).head(EXAMPLES)
    return Preview(
        searched=len(posts),
        since=posts["created_at"][-1] if len(posts) else None,
        matched=len(hits),
        by_alias=[(alias, counts.get(n, 0)) for n, alias in enumerate(counted)],
        examples=examples.drop("lang").sort("created_at", descending=True).to_dicts(),
    )
