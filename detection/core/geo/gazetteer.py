"""Every known place and name. `detection.sources.gazetteer` loads the shipped ones."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from detection.core.geo import names as name_index
from detection.core.geo import spelling
from detection.core.geo.precision import LOCAL, Precision
from detection.core.geo.sphere import to_xyz_km

# A user's own place counts as much as a large city.
_OWN_WEIGHT = 2e6
_OWN_RADIUS_KM = 1.0
# Farther than this from any town, a point is in no known region or country.
_REMOTE_KM = 300
_TOWN_REACH_KM = 15


class Gazetteer:
    """Two tables.

    `places` has a row for each `id`, in order: `name`, `arabic_name`, `precision`, `lon`, `lat`,
    `population`, `iso` (the country's code), and the ids of the `town`, `region` and `country`
    that it is or lies in. `radius_km` is null for countries and regions whose towns are listed.

    `names` is the result of `names.index`, in order of key. `shipped` is the gazetteer without a
    user's own places and names.
    """

    def __init__(
        self, places: pl.DataFrame, names: pl.DataFrame, shipped: "Gazetteer | None" = None
    ) -> None:
        self.shipped: Gazetteer = shipped or self
        self.places = places
        self.names = names

    @cached_property
    def towns(self) -> pl.DataFrame:
        """The places that are towns or neighbourhoods."""
        return self.places.filter(pl.col("precision").is_in(LOCAL))

    @cached_property
    def counties(self) -> pl.DataFrame:
        """The regions that are circles, and so are no town's `region`."""
        return self.places.filter(pl.col("town").is_null(), pl.col("radius_km").is_not_null())

    @cached_property
    def _key_hashes(self) -> NDArray[np.uint64]:
        return np.sort(self.names["key"].hash().to_numpy())

    @cached_property
    def _opening_hashes(self) -> NDArray[np.uint64]:
        words = self.names["key"].str.split(" ")
        found: list[pl.Series] = []
        while len(words := words.filter(words.list.len() > len(found) + 1)):
            found.append(words.list.head(len(found) + 1).list.join(" ").hash())
        return np.sort(pl.concat(found).to_numpy())

    @cached_property
    def famous(self) -> list[str]:
        """The keys that can be picked out of a hashtag such as #visitglasgow, longest first."""
        is_famous = pl.col("weight") > pl.max_horizontal(200_000, 5 * pl.col("rival"))
        found = self.names.filter(is_famous).filter(pl.col("key").str.contains("^[a-z]{5,}$"))
        return sorted(set(found["key"]), key=lambda key: (-len(key), key))

    @cached_property
    def _tree(self) -> Any:
        # Imported here, as most commands look up no points.
        from scipy.spatial import KDTree

        xyz = to_xyz_km(self.towns["lon"], self.towns["lat"])
        return KDTree(xyz, balanced_tree=False, compact_nodes=False)

    def is_name(self, keys: pl.Series) -> NDArray[np.bool_]:
        return _is_among(keys, self._key_hashes)

    def opens_name(self, keys: pl.Series) -> NDArray[np.bool_]:
        """Return whether each is the first word, first two words and so on of a longer key."""
        return _is_among(keys, self._opening_hashes)

    def describe(self, ids: pl.Series) -> pl.DataFrame:
        """Return the row of `places` for each id; nulls for a null."""
        return self.places.select(pl.all().gather(ids))

    def meanings(self, keys: pl.Series) -> pl.DataFrame:
        """Return the columns of both tables for every place that has one of these `keys`."""
        wanted, known = keys.drop_nulls().unique(), self.names["key"]
        rows = pl.int_ranges(
            known.search_sorted(wanted, "left"), known.search_sorted(wanted, "right"), eager=True
        )
        named = self.names[rows.explode().drop_nulls()]
        return named.hstack(self.describe(named["id"]).drop("id"))

    def label(self, place_id: int) -> str:
        """Return the name in full: "Leeds, England, United Kingdom"."""
        place = self.places.row(place_id, named=True)
        ids = dict.fromkeys([place_id, place["region"], place["country"]])
        names = (self.places["name"][each] for each in ids if each is not None)
        return ", ".join(name.replace(",", "") for name in names)

    def nearest(self, lon: ArrayLike, lat: ArrayLike) -> pl.DataFrame:
        """Return the nearest town or neighbourhood to each point, and `km`, the distance."""
        km, rows = self._tree.query(to_xyz_km(lon, lat))
        return self.towns.select(pl.all().gather(rows)).with_columns(km=km)

    def within(self, lon: float, lat: float, km: float) -> pl.DataFrame:
        rows: NDArray[np.int64] = np.array(self._tree.query_ball_point(to_xyz_km(lon, lat)[0], km))
        return self.towns[np.sort(rows).astype(np.int64)]

    def enclosing(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Add the `town`, `region` and `country` id for each `lon`, `lat` and `precision`.

        Each is null where the post is not placed that finely. `place_id` is the finest place
        that is known, which may be a neighbourhood.
        """
        keys = ["lon", "lat", "precision"]
        spots = posts.select(keys).drop_nulls().unique()
        near = self.nearest(spots["lon"], spots["lat"]).drop(keys)
        precision, km = pl.col("precision"), pl.col("km")
        in_town = precision.is_in(LOCAL) & (km <= pl.col("radius_km") + _TOWN_REACH_KM)
        by_town = (
            spots.hstack(near)
            .select(
                *keys,
                town=pl.when(in_town).then("town"),
                region=pl.when(precision != Precision.COUNTRY.value, km < _REMOTE_KM).then(
                    "region"
                ),
                country=pl.when(km < _REMOTE_KM).then("country"),
                place_id=pl.when(in_town).then("id"),
            )
            .with_columns(pl.coalesce("place_id", "region", "country"))
        )
        # The centre of a region or a country can be nearest to a town across its border.
        wide = self.places.filter(pl.col("town").is_null()).rename({"id": "place_id"})
        known = pl.concat(
            [wide.join(spots, on=keys, how="semi").select(by_town.columns), by_town]
        ).unique(keys, keep="first")
        return posts.join(known, on=keys, how="left", maintain_order="left")

    def with_places(self, own: pl.DataFrame) -> "Gazetteer":
        """Return a gazetteer with these too: `name`, `other_names`, `lon`, `lat`, `precision`."""
        if own.is_empty():
            return self
        own = self.enclosing(own).with_row_index("id", len(self.places))
        is_town = (pl.col("precision") == Precision.CITY.value) | pl.col("town").is_null()
        own = own.with_columns(
            town=pl.when(is_town).then("id").otherwise("town"),
            iso=self.describe(own["country"])["iso"],
            arabic_name=pl.lit(None, pl.String),
            radius_km=_OWN_RADIUS_KM,
            population=pl.lit(0, pl.Int64),
        )
        places = pl.concat([self.places, own.select(self.places.columns)])
        spellings = own.select("id", name=pl.concat_list("name", "other_names")).explode("name")
        return Gazetteer(places, self.names, self.shipped).with_names(spellings)

    def with_names(self, spellings: pl.DataFrame) -> "Gazetteer":
        """Return a gazetteer in which each `name` also means the place `id`."""
        if spellings.is_empty():
            return self
        more = spellings.select(
            spelling.keys(spellings["name"]), "id", weight=_OWN_WEIGHT, is_code=False
        ).filter(pl.col("key") != "")
        names = self.names.merge_sorted(name_index.with_rivals(more), "key").rechunk()
        return Gazetteer(self.places, names, self.shipped)


def _is_among(keys: pl.Series, sorted_hashes: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Unlike a join, this is quick for a few texts."""
    hashes = keys.hash().to_numpy()
    return np.asarray(sorted_hashes.take(sorted_hashes.searchsorted(hashes), mode="clip") == hashes)
