"""Erasing from the files of rejected rows that imports have left in the home, and purging them."""

import logging
import os
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

import polars as pl
from django.conf import settings

from detection.models.erasure import Erasure
from detection.pipelines.posts import removal
from detection.sources.posts import ids
from detection.sources.tables import cells

logger = logging.getLogger(__name__)

# A record that could not be parsed may have its id or author in any cell or JSON value.
_PIECE = r"""[^,;\t"{}]+"""


def written_before(stop: datetime) -> list[Path]:
    return [path for path in _files() if path.stat().st_mtime < stop.timestamp()]


def drop_erased(texts: Collection[str] = ()) -> None:
    """Drop the rows that name an erased post or author, or that have one of these texts.

    The caller holds `Lock.POSTS`, so no import is writing.
    """
    for path in _files():
        try:
            rows = pl.read_csv(path, infer_schema=False, glob=False)
            kept = rows.filter(~_is_erased(rows, texts))
        except pl.exceptions.PolarsError:
            logger.warning("%s has been edited, so nothing was erased from it; delete it", path)
            continue
        if len(kept) < len(rows):
            _replace(path, kept)


def _files() -> list[Path]:
    """The demo shares a home with real data, and imports nothing."""
    return [] if settings.DEMO else sorted((settings.HOME / "rejected").glob("*.csv"))


def _is_erased(rows: pl.DataFrame, texts: Collection[str]) -> pl.Series:
    pieces = pl.col("unread").fill_null("").str.extract_all(_PIECE)
    names = rows.select(pl.concat_list("id", "author", pieces).alias("name")).with_row_index()
    written = cells.unguarded(pl.col("name").str.strip_chars().str.normalize("NFC"))
    names = names.explode("name").with_columns(ids.unwrapped(written)).drop_nulls()
    barred = Erasure.objects.exclude(kind=Erasure.Kind.POST).values_list("digest", flat=True)
    digests = removal.digests(names["name"]), removal.digests(removal.shown_ids(names["name"]))
    wanted = pl.Series(list(barred), dtype=pl.Int64).implode()
    named = names["index"].filter(digests[0].is_in(wanted) | digests[1].is_in(wanted))
    has_text = cells.unguarded(pl.col("text")).is_in(list(texts)).fill_null(False)
    return rows.select(pl.int_range(pl.len()).is_in(named.implode()) | has_text).to_series()


def _replace(path: Path, rows: pl.DataFrame) -> None:
    """The file keeps its time, by which it is purged."""
    draft, before = path.with_suffix(".new"), path.stat()
    draft.touch(mode=0o600)
    rows.write_csv(draft)
    os.utime(draft, (before.st_atime, before.st_mtime))
    draft.replace(path)
