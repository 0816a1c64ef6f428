"""Seeded posts in each format that users bring."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import shapely

from eventsite.lab.simulator import Study, scenario

NOW = datetime(2026, 10, 11, 23, 59, 59, tzinfo=UTC)
AREAS = 39


@dataclass(frozen=True)
class Posts:
    study: Study
    real_texts: pl.Series | None = None  # If given, they are drawn in place of simulated ones.

    @classmethod
    def about(cls, posts: int, days: int, seed: int) -> "Posts":
        collected = days - sum(ago < days for ago in scenario()["outage_days_ago"])
        return cls(Study(NOW, days=days, posts_a_day=round(posts / collected), seed=seed))

    def with_study(self, **changes: object) -> "Posts":
        return replace(self, study=replace(self.study, **changes))  # type: ignore[arg-type]

    def later_day(self, days_on: int, posts: int) -> "Posts":
        now, seed = NOW + timedelta(days_on), self.study.seed + 100 * days_on
        return self.with_study(now=now, days=1, posts_a_day=posts, seed=seed)

    def days(self) -> Iterator[pl.DataFrame]:
        rng = np.random.default_rng(self.study.seed)
        for posts in self.study.posts():
            if self.real_texts is None:
                yield posts
            else:
                drawn = rng.integers(len(self.real_texts), size=len(posts))
                yield posts.with_columns(text=self.real_texts.gather(drawn))

    def write(self, folder: Path, file_format: str) -> tuple[Path, int]:
        """Return the file, or for Parquet a folder with one a day, and how many posts it holds."""
        path, rows = folder / f"posts-{self.study.seed}.{file_format}", 0
        for number, posts in enumerate(self.days()):
            WRITERS[file_format](posts, path, number)
            rows += len(posts)
        return path, rows


def _csv(posts: pl.DataFrame, path: Path, number: int) -> None:
    with path.open("ab") as file:
        posts.write_csv(file, include_header=not number, datetime_format="%FT%TZ")


def _json_lines(posts: pl.DataFrame, path: Path, number: int) -> None:
    with path.open("ab") as file:
        posts.write_ndjson(file)


def _parquet(posts: pl.DataFrame, path: Path, number: int) -> None:
    path.mkdir(exist_ok=True)
    posts.write_parquet(path / f"{number:04}.parquet")


def _twitter(posts: pl.DataFrame, path: Path, number: int) -> None:
    """Version 1.1's stream, padded to the 2.5 kB that a real tweet has."""
    padding = [pl.lit("x" * 30).alias(f"profile_field_{n}") for n in range(40)]
    point = pl.struct(type=pl.lit("Point"), coordinates=pl.concat_list("lon", "lat"))
    tweets = posts.select(
        "text",
        created_at=pl.col("created_at").dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
        id_str=(10**17 + number * 10**8 + pl.int_range(pl.len())).cast(pl.String),
        user=pl.struct(*padding, id_str=pl.col("author"), location=pl.lit("")),
        coordinates=pl.when(pl.col("lon").is_not_null()).then(point),
        lang=pl.lit("en"),
    )
    _json_lines(tweets, path, number)


WRITERS: dict[str, Callable[[pl.DataFrame, Path, int], None]] = {
    "csv": _csv,
    "jsonl": _json_lines,
    "parquet": _parquet,
    "twitter.jsonl": _twitter,
}


def write_areas(folder: Path) -> Path:
    """Halve the simulator's towns, to get as many areas as the first paper had."""
    halves = [
        (f"{name} {side}", shapely.box(lon, lat - km / 55, lon + sign * km / 33, lat + km / 55))
        for name, lon, lat, _share, km in scenario()["towns"]
        for side, sign in (("west", -1), ("east", 1))
    ]
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": shape.__geo_interface__}
        for name, shape in halves[:AREAS]
    ]
    path = folder / "areas.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path
