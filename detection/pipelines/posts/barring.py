"""Remembering, as hashes, what was erased, and knowing it when it comes again."""

from collections.abc import Sequence
from datetime import timedelta

import polars as pl
from django.db.models.functions import Left

from detection.core import fingerprints, identity
from detection.models import Installation, Post
from detection.models.erasure import Erasure
from detection.pipelines.db import bulk

Kind = Erasure.Kind
# Where to look for someone else who wrote the words of a retweet.
_ORIGINAL_WITHIN = timedelta(days=28)
_ORIGINAL_CHARACTERS = 20


def hashing_key() -> bytes:
    return bytes(Installation.load().author_key)


def identified(rows: pl.DataFrame, key: bytes) -> pl.DataFrame:
    """Give a source's rows their ids and hashes. `author_name` is kept only for `is_erased`."""
    return identity.identify(rows.with_columns(author_name="author"), key)


def without_names(rows: pl.DataFrame) -> pl.DataFrame:
    """Identify the rows, and drop both their authors' names and the rows that those bar."""
    if Erasure.objects.filter(kind=Kind.AUTHOR).exists():
        rows = rows.filter(~is_erased_author(rows["author"]))
    return identity.identify(rows, hashing_key())


def shown_ids(external_ids: Sequence[str] | pl.Series) -> pl.Series:
    return identity.shown_ids(pl.Series(external_ids, dtype=pl.String), hashing_key())


def digests(texts: Sequence[str] | pl.Series) -> pl.Series:
    return identity.keyed_hash(pl.Series(texts, dtype=pl.String), hashing_key())


def bar(kind: Kind, hashes: Sequence[int] | pl.Series) -> None:
    rows = [Erasure(kind=kind, digest=digest) for digest in hashes]
    Erasure.objects.bulk_create(rows, ignore_conflicts=True, batch_size=10_000)


def bar_ids(shown: pl.Series) -> None:
    """Refuse whatever comes under these ids, but for those that other posts may share."""
    bar(Kind.NAME, digests(shown.filter(pl.select(identity.is_unique(pl.lit(shown))).to_series())))


def bar_posts(posts: pl.DataFrame) -> None:
    bar(Kind.POST, posts["id"])
    bar_ids(posts["external_id"])
    bar(Kind.FINGERPRINT, fingerprints.left_by(posts, hashing_key()))


def is_barred(kind: Kind, hashes: pl.Series) -> pl.Series:
    """Whichever is shorter is sent: these hashes to the database, or the barred ones from it."""
    rows = "SELECT digest FROM detection_erasure WHERE kind = %(kind)s"
    values = {"kind": kind.value, "most": len(hashes)}
    barred = bulk.read(f"{rows} LIMIT %(most)s", values, {"digest": pl.Int64})
    if len(barred) == len(hashes):
        values["hashes"] = bulk.array(hashes)
        rows += " AND digest = ANY(%(hashes)s::bigint[])"
        barred = bulk.read(rows, values, {"digest": pl.Int64})
    return hashes.is_in(barred["digest"].implode()).fill_null(False)


def is_erased_author(names: pl.Series) -> pl.Series:
    spelt = fingerprints.spellings(names, hashing_key())
    erased = spelt["name"].filter(is_barred(Kind.AUTHOR, spelt["author"]))
    return names.is_in(erased.implode()).fill_null(False)


def is_erased(posts: pl.DataFrame) -> pl.Series:
    """Return whether each post was erased, is by an erased author, or passes on erased words.

    Posts that are not stored yet also have `author_name`, as the source spelt it.
    """
    if not Erasure.objects.exists():
        return pl.repeat(False, len(posts), eager=True)
    key = hashing_key()
    in_minute = is_barred(Kind.FINGERPRINT, fingerprints.of_minutes(posts, key))
    suspects = posts.filter(fingerprints.has_rounded_id() | in_minute)
    erased = (
        is_barred(Kind.POST, posts["id"])
        | is_barred(Kind.NAME, digests(posts["external_id"]))
        | is_barred(Kind.AUTHOR, posts["author"])
        | posts["id"].is_in(_barred_ids(fingerprints.of_posts(suspects, key)))
    )
    if "author_name" in posts.columns:
        erased |= is_erased_author(posts["author_name"])
    return erased | posts["id"].is_in(quoting_erased(posts.filter(~erased)))


def quoting_erased(posts: pl.DataFrame) -> pl.Series:
    """Return, as one list, the ids of the posts that pass on an erased post's or author's words.

    A retweet names its author by handle, which many sources do not give for the original.
    So telling words are enough, unless someone whose post stands wrote them too.
    """
    quoted, key = fingerprints.quotes(posts), hashing_key()
    spelt = quoted.join(
        fingerprints.spellings(quoted["handle"], key), left_on="handle", right_on="name"
    )
    by_author = _barred_ids(fingerprints.of_quotes(spelt, key, by_author=True))
    by_words = _barred_ids(fingerprints.of_quotes(quoted, key, by_author=False))
    alike = quoted.filter(pl.col("id").is_in(by_words) & ~pl.col("id").is_in(by_author))
    if len(alike):
        others = alike.filter(pl.col("words").is_in(_standing_words(alike["text"], posts)))
        alike = alike.join(others, on="id", how="anti")
    of_erased_authors = spelt["id"].filter(is_barred(Kind.AUTHOR, spelt["author"]))
    return pl.concat([by_author[0], of_erased_authors, alike["id"]]).implode()


def _standing_words(texts: pl.Series, posts: pl.DataFrame) -> pl.Series:
    """Return the openings of the original posts, here or stored, that may have these texts."""
    times = posts["created_at"].sort()
    stored = (
        Post.objects.filter(created_at__range=(times[0] - _ORIGINAL_WITHIN, times[-1]))
        .alias(start=Left("text", _ORIGINAL_CHARACTERS))
        .filter(is_retweet=False, start__in=set(texts.str.head(_ORIGINAL_CHARACTERS)))
    )
    originals = [*stored.values_list("text", flat=True), *posts.filter(is_retweet=False)["text"]]
    words = fingerprints.opening(pl.lit(pl.Series(originals, dtype=pl.String)))
    return pl.select(words.implode()).to_series()


def _barred_ids(prints: pl.DataFrame) -> pl.Series:
    return prints["id"].filter(is_barred(Kind.FINGERPRINT, prints["digest"])).implode()
