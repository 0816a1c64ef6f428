"""Where something happened, from what its posts and news name and where its witnesses are."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from detection.core.geo import senses, spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.geotag import Geotagger
from detection.core.geo.place import ids_around
from detection.core.geo.precision import FINENESS, Precision
from detection.core.geo.relations import is_within, km_between
from detection.core.text.remembering import remembered
from detection.core.text.voices import Voices

MOST_READ = 1_000
SAME_TOWN_KM = 40  # A city with its suburbs.
SUBURB_KM = 30
NAMESAKE_KM = 15
MOST_WITNESSES = 0.6
LIFT = 2  # Over the usual share of mentions, or over a region's share of its country's people.
LEAD = 1.5  # Over any other place.
# Shares of the rise that must name a place.
LEAST_SHARE, LEAST_VOICES = 0.04, 4
LEAST_COUNTRY_SHARE = 0.2  # For a place abroad, or one that fewer voices name.
LEAST_PART = 0.2  # Of those that name anywhere in its country.

_POSSIBLE = 0.02
_NAME = pl.Schema({"key": pl.String, "id": pl.UInt32, "is_vague": pl.Boolean})
_ARE_TOWNS = pl.col("town").is_not_null() & pl.col("town_2").is_not_null()
_ARE_ONE_TOWN = _ARE_TOWNS & (km_between("", "_2") < SAME_TOWN_KM)
# A city's centre may lie in the circle of one of its own neighbourhoods.
_IS_IN = (pl.col("id") == pl.col("id_2")) | (
    is_within("", "_2") & ~(_ARE_TOWNS & (pl.col("population") > pl.col("population_2")))
)
_OVERLAP = _IS_IN | is_within("_2", "") | _ARE_ONE_TOWN


@dataclass(frozen=True)
class Scene:
    place_id: int
    names: list[str]  # As the texts name it, folded.
    is_abroad: bool = False  # The witnesses are in another country.
    town: str = ""  # The name of a town in that country, if it is not known which.


class SceneEvidence:
    """An event's `posts` with their `voices`, and the `usual` texts before it.

    A post has `text`, and is a witness if it has `lon`, `lat` and `precision`. `excess` is the
    share of the posts that were not expected.
    """

    def __init__(
        self,
        posts: pl.DataFrame,
        voices: Voices,
        usual: pl.Series,
        excess: float,
        geotagger: Geotagger,
    ) -> None:
        posts = posts.with_columns(voice=voices.weights, copy=voices.text)
        self._posts, self._usual = posts[_read_of(posts)], usual[_read_of(usual)]
        self._excess = max(excess, LEAST_COUNTRY_SHARE)
        self._geotagger, self._gazetteer = geotagger, geotagger.gazetteer

    @staticmethod
    def read_together(sets: Sequence[pl.Series], geotagger: Geotagger) -> None:
        """Have the names in several events' own and usual texts `remembered`."""
        _names_in(pl.concat(texts[_read_of(texts)] for texts in sets), geotagger)

    def scene(self, headlines: Sequence[str] = ()) -> Scene | None:
        """Return the finest place that is named enough or, failing that, where the witnesses are.

        Each headline is one more voice. Witnesses narrow down a named place that holds them.
        """
        if self._posts.is_empty():
            return None
        named = self._named_in_posts
        if headlines:
            in_news = self._named(pl.Series(headlines))
            named = pl.concat([named, in_news.with_columns(pl.col("row") + len(self._posts))])
        home, found = self.home, self._most_named(named, len(headlines))
        if found is None or (home is not None and found in ids_around(home, self._gazetteer)):
            found = home
        if found is None:
            return None
        names = named.filter(id=found)["key"].unique().sort()
        countries = self._gazetteer.places["country"]
        is_abroad = home is not None and countries[home] != countries[found]
        return Scene(found, names.to_list(), is_abroad, self._vague_town(named, found))

    def _vague_town(self, named: pl.DataFrame, country: int) -> str:
        """Return a town's name, if that alone points to the country."""
        uses = named.filter(id=country).unique(["row", "key"])
        is_all = len(uses) > 1 and uses["is_vague"].all() and uses["key"].n_unique() == 1
        return str(uses["key"][0]) if is_all and self.home is None else ""

    @cached_property
    def home(self) -> int | None:
        """Where most of the witnesses are."""
        return where_most_are(self._posts.drop_nulls("lon"), self._gazetteer)

    @cached_property
    def _named_in_posts(self) -> pl.DataFrame:
        return self._named(self._posts["text"])

    @cached_property
    def _usually_named(self) -> pl.DataFrame:
        return self._named(self._usual)

    def _named(self, texts: pl.Series) -> pl.DataFrame:
        """Return the `row`, `key`, `id` and `is_vague` of each name."""
        lists = _names_in(texts, self._geotagger).with_row_index("row")
        return lists.explode(*_NAME, empty_as_null=False, keep_nulls=False)

    def _most_named(self, named: pl.DataFrame, headlines: int) -> int | None:
        """With no witnesses, a running story stays where it was though its place did not rise."""
        elsewhere = named.filter(~self._is_own_town(named), ~self._is_short_for_home(named))
        places = self._shares(elsewhere, headlines)
        if places.filter("is_repeated").is_empty():
            return None
        earlier = _inside(self._usually_named, places["id"], self._gazetteer)
        usual = earlier.group_by("id").agg(usual=pl.len() / max(len(self._usual), 1))
        places = places.join(usual, on="id", how="left").with_columns(pl.col("usual").fill_null(0))
        share = pl.col("share")
        risen = places.with_columns(
            rise=(share - pl.col("usual")) / self._excess, has_risen=share >= LIFT * pl.col("usual")
        )
        found = self._finest(risen)
        if found is None and self.home is None:
            return self._finest(places.with_columns(rise=share, has_risen=True))
        return found

    def _shares(self, named: pl.DataFrame, headlines: int) -> pl.DataFrame:
        """Return the named places and those round them, with the `share` that name any part."""
        levels = self._gazetteer.describe(named["id"]).select("id", "town", "region", "country")
        inside = _inside(named, pl.concat(levels.get_columns()), self._gazetteer)
        posts, rows = self._posts, inside["row"].to_numpy()
        weights = np.append(posts["voice"], np.ones(headlines))
        outlets = -1 - np.arange(headlines)
        speakers = inside.with_columns(
            voices=weights[rows],
            text=np.append(posts["copy"], outlets)[rows],
        )
        shares = speakers.group_by("id").agg(
            pl.sum("voices").round(9),
            share=(pl.sum("voices") / weights.sum()).round(9),
            is_repeated=pl.n_unique("text") > 1,
        )
        return shares.hstack(self._gazetteer.describe(shares["id"]).drop("id"))

    def _is_own_town(self, mentions: pl.DataFrame) -> pl.Series:
        """Witnesses who name their own town say where they are, which is known already.

        In Hamburg, New York, "Hamburg" means that town, however famous its namesake. If most
        who use the name are there, the others mean it too.
        """
        points = self._posts.select(lon_2="lon", lat_2="lat")
        # The row of nulls is for headlines.
        senders = pl.concat([points, points.clear(1)])[mentions["row"].clip(0, len(points))]
        said = mentions.select("key", meant="id").hstack(senders).with_row_index("mention")
        towns = self._gazetteer.meanings(mentions["key"]).filter(precision=Precision.CITY.value)
        reach = pl.when(id=pl.col("meant")).then(SAME_TOWN_KM).otherwise(NAMESAKE_KM)
        own = said.join(towns, on="key").filter(km_between("", "_2") < reach)
        is_own, is_namesake = (
            pl.col("mention").is_in(rows["mention"].implode())
            for rows in (own, own.filter(pl.col("id") != pl.col("meant")))
        )
        return said.select(is_own | (is_namesake.mean().over("key") > 1 / 2)).to_series()

    def _is_short_for_home(self, mentions: pl.DataFrame) -> pl.Series:
        """People clip the name of where they live, and do not then mean a town abroad."""
        around = [] if self.home is None else ids_around(self.home, self._gazetteer)
        home, meant = self._gazetteer.places[around], self._gazetteer.describe(mentions["id"])
        clipped = [key[:n] for key in spelling.keys(home["name"]) for n in range(1, len(key))]
        is_abroad = ~meant["country"].is_in(home["country"].implode())
        return mentions["key"].is_in(clipped) & is_abroad & meant["town"].is_not_null()

    def _finest(self, places: pl.DataFrame) -> int | None:
        rise = pl.col("rise")
        is_country = pl.col("id") == pl.col("country")
        in_country = pl.when(is_country).then(rise).max().over("country")
        named_in_country = pl.col("share").max().over("country")
        is_at_home = pl.lit(False)
        if self.home is not None:
            is_at_home = pl.col("country") == self._gazetteer.places["country"][self.home]
            is_at_home &= pl.col("voices") >= LEAST_VOICES
        supported = places.filter(
            pl.col("is_repeated") & pl.col("has_risen"),
            rise >= LEAST_SHARE,
            pl.col("share") >= LEAST_PART * named_in_country,
            is_at_home | (in_country >= LEAST_COUNTRY_SHARE),
        )
        outdone = supported.join(places, how="cross", suffix="_2").filter(
            ~_OVERLAP, pl.col("has_risen_2"), rise < LEAD * pl.col("rise_2")
        )
        finest = supported.join(outdone, on="id", how="anti").sort(
            pl.col("precision").replace_strict(FINENESS),
            pl.col("radius_km").is_not_null(),
            "rise",
            -pl.col("radius_km"),
            "id",
        )
        return finest["id"][-1] if len(finest) else None


def _read_of(texts: Sized) -> slice:
    return slice(None, None, len(texts) // MOST_READ + 1)


@remembered
def _names_in(texts: pl.Series, geotagger: Geotagger) -> pl.DataFrame:
    """A name that towns of one country share, such as Springfield, means the country."""
    if texts.is_empty():
        return pl.DataFrame(schema={name: pl.List(kind) for name, kind in _NAME.items()})
    found = senses.resolve(texts, geotagger.gazetteer, home=geotagger.home, least=_POSSIBLE)
    confidence, sure = pl.col("confidence"), senses.MIN_CONFIDENCE
    is_vague = confidence.max().over("start") < sure
    in_one_country = confidence.sum().over("start", "country") >= sure
    names = found.filter((confidence >= sure) | (is_vague & in_one_country)).select(
        "row", "key", id=pl.when(is_vague).then("country").otherwise("id"), is_vague=is_vague
    )
    rows = pl.select(row=pl.int_range(len(texts), dtype=pl.UInt32))
    return rows.join(names.group_by("row").all(), "row", "left", maintain_order="left").drop("row")


def where_most_are(witnesses: pl.DataFrame, gazetteer: Gazetteer) -> int | None:
    """Return the smallest place that has most of the `voice` at each `lon`, `lat`, `precision`.

    A region must have twice its share of the country's people, as most Britons are in England.
    """
    if witnesses.is_empty():
        return None
    located = gazetteer.enclosing(witnesses).drop_nulls("place_id")
    if located.is_empty():
        return None
    spots = located.group_by(id="place_id").agg(pl.sum("voice") / located["voice"].sum()).sort("id")
    around = ids_around(_middle(located, gazetteer), gazetteer)
    held = (
        _pairs(spots["id"], around, gazetteer).filter(_IS_IN | _ARE_ONE_TOWN).join(spots, on="id")
    )
    shares = dict(held.group_by("id_2").agg(pl.sum("voice").round(9)).iter_rows())
    people = gazetteer.places["population"]
    for place in gazetteer.places[around].iter_rows(named=True):
        needed = MOST_WITNESSES
        if place["precision"] == Precision.REGION:
            needed = max(needed, LIFT * place["population"] / max(people[place["country"]], 1))
        if shares.get(place["id"], 0) >= needed:
            return int(place["id"])
    return None


def named_from_afar(place_id: int, sent: pl.DataFrame, geotagger: Geotagger) -> int:
    """Return how many of these `senders` name a part of the place, and are not there.

    It is none if half of them are there, as the place is then their own.
    """
    gazetteer = geotagger.gazetteer
    near = _pairs(sent["place_id"], [place_id], gazetteer).filter(_OVERLAP)["id"]
    far = sent.filter(pl.col("place_id").is_in(near.implode()).not_())
    if 2 * len(far) <= len(sent):
        return 0
    return len(_inside(geotagger.named_in_texts(far["text"]), pl.Series([place_id]), gazetteer))


def _middle(located: pl.DataFrame, gazetteer: Gazetteer) -> int:
    """Return the town of most witnesses, or else the chief town near the middle one."""
    towns = located.drop_nulls("town").group_by("town").agg(pl.sum("voice"))
    if len(
        most := towns.filter(pl.col("voice").round(9) > float(located["voice"].sum()) / 2 + 1e-6)
    ):
        return int(most["town"][0])
    medians = located.with_columns(lon_2=pl.median("lon"), lat_2=pl.median("lat"))
    middle = medians.sort(km_between("", "_2"), "place_id").row(0, named=True)
    if middle["town"] is None:
        return int(middle["place_id"])
    near = gazetteer.within(middle["lon"], middle["lat"], SUBURB_KM)
    chief = near.filter(pl.col("country").eq_missing(middle["country"])).sort("population", "id")
    return int(chief["town"][-1] if len(chief) else middle["town"])


def _inside(named: pl.DataFrame, places: pl.Series, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return `row` and `id`, once for each text and each of the places that it names a part of."""
    parts = _pairs(named["id"], places, gazetteer).filter(_IS_IN).select("id", "id_2")
    return named.join(parts, on="id").select("row", id="id_2").unique().sort("row", "id")


def _pairs(ids: pl.Series, others: pl.Series | list[int], gazetteer: Gazetteer) -> pl.DataFrame:
    """Pair each place with each of the others in its country, whose columns end in `_2`."""
    sides = (pl.Series(side, dtype=pl.UInt32).drop_nulls().unique() for side in (ids, others))
    one, other = map(gazetteer.describe, sides)
    return one.join(other, on="country", suffix="_2", coalesce=False, nulls_equal=True)
