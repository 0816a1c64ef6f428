"""Stable numbers for posts and authors. Stored rows depend on these staying as they are."""

from hashlib import blake2b

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

# Ids that name their author, and what stands before the keyed hash that is kept in their place.
BLUESKY_PREFIX = "at-"
_NAMING_IDS = {"at://": BLUESKY_PREFIX, "https://": "web-", "http://": "web-"}
# Ids that no two posts share: those made here, and Twitter's unless a spreadsheet rounded them.
_UNIQUE_ID = r"^(?:(?:at-|web-|p)[0-9]{10,}|[0-9]{15,})$"
MADE_UP_ID = r"^p[0-9]{10,}$"
_ROUNDED_ID = r"^[0-9]+000$"


def identify(posts: pl.DataFrame, key: bytes) -> pl.DataFrame:
    """Hash `author` with the key. Add `id`, and an `external_id` where the source gave none.

    Two rows are one post if their source id, time and words agree. The id alone would not do:
    spreadsheets round ids, and many files just number their rows. A post without an id gets
    one from its author, coordinates, time and words, keyed because it will be shown.
    """
    seconds = pl.col("created_at").dt.epoch("s")
    # Line ends, and the apostrophe that guards text from spreadsheets, change in transit.
    words = pl.col("text").str.replace_all("\r", "", literal=True).str.strip_chars("' \t\n")
    unnamed = posts["external_id"].is_null()
    where = (pl.col("lon", "lat") * 1e5).round().cast(pl.Int64)
    made_up = keyed_hash(
        _joined(posts.filter(unnamed), pl.col("author"), where, seconds, words), key
    )
    names = "p" + made_up.reinterpret(signed=False).cast(pl.String)
    given = shown_ids(posts["external_id"], key)
    posts = posts.with_columns(given.scatter(unnamed.arg_true(), names))
    authors = posts["author"].drop_nulls().unique()
    return posts.with_columns(
        id=stable_hash(posts, pl.col("external_id"), seconds, words),
        author=pl.col("author").replace_strict(
            authors, keyed_hash(authors, key), default=None, return_dtype=pl.Int64
        ),
    )


def shown_ids(ids: pl.Series, key: bytes) -> pl.Series:
    """Return the ids as they are stored and shown. One that is already so stays as it is."""
    shown = ids.clone()
    for scheme, prefix in _NAMING_IDS.items():
        rows = ids.str.starts_with(scheme).arg_true()
        digests = keyed_hash(ids.gather(rows), key).reinterpret(signed=False)
        shown.scatter(rows, prefix + digests.cast(pl.String))
    return shown


def is_unique(shown_id: pl.Expr) -> pl.Expr:
    return shown_id.str.contains(_UNIQUE_ID) & ~shown_id.str.contains(_ROUNDED_ID)


def stable_hash(rows: pl.DataFrame, *parts: pl.Expr) -> pl.Series:
    """Return 64 bits for each row. Polars' own hash may change from one version to the next."""
    keys = _joined(rows, *parts).cast(pl.Binary).to_list()
    return pl.Series(np.fromiter(map(xxh3_64_intdigest, keys), np.uint64, len(keys)).view(np.int64))


def keyed_hash(texts: pl.Series, key: bytes) -> pl.Series:
    keyed, digests = blake2b(digest_size=8, key=key), []
    for text in texts.cast(pl.Binary).to_list():
        hasher = keyed.copy()  # Far cheaper than keying a new one.
        hasher.update(text)
        digests.append(hasher.digest())
    return pl.Series(np.frombuffer(b"".join(digests), "<i8"))


def _joined(rows: pl.DataFrame, *parts: pl.Expr) -> pl.Series:
    texts = [part.cast(pl.String).fill_null("") for part in parts]
    return rows.select(pl.concat_str(texts, separator="\x1f")).to_series()
