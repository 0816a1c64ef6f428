"""How a file of posts was understood, in words."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from detection.core.errors import printable
from detection.pipelines.posts.importing import why_no_posts
from detection.sources.files.input_file import InputFile
from detection.sources.guessing import likely_columns
from detection.sources.posts.post_files import Contents, OnRejected, good_posts

_SHOWN_POSTS = 3
_SHOWN_FILES = 10
_SHOWN_COLUMNS = 6
_ORDERS = {"dmy": "day first", "mdy": "month first"}


def remarks(contents: Contents) -> list[str]:
    """Return what a user should know of an import, beyond its counts."""
    swapped = [file.name for file in contents.files if file.findings.has_swapped_axes]
    lines = [
        *_first([f"Passed over {cause}" for cause in contents.passed_over]),
        *_first([f"In {name}, lat holds longitudes: the axes were swapped." for name in swapped]),
        *_first(list(dict.fromkeys(filter(None, map(_overlooked, contents.files))))),
    ]
    if rounded := sum(file.findings.rounded_ids for file in contents.files):
        lines.append(f"Ids rounded by a spreadsheet, and replaced with new ones: {rounded:,}.")
    if others := sum(file.findings.other_records for file in contents.files):
        lines.append(f"Records that are not posts, such as likes and deletes: {others:,}.")
    if gone := sum(file.findings.withdrawn_posts for file in contents.files):
        lines.append(f"Posts left out because the file deletes or replaces them: {gone:,}.")
    return list(map(printable, lines))


def preview(source: InputFile, *, now: datetime, on_rejected: OnRejected) -> list[str]:
    """Read the whole source as an import would, and describe it. This needs no database."""
    contents, tallies = Contents(), []
    examples: list[dict[str, Any]] = []
    for posts in good_posts(source, contents, on_rejected, now=now):
        tallies.append(_tally(posts))
        examples += posts.head(_SHOWN_POSTS - len(examples)).to_dicts()
    if not tallies:
        raise source.error(why_no_posts(contents))
    zone = ZoneInfo(source.time_zone)
    lines = [
        *(line for file in contents.files[:_SHOWN_FILES] for line in _layout(file)),
        *([f"{len(contents.files):,} files in all"] if len(contents.files) > 1 else []),
        *_totals(pl.concat(tallies), contents.rejected, zone),
        *(f"  {remark}" for remark in remarks(contents)),
        "  The first posts:",
        *(
            f"    {post['created_at'].astimezone(zone):%Y-%m-%d %H:%M:%S %Z} | "
            f"{_where(post['lon'], post['lat'], post['place'])} | {post['text'][:100]}"
            for post in examples
        ),
    ]
    return list(map(printable, lines))


def _overlooked(file: InputFile) -> str:
    kinds = list(likely_columns.overlooked(file.findings).items())[:_SHOWN_COLUMNS]
    named = "; ".join(f'"{name[:60]}", which looks like {kind}' for name, kind in kinds)
    return named and f"Ignored: {named}. To read one, name it with --column."


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - _SHOWN_FILES
    return lines[:_SHOWN_FILES] + ([f"The same goes for {rest:,} more files."] if rest > 0 else [])


def _layout(file: InputFile) -> Iterator[str]:
    found = file.findings
    yield f"{file.name}: {found.format}" + (f", read as {found.layout}" if found.layout else "")
    if found.columns:
        owns = {ours: " and ".join(cells) for ours, cells in found.sources.items()}
        used = (ours if ours == own else f"{own} as {ours}" for ours, own in owns.items())
        yield f"  Columns: {', '.join(used)}"
        read = {cell for cells in found.sources.values() for cell in cells}
        if ignored := [name for name in found.header if name not in read]:
            yield f"  Ignored: {', '.join(ignored)[:1_000]}"
        order = f"; dates have the {_ORDERS[found.date_order]}" if found.date_order else ""
        yield f"  A time that names no zone is in {file.time_zone}{order}"


def _tally(posts: pl.DataFrame) -> pl.DataFrame:
    ranged = pl.col("created_at", "lon", "lat")
    return posts.select(
        pl.len(),
        pl.col("is_retweet").sum(),
        pl.col("lon", "place", "profile_location", "author").count(),
        ranged.min().name.prefix("least_"),
        ranged.max().name.prefix("most_"),
    )


def _totals(tallies: pl.DataFrame, rejected: int, zone: ZoneInfo) -> Iterator[str]:
    least, most = pl.selectors.starts_with("least_"), pl.selectors.starts_with("most_")
    total = tallies.select(least.min(), most.max(), (~least & ~most).sum()).row(0, named=True)
    first, last = (total[f"{end}_created_at"].astimezone(zone) for end in ("least", "most"))
    yield (
        f"  Posts: {total['len']:,}, from {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M} "
        f"({zone}). Rejected rows: {rejected:,}"
    )
    yield (
        "  Retweets: {is_retweet:,}. With an author: {author:,}; coordinates: {lon:,}; "
        "a place name: {place:,}; a profile's location: {profile_location:,}"
    ).format(**total)
    if total["lon"]:
        yield (
            "  Longitudes {least_lon:.2f} to {most_lon:.2f}, "
            "latitudes {least_lat:.2f} to {most_lat:.2f}"
        ).format(**total)


def _where(lon: float | None, lat: float | None, place: str | None) -> str:
    point = None if lon is None else f"lon {lon:.2f}, lat {lat:.2f}"
    return ", ".join(filter(None, (place, point))) or "no place"
