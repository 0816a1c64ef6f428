"""Places to follow, and which posts belong to them (Alsaedi et al. 2016, "Data Collection")."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from detection.core.errors import UserError, printable
from detection.core.geo import placer, senses, spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.geotag import Geotagger
from detection.core.geo.relations import is_within

# If half of a stream is about the region, each of its people counts for the world's / its own.
_WORLD_PEOPLE = 8e9
_BOOST_RANGE = (10, 1000)
_KEYWORD_TOWNS = 20
_MAX_NAME_CHARACTERS = 200


def look_up(name: str, gazetteer: Gazetteer) -> int:
    """Return the id of the place that someone has typed, such as "Boston" or "Boston, England".

    Of several places, it is the best known that lies in all those after the commas.
    """
    return int(meanings_of(name, gazetteer)["id"][0])


def look_up_stored(name: str, gazetteer: Gazetteer) -> int:
    """As `look_up`, but a place's own full name wins: "Georgia" is then the country."""
    ids = meanings_of(name, gazetteer)["id"]
    return int(next((each for each in ids if gazetteer.label(each) == name), ids[0]))


def meanings_of(name: str, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return every place that a typed name can mean, best known first. None is a `UserError`."""
    typed = name[:_MAX_NAME_CHARACTERS]
    for parts in ([typed], typed.replace("،", ",").split(",")):
        first, *outer = (_meanings(key, gazetteer) for key in spelling.keys(pl.Series(parts)))
        for containers in outer:
            pairs = first.join(containers, how="cross", suffix="_2", maintain_order="left")
            first = pairs.filter(is_within("", "_2")).select(first.columns)
        if len(first):
            return first
    raise UserError(
        printable(f'no place is known as "{typed}"; give a town, region or country, as in ')
        + '"Leeds" or "Boston, England"'
    )


def _meanings(key: str, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return the places of this name, best known first."""
    return gazetteer.meanings(pl.Series([key])).sort("weight", "id", descending=[True, False])


class Scope:
    """Places, by their ids, and further words and hashtags that stand for them."""

    def __init__(
        self, gazetteer: Gazetteer, ids: Sequence[int], words: Sequence[tuple[int, str]] = ()
    ) -> None:
        self.ids = list(ids)
        self._words = pl.DataFrame(words, {"id": pl.UInt32, "name": pl.String}, orient="row")
        self.gazetteer = gazetteer.with_names(self._words)

    def __bool__(self) -> bool:
        return bool(self.ids)

    @cached_property
    def is_inside(self) -> pl.Series:
        """For each of the gazetteer's places, whether it is in the scope."""
        places = self.gazetteer.places
        inside = pl.col("id").is_in(self.ids)
        found = places.select(inside).to_series()
        for outer in places[self.ids].iter_rows(named=True):
            columns = ("id", "lon", "lat", "radius_km")
            beside = {f"{name}_2": pl.lit(outer[name], places.schema[name]) for name in columns}
            near = places.filter(pl.col("country").eq_missing(outer["country"])).with_columns(
                **beside
            )
            found.scatter(near.filter(is_within("", "_2"))["id"], True)
        return found

    @cached_property
    def geotagger(self) -> Geotagger:
        """One that prefers the scope's places to their namesakes."""
        if not self:
            return Geotagger(self.gazetteer)
        people = max(int(self.gazetteer.places["population"].gather(self.ids).sum()), 1)
        least, most = _BOOST_RANGE
        boost = min(max(_WORLD_PEOPLE / people, least), most)
        return Geotagger(self.gazetteer, senses.Home(self.is_inside, boost))

    def holds(self, posts: pl.DataFrame) -> pl.Series:
        """Return whether each post was sent from the scope, or names it in text, tag or profile."""
        posts = placer.with_evidence(posts)
        if not self:
            return pl.repeat(False, len(posts), eager=True)
        named = self.geotagger.named_in_texts(posts["text"])
        held = self.covers(placer.located(posts, lambda: self.geotagger))
        held.scatter(named.filter(self.is_inside.gather(named["id"]))["row"].unique(), True)
        unlocated_tags = posts.select(pl.when(pl.col("lon").is_null()).then("place")).to_series()
        for field in (unlocated_tags, posts["profile_location"]):
            found = self.geotagger.in_fields(field)["id"]
            held |= self.is_inside.gather(found).fill_null(False)
        return held

    def covers(self, posts: pl.DataFrame) -> pl.Series:
        """Return whether each `lon`, `lat` and `precision` is in the scope."""
        if not posts["lon"].count():
            return pl.repeat(False, len(posts), eager=True)
        around = self.gazetteer.enclosing(posts.select("lon", "lat", "precision"))
        return self.is_inside.gather(around["place_id"]).fill_null(False)

    @cached_property
    def keywords(self) -> list[str]:
        """Words to ask a network for: the names of the places and of their largest towns."""
        towns = self.gazetteer.places.filter(self.is_inside, pl.col("town") == pl.col("id"))
        ids = [
            *self.ids,
            *towns.top_k(_KEYWORD_TOWNS, by="population").sort("population", descending=True)["id"],
        ]
        # Nobody types "As Sālimīyah".
        is_typed = pl.col("arabic_name").is_null() | pl.col("name").str.contains(r"^[ -~]+$")
        names = self.gazetteer.places[ids].select(
            "id",
            is_chosen=pl.col("id").is_in(self.ids),
            name=pl.concat_list(pl.when(is_typed).then("name"), "arabic_name"),
        )
        names = names.explode("name").drop_nulls()
        names = names.with_columns(spelling.keys(names["name"]))
        is_plain = pl.col("weight") > pl.col("rival")
        plain = names.join(
            self.gazetteer.names, on=["key", "id"], how="left", maintain_order="left"
        )
        found = plain.filter(pl.col("is_chosen") | is_plain)["name"]
        own = self._words["name"].str.strip_prefix("#")
        return list(dict.fromkeys([*own, *found]))
