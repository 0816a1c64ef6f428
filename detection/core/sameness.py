"""Whether two rows are one post, though exports or readings changed its text or its time.

Frames have the columns of stored posts. Each function returns the `id` of a new row with the
`stored_id` of the post that it repeats.
"""

from datetime import timedelta

import polars as pl

from detection.core import identity
from detection.core.fingerprints import opening

# The clocks of two zones differ by no more than this, and by whole quarters of an hour.
REACH = timedelta(hours=26)
_QUARTER_SECONDS = 900
# Daily files may number their rows alike, so such an id reaches only as far as a zone from UTC.
_NUMBERED_REACH = timedelta(hours=14)
# An id that more posts have is a row's number, or was rounded beyond use.
MOST_NAMESAKES = 20
# A row's number, or a long id whose end a spreadsheet has rounded.
_WEAK_ID = r"^(?:[0-9]{1,6}|[0-9]+000)$"
_LEAST_LETTERS, _TELLING_LETTERS = 10, 25
_NEAR_DEGREES = 0.1
_CUT_END = r"(?:\s(?:h|ht|htt|https?:?/?)|&#?\w*)(?:…|\.\.\.)?$"
# How Python and R print bytes and characters.
_ESCAPE = r"""^b['"]|\\x[0-9a-f]{2}|\\u[0-9a-f]{4}|<U\+[0-9A-F]+>|<[0-9a-f]{2}>"""


def may_be_same() -> pl.Expr:
    """Whether rows with one `external_id` can be one post, by `created_at` and `stored_at`."""
    time, other = pl.col("created_at"), pl.col("stored_at")
    gap = (time - other).abs()
    past = gap.dt.total_seconds() % _QUARTER_SECONDS
    lacks_seconds = (time.dt.second() == 0) | (other.dt.second() == 0)
    is_shift = (past == 0) | (lacks_seconds & ~past.is_between(60, _QUARTER_SECONDS - 60))
    is_unique = identity.is_unique(pl.col("external_id"))
    return (is_unique & (gap <= REACH)) | (is_shift & (gap <= _NUMBERED_REACH))


def namesakes(pairs: pl.DataFrame) -> pl.DataFrame:
    """Choose among pairs that `may_be_same`, where the stored post's columns begin `stored_`.

    A network's id is enough, unless both the author and the words differ, as when it was rounded
    to a float. Any other id needs the same words, as far as the shorter text goes, and no other
    author. A weak one also needs no other place, and the same author or telling words.
    """
    texts = pl.col("text", "stored_text").str.replace(_CUT_END, "")
    words, other, name = pl.col("text"), pl.col("stored_text"), pl.col("external_id")
    letters = pl.min_horizontal(words.str.len_chars(), other.str.len_chars())
    is_cut = words.str.starts_with(other) | other.str.starts_with(words)
    agree = (words == other) | (is_cut & (letters >= _LEAST_LETTERS))
    same_author = pl.col("author") == pl.col("stored_author")
    apart = pl.max_horizontal((pl.col(c) - pl.col(f"stored_{c}")).abs() for c in ("lon", "lat"))
    is_borne_out = (apart <= _NEAR_DEGREES).fill_null(True) & same_author.fill_null(
        letters >= _TELLING_LETTERS
    )
    is_same = (
        pl.when(identity.is_unique(name))
        .then(agree | same_author.fill_null(True))
        .otherwise(
            agree & same_author.fill_null(True) & (is_borne_out | ~name.str.contains(_WEAK_ID))
        )
    )
    chosen = pairs.with_columns(texts).with_columns(opening(words), opening(other)).filter(is_same)
    return chosen.select("id", "stored_id").unique("id", keep="first")


def rereadings(posts: pl.DataFrame, stored: pl.DataFrame, time_zone: str) -> pl.DataFrame:
    """Pair rows, one to one, with the posts that an earlier way of reading them may have given.

    That may have left escapes in the text, dropped a title or a body, ignored a zone, or lost the
    time of day. Ids, authors and places may have been missed, so only two ids that differ count.
    """
    text, time = pl.col("text"), pl.col("created_at")
    local, seconds, always = time.dt.convert_time_zone(time_zone), time.dt.epoch("s"), pl.lit(True)
    plain = opening(text.str.replace_all(_ESCAPE + r"|[^\x00-\x7f]", "") + "x")
    name = pl.col("external_id")
    wordings = [
        (name, name.str.strip_prefix("x"), name.str.starts_with("x")),  # R's guard was kept.
        (opening(text), opening(text), always),
        (opening(text.str.replace(r"^[^\n]*\n", "")), opening(text), always),
        (opening(text.str.extract(r"^[^\n]*", 0)), opening(text), always),
        (plain, plain, text.str.contains(_ESCAPE)),
    ]
    timings = [
        (seconds, always),
        (seconds % _QUARTER_SECONDS, always),
        (local.dt.date(), local == local.dt.truncate("1d")),
    ]
    found = []
    for words, stored_words, has_wording in wordings:
        posts = posts.with_columns(words=words)
        stored = stored.with_columns(words=stored_words)
        for when, has_timing in timings:
            found.append(_in_order(posts, stored.filter(has_wording & has_timing), when))
            posts = posts.join(found[-1], on="id", how="anti")
            stored = stored.join(found[-1], left_on="id", right_on="stored_id", how="anti")
    return pl.concat(found)


def _in_order(posts: pl.DataFrame, stored: pl.DataFrame, when: pl.Expr) -> pl.DataFrame:
    """Among those with the same `words` and `when`, pair the first with the first, and so on."""
    new, old = (
        rows.sort("created_at", "external_id")
        .with_columns(when=when)
        .with_columns(turn=pl.int_range(pl.len()).over("words", "when"))
        for rows in (posts, stored)
    )
    ids = pl.col("external_id"), pl.col("external_id_right")
    is_made_up = pl.any_horizontal(name.str.contains(identity.MADE_UP_ID) for name in ids)
    is_near = (pl.col("created_at") - pl.col("created_at_right")).abs() <= REACH
    pairs = new.join(old, on=["words", "when", "turn"])
    return pairs.filter(is_near & (is_made_up | ids[1].str.ends_with(ids[0]))).select(
        "id", stored_id="id_right"
    )
