"""The columns of a table of posts, under the names that people and export tools give them."""

import tomllib
from pathlib import Path

import polars as pl

from detection.sources.tables import cells
from detection.sources.tables.bad_rows import about, flag
from detection.sources.tables.columns import Columns, ToolLayout
from detection.sources.tables.times import from_serial


def _inside_objects(names: str) -> str:
    outers = ("location", "geo", "coordinates", "geo.coordinates", "geo_location")
    return " ".join(f"{outer}.{name}" for outer in outers for name in names.split())


_SPELLINGS = {
    "created_at": "created_utc timestamp datetime posted_at created date_created published_at date "
    "time tweet_created_at created_time publish_time",
    "text": "full_text tweet_text tweet post_text content raw_content message body post "
    "comment comment_text comment_body caption",
    "full_text": "extended_tweet.full_text note_tweet.text note_post.text",
    "id": "post_id tweet_id status_id",
    "author": "author_id user_id_str user.id user author.did",
    "author_name": "username screen_name user_screen_name author.username handle from_user "
    "user.username user_handle",
    "lon": "lng long longitude " + _inside_objects("lon lng longitude"),
    "lat": "latitude " + _inside_objects("lat latitude"),
    "coordinates": "coordinates.coordinates geo.coordinates.coordinates coords_coords",
    "lat_lon": "lat_lng lat_long geo.coordinates",
    "box": "bbox geo.geo.bbox place.bounding_box.coordinates place.geo.bbox",
    "place": "place.full_name place_name geo.full_name",
    "place_type": "place.place_type geo.place_type",
    "profile_location": "user_location author.location location",
    "photo_lon": "photo_longitude gps_longitude",
    "photo_lat": "photo_latitude gps_latitude",
    "lang": "language",
    "time_zone": "tz",
    "is_retweet": "retweet is_rt is_repost",
    "referenced_tweets": "referenced_posts",
    "retweet_id": "referenced_tweets.retweeted.id retweeted_status.id retweeted_user_id "
    "retweet_status_id",
}
OTHER_NAMES = {name: tuple(spellings.split()) for name, spellings in _SPELLINGS.items()}
_LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))["layout"]
COLUMNS = Columns(
    required=("created_at", "text"),
    optional=(
        *("time", "time_zone", "title", "full_text", "id", "id_str", "author", "author_name"),
        *("lon", "lat", "coordinates", "lat_lon", "box", "box_by_axis", "place", "place_type"),
        *("profile_location", "photo_lon", "photo_lat", "placed_by", "precision", "lang"),
        *("is_retweet", "retweet_id", "referenced_tweets"),
    ),
    other_names=OTHER_NAMES,
    may_be_lists=("coordinates", "lat_lon", "box", "box_by_axis", "referenced_tweets"),
    fall_back=(
        *("author", "author_name", "lon", "lat", "coordinates", "box", "place", "place_type"),
        *("profile_location", "retweet_id"),
    ),
    stand_ins={
        **{"title": "text", "full_text": "text", "id_str": "id", "author_name": "author"},
        **{"box_by_axis": "box", "referenced_tweets": "is_retweet"},
    },
    layouts=tuple(ToolLayout(**layout) for layout in _LAYOUTS),
)

_TIME_OF_DAY = r"^\u200f?\d{1,2}(?::\d{2}|[.h]\d{2}(?:[.m]\d{2})?(?: |$)| ?[AaPp]\.?[Mm])"
_WHOLE_TIME = r"^[0-9]{9,}(?:\.[0-9]+)?$|[0-9]{4}.*[0-9]:[0-9]{2}|^[0-9/.-]{6,} [0-9]+:"
_REMOVED = ["[removed]", "[deleted]"]


def with_title(batch: pl.DataFrame) -> pl.DataFrame:
    """Put a post's title on a line above its text, unless the text begins with it."""
    if not batch["title"].count():
        return batch
    title, text = pl.col("title"), pl.when(~pl.col("text").is_in(_REMOVED)).then("text")
    joined = pl.when(text.str.starts_with(title)).then(text).otherwise(title + "\n" + text)
    return batch.with_columns(text=pl.coalesce(joined, text, title))


def with_time_of_day(batch: pl.DataFrame) -> pl.DataFrame:
    """Join a column of dates to a separate one of times. A time that is neither flags its row."""
    if not batch["time"].count():
        return batch
    # A workbook's date has a midnight after it, and its time of day has a day zero before it.
    date = pl.col("created_at").str.replace("[ T]00:00:00(?:\\.0+)?$", "")
    time = _with_colons(
        cells.known(pl.col("time").str.replace(r"^(?:1899-12-3[01]|1904-01-01) ", ""))
    )
    lacks_time = ~date.str.contains(r":|^[0-9]{9}|^[0-9]{5}[.,]") & (
        pl.col("time") != pl.col("created_at")
    )
    is_split, is_whole = time.str.contains(_TIME_OF_DAY), time.str.contains(_WHOLE_TIME)
    is_bad = lacks_time & ~is_split & ~is_whole
    return flag(batch, (is_bad, about("time", "is not a time of day, such as 09:30"))).with_columns(
        created_at=pl.when(lacks_time & is_split)
        .then(pl.coalesce(from_serial(date).dt.strftime("%F"), date) + " " + time)
        .when(lacks_time & is_whole)
        .then(time)
        .otherwise("created_at")
    )


def _with_colons(time: pl.Expr) -> pl.Expr:
    """Read `0930`, `930`, `093000`, an hour, or a spreadsheet's share of a day, such as `0.3958`.

    Spreadsheets drop leading zeros, so the column's longest number says what its digits are.
    """
    digits = time.str.extract(r"^([0-9]{1,6})(?:\.0|h| ?hrs?)?$")
    width = (digits.str.len_chars().max() + 1) // 2 * 2
    figures = digits.str.zfill(width).str.pad_end(6, "0").str.replace("(..)(..)(..)", "$1:$2:$3")
    seconds = (cells.number(time.str.extract(r"^(0[.,][0-9]{3,})$")) * 86_400).round().cast(int)
    return pl.coalesce(figures, pl.from_epoch(seconds, "s").dt.strftime("%T"), time)
