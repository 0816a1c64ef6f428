"""Which place each name in a text means, if any.

A name's places compete with each other and with its other meanings (see `names`):

    confidence = weight * cue * form * support / (the sum of that over its places + rival)

`support` comes from the other names in the text, so that "Paris, Texas" is in Texas.
"""

from dataclasses import dataclass

import polars as pl

from detection.core.geo import mentions
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.relations import is_within, km_between

MIN_CONFIDENCE = 2 / 3
_NEXT_TO_CONTAINER = 3000
_SAME_TEXT = 30
_SAME_COUNTRY = 10
_CONTRADICTED = 0.01
_NEARBY_KM = 40
_MAX_NAMES = 40
_HOPELESS = 1e-4


@dataclass(frozen=True, eq=False)
class Home:
    """The places that an installation follows, and how much likelier that makes each."""

    is_inside: pl.Series  # By place id.
    boost: float


def resolve(
    texts: pl.Series,
    gazetteer: Gazetteer,
    *,
    home: Home | None = None,
    countries: pl.Series | None = None,
    expectation: float = 1,
    least: float = MIN_CONFIDENCE,
) -> pl.DataFrame:
    """Return the names that mean a place: `mentions.find`'s columns, the place's, `confidence`.

    `countries` has the id of the country that each text is known to come from, or null.
    `expectation` is above 1 for a field that is meant to hold a place, in any letter case.
    With a `least` confidence under a half, one name may give several places.
    """
    found = mentions.find(texts, gazetteer)
    if expectation > 1:
        form = pl.when(pl.col("form") == 1).then(1).otherwise(0.3)
        found = found.with_columns(cue=pl.col("cue").clip(upper_bound=1) * expectation, form=form)
    senses = _supported(_expected(_candidates(found, gazetteer), home, countries))
    return (
        senses.with_columns(confidence=_confidence())
        .filter(pl.col("confidence") >= least)
        .sort("start")
    )


def _candidates(found: pl.DataFrame, gazetteer: Gazetteer) -> pl.DataFrame:
    score = pl.col("weight") * pl.col("cue") * pl.col("form")
    is_hopeful = score > _HOPELESS * pl.col("rival")
    return (
        found.join(gazetteer.meanings(found["key"]), on="key")
        .filter(pl.when("is_code").then("is_upper").otherwise(is_hopeful))
        .sort("start", "id")
        .with_columns(number=pl.col("start").rle_id())
        .filter(pl.col("number") - pl.col("number").min().over("row") < _MAX_NAMES)
        .drop("number")
        .with_columns(pl.col("rival").min().over("start"), score=score)
    )


def _expected(senses: pl.DataFrame, home: Home | None, countries: pl.Series | None) -> pl.DataFrame:
    """Favour the places in the home region and in the sender's country.

    That settles which place is meant, but only trebles the odds that a word is a place at all.
    """
    boost = pl.lit(1.0)
    if home:
        boost *= pl.when(home.is_inside.gather(senses["id"])).then(home.boost).otherwise(1)
    if countries is not None:
        is_compatriot = pl.col("country") == countries.gather(senses["row"])
        boost *= pl.when(is_compatriot).then(_SAME_COUNTRY).otherwise(1)
    senses = senses.with_columns(boost=boost)
    score = pl.col("score") * pl.col("boost")
    gain = score.sum().over("start") / pl.col("score").sum().over("start")
    return senses.with_columns(score=score, rival=pl.col("rival") * (gain / 3).clip(lower_bound=1))


def _supported(senses: pl.DataFrame) -> pl.DataFrame:
    """Raise the places that lie in, round or near a place that another name could mean."""
    score = pl.col("score")
    senses = senses.with_row_index("sense").with_columns(
        alone=_confidence(), share=score / score.sum().over("start")
    )
    geography = "id", "lon", "lat", "radius_km", "town", "region", "country"
    sides = senses.select(
        *("sense", "row", "start", "stop", "key", "alone", "share", "is_code"),
        *("joins_next", "precedes_comma", *geography),
    )
    pairs = _pairs(sides)
    are_towns = pl.col("town").is_not_null() & pl.col("town_2").is_not_null()
    is_inside = is_within("", "_2") | (are_towns & (km_between("", "_2") < _NEARBY_KM))
    is_next = pl.col("joins_next") & (pl.col("start_2") <= pl.col("stop") + 1)
    # Two small towns side by side, as in "Spring Hill", are no address.
    is_address = is_next & is_inside & (pl.col("town_2").is_null() | (pl.col("alone_2") > 0.3))
    pairs = (
        pairs.filter(is_inside | is_within("_2", ""))
        .with_columns(is_address=is_address)
        .filter(pl.col("is_address") | (pl.col("key") != pl.col("key_2")))
    )
    support = (
        pl.concat([_support(pairs, "", "_2"), _support(pairs, "_2", "")])
        .group_by("sense")
        .agg(pl.max("support", "is_address"))
    )
    senses = senses.join(support, on="sense", how="left", maintain_order="left").with_columns(
        pl.col("support").fill_null(1), pl.col("is_address").fill_null(False)
    )
    return _doubted(senses.with_columns(score=score * pl.col("support")))


def _pairs(sides: pl.DataFrame) -> pl.DataFrame:
    """Pair each sense with those of later names in its text that are in the same country."""
    start, keys = pl.col("start"), sides.select("sense", "row", "country", "start", "id")
    earlier = keys.filter(start < start.max().over("row"))
    later = keys.filter(start > start.min().over("row"))
    pairs = earlier.join(later, on=["row", "country"], suffix="_2").filter(
        start < pl.col("start_2"), pl.col("id") != pl.col("id_2")
    )
    return sides[pairs["sense"]].hstack(sides[pairs["sense_2"]].select(pl.all().name.suffix("_2")))


def _support(pairs: pl.DataFrame, taker: str, giver: str) -> pl.DataFrame:
    by_address = _NEXT_TO_CONTAINER * pl.col(f"share{giver}").clip(lower_bound=0.1)
    by_text = _SAME_TEXT * pl.col(f"alone{giver}")
    return pairs.select(
        "is_address",
        sense=f"sense{taker}",
        support=1 + pl.when("is_address").then(by_address).otherwise(by_text),
    )


def _doubted(senses: pl.DataFrame) -> pl.DataFrame:
    """Lower a town that the name after its comma does not hold: "Boston, Ontario"."""
    is_container = pl.col("town").is_null() & (pl.col("alone") > 0.9)
    containers = senses.filter(is_container)["start"].implode()
    is_contradicted = (
        pl.col("precedes_comma")
        & (pl.col("stop") + 1).is_in(containers)
        & pl.col("town").is_not_null()
        & ~pl.col("is_address")
    )
    return senses.with_columns(
        pl.col("score") * pl.when(is_contradicted).then(_CONTRADICTED).otherwise(1)
    )


def _confidence() -> pl.Expr:
    return pl.col("score") / (pl.col("score").sum().over("start") + pl.col("rival"))
