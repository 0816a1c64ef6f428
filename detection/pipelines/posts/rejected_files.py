"""Erasing from the files of rejected rows that imports have left in the home, and purging them."""

import logging
import os
from datetime import datetime
from pathlib import Path

import polars as pl
from django.conf import settings
from django.utils import timezone

from detection.core.fingerprints import opening
from detection.models.erasure import Erasure
from detection.pipelines.posts import barring
from detection.sources.posts import ids
from detection.sources.tables import cells

logger = logging.getLogger(__name__)

# A record that could not be parsed may have its id or author in any cell or JSON value.
_PIECE = r"""[^,;\t"{}]+"""


def written_before(stop: datetime) -> list[Path]:
    paths = _files() + _files(".new")
    return [path for path in paths if path.stat().st_mtime < stop.timestamp()]


def drop_erased(posts: pl.DataFrame | None = None) -> None:
    """Drop the rows that name an erased post or author, or that copy one of these posts.

    The caller holds `Lock.POSTS`, so no import is writing.
    """
    for killed_draft in _files(".new"):
        killed_draft.unlink()
    for path in _files():
        try:
            rows = pl.read_csv(path, infer_schema=False, glob=False)
            kept = rows.filter(~_is_erased(rows, posts))
        except pl.exceptions.PolarsError:
            logger.warning("%s has been edited, so nothing was erased from it; delete it", path)
            continue
        if len(kept) < len(rows):
            _replace(path, kept)


def _files(suffix: str = ".csv") -> list[Path]:
    """The demo shares a home with real data, and imports nothing."""
    return [] if settings.DEMO else sorted((settings.HOME / "rejected").glob(f"*{suffix}"))


def _is_erased(rows: pl.DataFrame, posts: pl.DataFrame | None) -> pl.Series:
    pieces = pl.col("unread").fill_null("").str.extract_all(_PIECE)
    names = rows.select(pl.concat_list("id", "author", pieces).alias("name")).with_row_index()
    written = cells.unguarded(pl.col("name").str.strip_chars().str.normalize("NFC"))
    names = names.explode("name").with_columns(written).drop_nulls()
    names = pl.concat([names, names.with_columns(ids.unwrapped(names["name"]))])
    is_post = barring.is_barred(
        Erasure.Kind.NAME, barring.digests(barring.shown_ids(names["name"]))
    )
    named = names["index"].filter(is_post | barring.is_erased_author(names["name"]))
    erased = pl.int_range(len(rows), eager=True).is_in(named.implode())
    text = cells.unguarded(pl.coalesce("text", "unread"))
    rows = rows.select(
        id=pl.int_range(pl.len()),
        text=text,
        author=cells.unguarded(pl.col("author")),
        is_retweet=pl.lit(False),
        created_at=pl.lit(timezone.now()),
    )
    erased |= rows["id"].is_in(barring.quoting_erased(rows))
    if posts is None:
        return erased
    # The same words under another author's name are that person's own.
    is_theirs = barring.digests(rows["author"].fill_null("")).is_in(posts["author"].implode())
    words = opening(pl.col("text"))
    has_words = rows.select(words.is_in(posts.select(words.implode()).to_series())).to_series()
    return erased | (has_words & (is_theirs | rows["author"].is_null())).fill_null(False)


def _replace(path: Path, rows: pl.DataFrame) -> None:
    """The file keeps its time, by which it is purged."""
    draft, before = path.with_suffix(".new"), path.stat()
    draft.touch(mode=0o600)
    rows.write_csv(draft)
    os.utime(draft, (before.st_atime, before.st_mtime))
    draft.replace(path)
