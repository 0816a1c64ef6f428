"""The geometry of an official series' bars, with the posts as a line on a scale of their own."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from detection.models import Event
from eventsite.dashboard.charts.day_chart import HEIGHT, WIDTH, round_step

_GRIDLINES, _DATES = 4, 6


@dataclass(frozen=True)
class OfficialChart:
    bars: list[dict[str, Any]]  # Each period's figures, with `x`, `y`, `height` and `in_alarm`.
    bar_width: float
    expected_path: str
    posts_path: str
    gridlines: list[tuple[int, int, float]]  # Count, posts and y.

    @property
    def dated_bars(self) -> list[dict[str, Any]]:
        return self.bars[:: math.ceil(len(self.bars) / _DATES)]


def official_chart(
    periods: pl.DataFrame, days: int, events: list[Event], first: date, last: date
) -> OfficialChart | None:
    """Chart the periods of `side_by_side` that start on these days. One with no row is a gap."""
    periods = periods.filter(pl.col("day").is_between(first, last))
    if periods.is_empty():
        return None
    periods = periods.upsample("day", every=f"{days}d")
    slot = WIDTH / len(periods)
    step, posts_step = (
        round_step(max(periods[name].drop_nulls().to_numpy().max(initial=0) / _GRIDLINES, 1))
        for name in ("count", "posts")
    )

    def y(name: str, step: int) -> pl.Expr:
        return (HEIGHT * (1 - pl.col(name) / step / _GRIDLINES)).clip(-HEIGHT).round(1)

    def line(name: str, step: int) -> str:
        pen = pl.when(pl.col(name).shift().is_null()).then(pl.lit("M")).otherwise(pl.lit("L"))
        x = ((pl.int_range(pl.len()) + 0.5) * slot).round(1)
        return str(periods.select(pl.format("{}{},{}", pen, x, y(name, step)).str.join()).item())

    spans = (pl.col("day").is_between(event.start, event.end) for event in events)
    bars = periods.with_columns(
        x=((pl.int_range(pl.len()) + 0.1) * slot).round(1),
        y=y("count", step).fill_null(0),
        height=(HEIGHT - y("count", step).fill_null(0)).round(1),
        in_alarm=pl.any_horizontal(False, *spans),
    )
    gridlines = [
        (n * step, n * posts_step, HEIGHT * (1 - n / _GRIDLINES)) for n in range(_GRIDLINES + 1)
    ]
    paths = line("expected", step), line("posts", posts_step)
    return OfficialChart(bars.to_dicts(), round(0.8 * slot, 1), *paths, gridlines)
