"""Every country that a text names, by a place in it or by its people."""

import re
from functools import cache

import polars as pl

from detection.core.aliases import in_language
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.geotag import Geotagger
from detection.core.geo.precision import Precision
from detection.core.keywords import matcher_of
from detection.core.languages import folders
from detection.core.outbreaks import words

# The countries of over 3 million square kilometres, in which each region is a site of its own.
WIDE = ("AU", "BR", "CA", "CN", "IN", "RU", "US")
_IN = 20  # The cue of such a word.
_MOST_REGIONS = 3
_LEVELS = ("town", "region", "country")


def named_places(texts: pl.Series, geotagger: Geotagger) -> pl.DataFrame:
    """Return `row` and the full names of `town`, `region`, `country` and `site`, once a site.

    A site is a country, or a region of a wide one. A word such as "Liberian" counts only in a
    text that names no place outright, since "a Liberian man in Dallas" is ill in Dallas. So, too,
    a country that comes before one with a word like "in" is left out: "U.S. doctor ill in Mali".
    """
    gazetteer = geotagger.gazetteer.shipped
    texts = texts.str.replace_all(_no_places(), " , ")
    outright = geotagger.named_in_texts(texts).drop_nulls("country")
    scene = pl.col("start").filter(pl.col("cue") >= _IN).min().over("row")
    is_there = (pl.col("start") >= pl.col("scene")).fill_null(True).any().over("row", "country")
    outright = outright.with_columns(scene=scene).filter(is_there).select("row", "iso", *_LEVELS)
    peoples = _peoples(texts, gazetteer).join(outright, on="row", how="anti")
    site, town = pl.col("site"), pl.col("town")
    named = (
        pl.concat([outright, peoples], how="diagonal_relaxed")
        .with_columns(
            pl.when(town < len(gazetteer.places)).then(town),  # Not a user's own place.
            site=pl.coalesce(pl.when(pl.col("iso").is_in(WIDE)).then("region"), "country"),
        )
        .with_columns(
            # What is in many regions is the whole country's.
            pl.when(site.n_unique().over("row", "country") <= _MOST_REGIONS)
            .then(pl.col("town", "region", "site"))
            .name.keep()
        )
        .with_columns(pl.coalesce(site, "country"))
        .filter((site != pl.col("country")) | (site.n_unique().over("row", "country") == 1))
        .sort("row", town.is_null(), pl.col("region").is_null(), maintain_order=True)
        .unique(["row", "site"], keep="first", maintain_order=True)
    )
    ids = pl.concat([named[level] for level in _LEVELS]).drop_nulls().unique()
    labels = {each: gazetteer.label(each) for each in ids}
    return named.select(
        "row",
        pl.col(*_LEVELS, "site").replace_strict(labels, default=None, return_dtype=pl.String),
    )


def _peoples(texts: pl.Series, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return `row`, `iso` and `country` for each demonym."""
    countries = gazetteer.places.filter(precision=Precision.COUNTRY.value).select("iso", "country")
    aliases = {country: _demonyms().get(iso, []) for iso, country in countries.rows()}
    found = matcher_of(aliases).match(texts)
    found = found.select("row", country=pl.col("group_id").cast(countries["country"].dtype))
    return found.join(countries, on="country", maintain_order="left")


@cache
def _demonyms() -> dict[str, list[str]]:
    """A country's words do not count inside another's, as "Sudanese" in "South Sudanese"."""
    by_country: dict[str, list[str]] = {}
    phrases = set()
    for code, language in folders.supported().items():
        for iso, entry in language.outbreak_words.get("demonyms", {}).items():
            listed = words.split(entry)
            by_country.setdefault(iso, []).extend(in_language(word, code) for word in listed)
            phrases |= {(iso, word) for word in listed if " " in word}
    return {
        iso: aliases
        + [
            f"-{phrase}"
            for other, phrase in sorted(phrases)
            if other != iso and any(alias[3:] in phrase.split() for alias in aliases)
        ]
        for iso, aliases in by_country.items()
    }


@cache
def _no_places() -> str:
    phrases = sorted(words.listed("no_places"), key=len, reverse=True)
    return "(?i)" + "|".join("[ -]".join(map(re.escape, each.split())) for each in phrases)
