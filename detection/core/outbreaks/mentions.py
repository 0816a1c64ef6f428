"""A mention: one text that names a disease with a site."""

from collections.abc import Mapping

import polars as pl

from detection.core.aliases import plain_words
from detection.core.geo.geotag import Geotagger
from detection.core.identity import stable_hash
from detection.core.keywords import Matcher, matcher_of
from detection.core.outbreaks import figures, words
from detection.core.outbreaks.named_places import named_places
from detection.core.text.voices import Voices

# Raise it with any change to what is read from a text. Stored mentions are then made again.
VERSION = 1
# A text that names more sites or diseases is a round-up, and reports none of them first.
_MOST_SITES, _MOST_DISEASES = 3, 2


def read_mentions(
    texts: pl.DataFrame, geotagger: Geotagger, aliases: Mapping[int, list[str]]
) -> pl.DataFrame:
    """Return a row for each site in each text, with what the text says. With none, no columns.

    `texts` has `group_id`, `day`, `author` and `text`, a row for each disease that a post or an
    article names, oldest first. Copies share a `wording`. A figure is kept only from a report
    that names one disease and one site, since it could otherwise be another's.
    """
    texts = texts.with_columns(diseases=pl.col("group_id").n_unique().over("text"))
    named = _sites(texts, geotagger, matcher_of(aliases))
    if named.is_empty():
        return pl.DataFrame()
    rows = named["row"].unique().sort()
    placed = texts[rows].with_columns(row=rows)
    scopes = placed.select(pl.struct("group_id", "day").rank("dense")).to_series().cast(pl.Int64)
    bare = pl.col("text").str.to_lowercase().str.replace_all(r"https?://\S+|[^\p{L}\p{N}]", "")
    names = [word for group in set(placed["group_id"]) for word in plain_words(aliases[group])]
    placed = placed.with_columns(
        *words.kinds(placed["text"]),
        message=Voices.of(placed, scopes.to_numpy()).message,
        wording=stable_hash(placed, bare),
    ).with_columns(pl.col("wording").first().over("message"))
    sites, diseases = pl.col("sites"), pl.col("diseases")
    is_alone = (sites == 1) & (diseases == 1)
    is_own = pl.col("is_report") & is_alone & ~pl.col("is_wider")
    found = placed.join(named, on="row", maintain_order="left")
    own_texts = found.select(pl.when(is_own).then("text")).to_series()
    return found.with_columns(
        *figures.figures(own_texts, names),
        is_firm=pl.col("is_firm") & is_alone,
        is_report=pl.col("is_report") & (sites <= _MOST_SITES) & (diseases <= _MOST_DISEASES),
    ).drop("row", "message", "diseases", "sites", "is_wider")


def _sites(texts: pl.DataFrame, geotagger: Geotagger, matcher: Matcher) -> pl.DataFrame:
    """Return `named_places` for each disease, and how many `sites` its whole text names.

    A text that names several diseases or sites pairs them only within a sentence.
    """
    named = named_places(texts["text"], geotagger).with_columns(sites=pl.len().over("row"))
    is_plain = (named["sites"] == 1) & (texts["diseases"][named["row"]] == 1)
    mixed = named.filter(~is_plain).select("row", "sites").unique(maintain_order=True)
    if mixed.is_empty():
        return named
    sentences = mixed.with_columns(
        texts["group_id"][mixed["row"]], text=figures.sentences(texts["text"][mixed["row"]])
    ).explode("text")
    found = matcher.match(sentences["text"])
    own = sentences[found["row"]].filter(pl.col("group_id") == found["group_id"])
    own = own.group_by("row", "sites", maintain_order=True).agg(pl.col("text").str.join("\n"))
    if own.is_empty():
        return named.filter(is_plain)
    paired = named_places(own["text"], geotagger)
    paired = paired.with_columns(*own[paired["row"]].select("row", "sites"))
    return pl.concat([named.filter(is_plain), paired])
