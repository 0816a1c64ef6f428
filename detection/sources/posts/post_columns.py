"""The columns of a table of posts, under the names that people and export tools give them."""

import polars as pl

from detection.sources.networks.twitter import ENTITIES
from detection.sources.tables import cells
from detection.sources.tables.columns import Columns, fold


def _inside_objects(names: str) -> str:
    outers = ("location", "geo", "coordinates")
    return " ".join(f"{outer}.{name}" for outer in outers for name in names.split())


_SPELLINGS = {
    "created_at": "timestamp datetime posted_at created date_created published_at date time",
    "text": "full_text tweet_text tweet post_text content raw_content message body post",
    "full_text": "extended_tweet.full_text note_tweet.text",
    "id": "post_id tweet_id status_id",
    "author": "author_id user_id_str user_id user author.did",
    "author_name": "username screen_name user_screen_name author.username handle",
    "lon": "lng long longitude " + _inside_objects("lon lng longitude"),
    "lat": "latitude " + _inside_objects("lat latitude"),
    "coordinates": "coordinates.coordinates geo.coordinates.coordinates coords_coords",
    "box": "bbox geo.geo.bbox place.bounding_box.coordinates",
    "place": "place_full_name place_name geo.full_name",
    "place_type": "place.place_type geo.place_type",
    "profile_location": "user_location author.location location",
    "photo_lon": "photo_longitude gps_longitude",
    "photo_lat": "photo_latitude gps_latitude",
    "lang": "language",
    "retweet_id": "referenced_tweets.retweeted.id retweeted_status.id retweeted_user_id",
}
OTHER_NAMES = {name: tuple(spellings.split()) for name, spellings in _SPELLINGS.items()}
COLUMNS = Columns(
    required=("created_at", "text"),
    optional=(
        *("time", "full_text", "id", "id_str", "author", "author_name", "lon", "lat"),
        *("coordinates", "box", "place", "place_type", "profile_location", "photo_lon"),
        *("photo_lat", "placed_by", "precision", "lang", "is_retweet", "retweet_id"),
        "referenced_tweets",
    ),
    other_names=OTHER_NAMES,
    may_be_lists=("coordinates", "box", "referenced_tweets"),
)

_TIME_OF_DAY = r"^\u200f?\d{1,2}(?::\d{2}|[.h]\d{2}(?:[.m]\d{2})?(?: |$)| ?[AaPp]\.?[Mm])"

# A column that gives away which tool wrote a table, and so how its text is escaped.
_TWARC = {"twarcversion", "publicmetricsretweetcount"}
_TWITTER = {"tweetid", "tweeturl", "statusid", "idstr", "retweetcount", *_TWARC}
# The columns that export_posts writes together, and those of a file of rejected rows.
_OURS = ({"isretweet", "precision", "area"}, {"reason", "unread"})


def unescaped(batch: pl.DataFrame, header: list[str]) -> pl.DataFrame:
    """Undo what the tool that wrote this header does to text. Other tables stay as written."""
    names, text = set(map(fold, header)), pl.col("text", "full_text")
    if names & _TWARC:
        text = text.str.replace_all(r"\n", "\n", literal=True).str.strip_chars()
    if names & _TWITTER:
        text = text.str.replace_many(ENTITIES)
    if any(ours <= names for ours in _OURS):
        text = cells.unguarded(pl.col("text", "place", "author", "lon", "lat"))
    return batch.with_columns(text)


def with_time_of_day(batch: pl.DataFrame) -> pl.DataFrame:
    """Join a column of dates to a separate one of times."""
    if not batch["time"].count():
        return batch
    # A workbook's date has a midnight after it, and its time of day has a day zero before it.
    date = pl.col("created_at").str.strip_suffix(" 00:00:00")
    time = pl.col("time").str.replace(r"^(?:1899-12-3[01]|1904-01-01) ", "")
    is_split = time.str.contains(_TIME_OF_DAY) & ~date.str.contains(":", literal=True)
    joined = pl.when(is_split).then(date + " " + time).otherwise("created_at")
    return batch.with_columns(created_at=joined)
