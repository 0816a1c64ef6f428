"""A seeded study of England and Wales. It shows speed and plumbing, never accuracy."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from numpy.random import Generator

KM_A_DEGREE = 111.2
RURAL_SHARE = 0.12
RURAL_SPREAD_KM = 35
REGION_SHARE = 0.03
UNLOCATED_SHARE = 0.04
RETWEET_SHARE = 0.03
CHATTER_ASIDE_SHARE = 0.1
AUTHORS_A_DAILY_POST = 30

Strand = dict[str, Any]


@cache
def scenario() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("scenario.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Study:
    """`days` days of posts and news that end at `now`. A day's draw depends on its age alone."""

    now: datetime
    time_zone: str = "UTC"
    days: int = 90
    posts_a_day: int = 4_000
    seed: int = 0

    def day(self, days_ago: int) -> date:
        return self.now.astimezone(ZoneInfo(self.time_zone)).date() - timedelta(days_ago)

    def posts(self) -> Iterator[pl.DataFrame]:
        """Yield each collected day's posts, in the columns of a plain posts file."""
        for days_ago in reversed(range(self.days)):
            if days_ago not in scenario()["outage_days_ago"]:
                yield self._posts_of(days_ago)

    def write_posts(self, path: Path) -> None:
        with path.open("wb") as file:
            for number, posts in enumerate(self.posts()):
                posts.write_csv(file, include_header=not number, datetime_format="%FT%TZ")

    def news(self) -> pl.DataFrame:
        """Return each happening's headlines among unrelated ones, as a plain news file."""
        rng, other = np.random.default_rng([self.seed]), scenario()["other_news"]
        rows = [
            (happening["days_ago"], 9 + 3 * number, headline)
            for happening in scenario()["happenings"]
            for number, headline in enumerate(happening["headlines"])
        ]
        rows += [
            (days_ago, hour, f"{rng.choice(other['subjects'])} {rng.choice(other['stories'])}")
            for days_ago in range(self.days)
            for hour in range(8, 8 + other["a_day"])
        ]
        return pl.DataFrame(
            {
                "published_at": [self._midnight(ago) + timedelta(hours=h) for ago, h, _ in rows],
                "title": [title for _, _, title in rows],
                "summary": "Simulated.",
                "url": [f"https://example.org/simulated/{number}" for number in range(len(rows))],
            }
        ).filter(pl.col("published_at") <= self.now)

    def outbreak_news(self) -> pl.DataFrame:
        """Return the articles about an outbreak abroad, as a plain news file."""
        return pl.DataFrame(
            {
                "published_at": self._midnight(days_ago) + timedelta(hours=9),
                "title": title,
                "summary": "Simulated.",
                "url": f"https://{outlet}.example.org/simulated/{days_ago}",
            }
            for days_ago, outlet, title in scenario()["outbreak"]["news"]
        )

    def _midnight(self, days_ago: int) -> datetime:
        zone = ZoneInfo(self.time_zone)
        return datetime.combine(self.day(days_ago), time.min, zone).astimezone(UTC)

    def _posts_of(self, days_ago: int) -> pl.DataFrame:
        rng = np.random.default_rng([self.seed, days_ago])
        rhythm = scenario()["weekday_rhythm"][self.day(days_ago).weekday()]
        strands = [(strand, strand["share"] * rhythm) for strand in scenario()["chatter"]]
        strands += [
            (_on_day(happening, offset), share)
            for happening in scenario()["happenings"]
            for offset, share in enumerate(happening["share"])
            if happening["days_ago"] - offset == days_ago
        ]
        posts = pl.concat(
            self._strand(strand, rng.poisson(self.posts_a_day * share / 100), rng)
            for strand, share in strands
        )
        hours = rng.choice(24, len(posts), p=_shares(scenario()["hourly_rhythm"]))
        seconds = pl.lit(pl.Series(hours * 3600 + rng.integers(3600, size=len(posts))))
        return (
            posts.with_columns(created_at=self._midnight(days_ago) + pl.duration(seconds=seconds))
            .sort("created_at", maintain_order=True)
            .with_columns(id=pl.format(f"sim-{self.day(days_ago)}-{{}}", pl.int_range(pl.len())))
            .filter(pl.col("created_at") <= self.now)
            .select("id", "created_at", "author", "text", "lon", "lat", "place")
        )

    def _strand(self, strand: Strand, size: int, rng: Generator) -> pl.DataFrame:
        middles = [m.format(filler) for m in strand["middles"] for filler in strand["fillers"]]
        style = scenario() | strand
        opening, middle, ending = (
            _choices(options, size, rng)
            for options in (style["openings"], middles, style["endings"])
        )
        rows = np.flatnonzero(rng.random(size) < strand.get("aside_share", CHATTER_ASIDE_SHARE))
        asides = pl.concat_str([_choices(options, len(rows), rng) for options in style["aside"]])
        ending.scatter(rows, pl.select(asides).to_series() + ending.gather(rows))
        retweet = pl.when(pl.Series(rng.random(size) < RETWEET_SHARE)).then(pl.lit("RT @user: "))
        authors = strand.get("authors", self.posts_a_day * AUTHORS_A_DAILY_POST)
        return _locations(strand.get("town"), size, rng).with_columns(
            text=retweet.fill_null("") + opening + middle + ending,
            author="user" + pl.Series(rng.integers(authors, size=size)).cast(pl.String),
        )


def _on_day(happening: Strand, offset: int) -> Strand:
    middles = happening.get("later") if offset else None
    is_spam = "authors" in happening or "is_copied" in happening
    return happening | {
        "middles": middles or happening["middles"],
        "aside_share": float(not is_spam),
    }


def _choices(options: list[str], size: int, rng: Generator) -> pl.Series:
    return pl.Series(options).gather(rng.integers(len(options), size=size))


def _locations(town: str | None, size: int, rng: Generator) -> pl.DataFrame:
    """Scatter posts round one town, or over all towns, the countryside, regions and nowhere."""
    names, *figures = zip(*scenario()["towns"], strict=True)
    lons, lats, weights, spreads_km = np.array(figures)
    chances = _shares([name == town for name in names] if town else weights)
    home = rng.choice(len(names), size, p=chances)
    odd = [0, 0, 0] if town else [RURAL_SHARE, REGION_SHARE, UNLOCATED_SHARE]
    is_rural, is_region, is_unlocated = np.eye(4, dtype=bool)[
        :3, rng.choice(4, size, p=[*odd, 1 - sum(odd)])
    ]
    spread = np.where(is_rural, RURAL_SPREAD_KM, spreads_km[home]) / KM_A_DEGREE
    lat = rng.normal(lats[home], spread)
    lon = rng.normal(lons[home], spread / np.cos(np.radians(lat)))
    regions = pl.DataFrame(scenario()["regions"], ["place", "lon", "lat"], orient="row")
    return regions[rng.integers(len(regions), size=size)].select(
        *(
            pl.when(pl.Series(is_region))
            .then(axis)
            .when(pl.Series(~is_unlocated))
            .then(pl.Series(values.round(5)))
            for axis, values in (("lon", lon), ("lat", lat))
        ),
        pl.when(pl.Series(is_region)).then("place"),
    )


def _shares(weights: Any) -> Any:
    return np.asarray(weights) / np.sum(weights)
