"""RSS and Atom."""

import html
import io
import re
from datetime import datetime
from typing import Any

import feedparser
import polars as pl

from detection.core.errors import UserError
from detection.sources.tables.times import parse_times, with_times
from summaries.sources.articles import COLUMNS, checked

SUFFIXES = (".xml", ".rss", ".atom", ".rdf")
MAX_BYTES = 20_000_000
# References to surrogates, which some publishers write for emoji, stop feedparser.
_HALF_EMOJI = re.compile(
    rb"&#(?:55[3-9][0-9]{2}|56[0-9]{3}|57[0-3][0-9]{2}|[xX][dD][89a-fA-F]\w\w);"
)


def parse_feed(
    data: bytes, name: str, *, now: datetime, headers: dict[str, str] | None = None
) -> pl.DataFrame:
    """Return the feed's entries as articles. One that gives no date is dated `now`."""
    if len(data) > MAX_BYTES:
        raise UserError(f"{name}: a feed may have at most {MAX_BYTES // 1_000_000} MB")
    try:
        feed = feedparser.parse(io.BytesIO(_HALF_EMOJI.sub(b"", data)), response_headers=headers)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{name}: a damaged feed ({error})") from error
    if not feed.get("version") or (feed.bozo and not feed.entries):
        raise UserError(f"{name}: not an RSS or Atom feed")
    rows = [
        (
            entry.get("published") or dict(entry).get("updated") or None,
            _plain(entry.get("title_detail")),
            entry.get("link") or None,
            _plain(entry.get("summary_detail")),
            _plain(next(iter(entry.get("content", [])), None)),
        )
        for entry in feed.entries
    ]
    entries = pl.DataFrame(rows, dict.fromkeys(COLUMNS.names, pl.String), orient="row")
    entries = entries.with_columns(
        pl.col("url").str.replace_all("\0", "", literal=True),
        pl.col("published_at").fill_null(now.isoformat()),
        is_dated=pl.col("published_at").is_not_null(),
        row=pl.int_range(1, pl.len() + 1),
        line=pl.int_range(1, pl.len() + 1),
        problem=pl.lit(None, pl.String),
    )
    # Not feedparser's own dates: it reads the zones BST and CEST as UTC.
    return checked(with_times(entries, parse_times(entries["published_at"], "UTC")))


def _plain(detail: Any) -> str | None:
    if not detail:
        return None
    text: str = detail.value
    if "html" in detail.type:
        text = html.unescape(re.sub(r"<[^<>]*>", " ", text))
    return " ".join(text.replace("\0", "").split()) or None
