"""Stable numbers for posts and authors. Stored rows depend on these staying as they are."""

from hashlib import blake2b

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest


def hash_authors(authors: pl.Series, key: bytes) -> pl.Series:
    """Return a keyed 64-bit hash of each author; null stays null."""
    names = authors.drop_nulls().unique()
    digests = b"".join(
        [blake2b(name, digest_size=8, key=key).digest() for name in names.cast(pl.Binary).to_list()]
    )
    hashes = pl.Series(np.frombuffer(digests, "<i8"))
    return authors.replace_strict(names, hashes, default=None, return_dtype=pl.Int64)


def identify(posts: pl.DataFrame) -> pl.DataFrame:
    """Add `id`, and an `external_id` where the source gave none. `author` is already hashed.

    Two rows are one post if their source id, time and words agree. The id alone would not do:
    spreadsheets round ids, and many files just number their rows. A post without an id gets
    one from its author, coordinates, time and words.
    """
    seconds = pl.col("created_at").dt.epoch("s")
    # Line ends, and the apostrophe that guards text from spreadsheets, change in transit.
    words = pl.col("text").str.replace_all("\r", "", literal=True).str.strip_chars("' \t\n")
    unnamed = posts["external_id"].is_null()
    where = (pl.col("lon", "lat") * 1e5).round().cast(pl.Int64)
    made_up = stable_hash(posts.filter(unnamed), pl.col("author"), where, seconds, words)
    names = "p" + made_up.reinterpret(signed=False).cast(pl.String)
    posts = posts.with_columns(posts["external_id"].clone().scatter(unnamed.arg_true(), names))
    return posts.with_columns(id=stable_hash(posts, pl.col("external_id"), seconds, words))


def stable_hash(rows: pl.DataFrame, *parts: pl.Expr) -> pl.Series:
    """Return 64 bits for each row. Polars' own hash may change from one version to the next."""
    joined = pl.concat_str([part.cast(pl.String).fill_null("") for part in parts], separator="\x1f")
    keys = rows.select(joined.cast(pl.Binary)).to_series().to_list()
    return pl.Series(np.fromiter(map(xxh3_64_intdigest, keys), np.uint64, len(keys)).view(np.int64))
