"""RSS and Atom."""

import codecs
import html
import io
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urljoin

import feedparser
import polars as pl

from detection.core.errors import UserError
from detection.sources.files import decoding
from detection.sources.files.input_file import InputFile
from detection.sources.tables.times import parse_times, respelt, with_times
from summaries.sources.articles import COLUMNS, checked, read_table

SUFFIXES = (".xml", ".rss", ".atom", ".rdf")
MAX_BYTES = 20_000_000
# References to surrogates, which some publishers write for emoji, stop feedparser.
_HALF_EMOJI = re.compile(
    rb"&#(?:55[3-9][0-9]{2}|56[0-9]{3}|57[0-3][0-9]{2}|[xX][dD][89a-fA-F]\w\w);"
)


def is_feed(file: InputFile) -> bool:
    return file.suffix in SUFFIXES


def read_file(file: InputFile, *, now: datetime) -> Iterator[pl.DataFrame]:
    """Yield the articles of a saved feed or a table."""
    if not is_feed(file):
        yield from read_table(file)
        return
    with file.open_bytes() as stream:
        data = stream.read(MAX_BYTES + 1)
    is_named = file.encoding != "utf-8"
    headers = {"content-type": f"application/xml; charset={file.encoding}"} if is_named else None
    yield parse_feed(data, file.name, now=now, headers=headers)


def parse_feed(
    data: bytes, name: str, *, now: datetime, headers: dict[str, str] | None = None
) -> pl.DataFrame:
    """Return the feed's entries as articles. One that gives no date is dated `now`."""
    if len(data) > MAX_BYTES:
        raise UserError(f"{name}: a feed may have at most {MAX_BYTES // 1_000_000} MB")
    feed = _parsed(data, name, headers)
    if not feed.get("version") or (feed.bozo and not feed.entries):
        raise UserError(f"{name}: not an RSS or Atom feed")
    rows = [
        (
            entry.get("published") or dict(entry).get("updated") or None,
            _plain(entry.get("title_detail")),
            _link(entry, feed.feed.get("link", "")),
            _plain(entry.get("summary_detail")),
            _plain(next(iter(entry.get("content", [])), None)),
            entry.get("id") or None,
        )
        for entry in feed.entries
    ]
    entries = pl.DataFrame(rows, dict.fromkeys((*COLUMNS.names, "guid"), pl.String), orient="row")
    entries = entries.with_columns(
        pl.col("url").str.replace_all("\0", "", literal=True),
        pl.col("published_at").fill_null(now.isoformat()),
        is_dated=pl.col("published_at").is_not_null(),
        row=pl.int_range(1, pl.len() + 1),
        line=pl.int_range(1, pl.len() + 1),
        problem=pl.lit(None, pl.String),
    )
    # Not feedparser's own dates: it reads the zones BST and CEST as UTC.
    return checked(with_times(entries, parse_times(respelt(entries["published_at"]), "UTC")))


def _parsed(data: bytes, name: str, headers: dict[str, str] | None) -> Any:
    """Given bytes that do not fit the stated encoding, feedparser takes any that they do fit."""
    # A declaration counts only at the very start.
    data = re.sub(rb"^(?:\xef\xbb\xbf|\s)+(?=<\?xml)", b"", _HALF_EMOJI.sub(b"", data))
    try:
        feed = feedparser.parse(io.BytesIO(data), response_headers=headers)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{name}: a damaged feed ({error})") from error
    used = feed.get("encoding", "").lower()
    stated = f"{headers} {data[:200].partition(b'?>')[0]!r}".lower()
    if not feed.get("version") or used.startswith("utf") or used in stated or data.isascii():
        return feed
    if not decoding.is_utf8(io.BytesIO(data)):
        raise UserError(
            f"{name}: the feed is not in the encoding that it states. "
            "For a saved one, name its encoding with --encoding cp1252"
        )
    return _parsed(codecs.decode(data, errors="replace").encode(), name, headers)


def _link(entry: Any, site: str) -> str | None:
    """Return its link, which may be relative to the feed's site, or else an id that is one."""
    link, guid = entry.get("link") or "", entry.get("id") or ""
    if not link or (link == guid and not guid.startswith("/")):
        return guid if link or re.match("(?i)https?://", guid) else None
    try:
        return link if "://" in link else urljoin(site, link)
    except ValueError:
        return link


def _plain(detail: Any) -> str | None:
    if not detail:
        return None
    text: str = detail.value
    if "html" in detail.type:
        text = html.unescape(re.sub(r"<[^<>]*>", " ", text))
    return " ".join(text.replace("\0", "").split()) or None
