"""Posts from files, networks and the API, as one kind of batch."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
from xxhash import xxh3_128_hexdigest

from detection.core.text.tokens import unless_ascii
from detection.sources.files import limits
from detection.sources.files.formats import Format, recognise
from detection.sources.files.input_file import Findings, InputFile
from detection.sources.guessing import likely_columns
from detection.sources.networks import exports, records
from detection.sources.posts import coordinates, escapes, ids
from detection.sources.posts.axes import AxisJudge
from detection.sources.posts.post_columns import COLUMNS, with_time_of_day, with_title
from detection.sources.tables import bad_rows, cells, json_rows, reading
from detection.sources.tables.bad_rows import flag
from detection.sources.tables.times import INSTANT, TimeReader, parse_times, with_times

SCHEMA = pl.Schema(
    {
        "created_at": INSTANT,
        **dict.fromkeys(("text", "external_id", "author", "lang"), pl.String()),
        "is_retweet": pl.Boolean(),
        **dict.fromkeys(("lon", "lat", "photo_lon", "photo_lat"), pl.Float64()),
        **dict.fromkeys(("place", "profile_location", "placed_by", "precision"), pl.String()),
    }
)
# An earlier or later time is a slip, such as a missing one saved as 1970.
EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
MAX_AHEAD = timedelta(days=1)

_GIVE_CORNERS = {layout.name for layout in COLUMNS.layouts if layout.point_is_corner}
_NO_RETWEET_ID = r"(?i)^(?:(?:0|-1)(?:\.0)?|false|no)$"
_COUNT = r"^(?:[2-9]|[1-9][0-9]+)(?:\.0)?$"
_SHORT_FIELDS = ("id", "author", "place", "profile_location", "lang")
_AS_WRITTEN = ("id", "created_at", "text", "author", "lon", "lat", "place", "lang")


def read_posts(file: InputFile, *, now: datetime) -> Iterator[pl.DataFrame]:
    """Yield batches of `SCHEMA` and `problems.MARKS` from one file, whatever its format."""
    if is_network_export(file):
        # A post is a small part of its JSON.
        for batch in exports.read(file, 4 * reading.BATCH_CHARACTERS):
            yield _typed_records(bad_rows.flag_stray_bytes(file, batch), now)
        return
    times, axes, found = TimeReader(file, "created_at", COLUMNS), AxisJudge(file), file.findings
    for batch in likely_columns.read_or_advise(file, COLUMNS):
        written = _prepared(escapes.unescaped(batch, found.header))
        rows = coordinates.without_corners(written, may_be_any=found.layout in _GIVE_CORNERS)
        posts = ids.without_shared(_typed(times.read(axes.mended(rows)), now))
        found.rounded_ids += written["id"].count() - posts["external_id"].count()
        if not found.written_digest:
            found.written_digest = _digest(written.select("id", "created_at", "text"))
            found.read_digest = _digest(posts.select("created_at", "lon", "lat"))
        yield posts


def is_network_export(file: InputFile) -> bool:
    """Whether it is a network's own JSON. One whose columns the user names is read as a table."""
    return not file.columns and recognise(file) is Format.JSON and exports.is_export(file)


def read_records(raw: Iterable[bytes | str], *, now: datetime) -> pl.DataFrame:
    """Return the posts in a network's JSON records or pages. `row` counts those from 1."""
    texts = list(raw)
    numbers = list(range(1, len(texts) + 1))
    return _typed_records(records.table(texts, numbers, numbers).rows, now)


def read_objects(
    objects: Iterable[object], *, now: datetime, time_zone: str = "UTC"
) -> pl.DataFrame:
    """Return a row for each decoded JSON object with the fields of a plain file."""
    batch, keys = json_rows.table(list(objects), COLUMNS, {})
    numbers = pl.int_range(1, len(batch) + 1, eager=True)
    batch = batch.with_columns(row=numbers, line=numbers)
    batch = _prepared(reading.as_fields(batch, COLUMNS, Findings(header=keys), all_names=True))
    return _typed(
        TimeReader(InputFile(Path("posts"), time_zone=time_zone), "created_at").read(batch), now
    )


def _typed_records(batch: pl.DataFrame, now: datetime) -> pl.DataFrame:
    batch = _prepared(reading.tidied(batch, COLUMNS))
    return _typed(with_times(batch, parse_times(batch["created_at"], "UTC")), now)


def _prepared(batch: pl.DataFrame) -> pl.DataFrame:
    """Settle each field that more than one column can give."""
    filled = (name for name in COLUMNS.optional if batch[name].count())
    batch = batch.with_columns(cells.known(pl.col(name)).alias(name) for name in filled)
    if batch["id"].str.contains("^x[0-9]{6}").any():  # R guards its authors' ids alike.
        batch = batch.with_columns(ids.unwrapped(batch["author"]))
    # Reddit gives one name to all the accounts that are gone.
    batch = batch.with_columns(pl.when(pl.col("author") != "[deleted]").then("author"))
    author = pl.coalesce(ids.sound(pl.col("author")), "author_name", "author")
    batch = with_time_of_day(batch).with_columns(
        id=ids.unwrapped(batch["id_str"].fill_null(batch["id"])),
        text=pl.coalesce("full_text", "text"),
        author=unless_ascii(author).str.normalize("NFC").fill_null(author),
    )
    return coordinates.with_numbers(with_title(batch)).with_columns(
        as_written=pl.struct(_AS_WRITTEN)
    )


def _typed(batch: pl.DataFrame, now: datetime) -> pl.DataFrame:
    created_at, text = pl.col("created_at"), pl.col("text")
    batch = flag(
        batch,
        (created_at < EARLIEST, f"created_at is before {EARLIEST.year}"),
        (created_at > now + MAX_AHEAD, "created_at is in the future"),
        (text.is_null(), "no text"),
        _too_long("text", limits.TEXT_CHARACTERS),
        *(_too_long(name, limits.FIELD_CHARACTERS) for name in _SHORT_FIELDS),
    )
    # Some tables count a post's retweets in a column of that name, and a 1 is then no mark.
    mark = pl.col("is_retweet")
    is_count = mark.str.starts_with("1") & mark.str.contains(_COUNT).any()
    is_retweet = pl.any_horizontal(
        cells.truth(mark) & ~is_count,
        ~pl.col("retweet_id").str.contains(_NO_RETWEET_ID),
        pl.col("referenced_tweets").str.contains(r"""["']type["']:\s*["']re(?:tweet|post)ed"""),
        text.str.contains(r"^'?RT @\w"),
    )
    batch = coordinates.located(batch).with_columns(is_retweet=is_retweet.fill_null(False))
    marks = (name for name in bad_rows.MARKS if name in batch.columns)
    return batch.with_columns(external_id=ids.sound(pl.col("id"))).select(*marks, *SCHEMA)


def _too_long(column: str, limit: int) -> tuple[pl.Expr, str]:
    return pl.col(column).str.len_chars() > limit, f"{column} has over {limit:,} characters"


def _digest(rows: pl.DataFrame) -> str:
    return xxh3_128_hexdigest(rows.head(1_000).write_csv().encode())
