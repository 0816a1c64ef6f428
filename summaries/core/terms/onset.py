"""When people began to post about something."""

from datetime import datetime

import numpy as np
import polars as pl


def onset(times: pl.Series, start: datetime, stop: datetime) -> datetime | None:
    """Return the time of the post with which the rise began, of these between `start` and `stop`.

    That is where their running count lies furthest below a line of half their mean rate: the CUSUM
    estimate of a change (Page 1954). A few stray posts beforehand do not move it.
    """
    if times.is_empty():
        return None
    times = times.sort()
    elapsed = (times.dt.epoch("s").to_numpy() - start.timestamp()) / (
        stop.timestamp() - start.timestamp()
    )
    first: datetime = times[int(np.argmin(np.arange(len(times)) - elapsed * len(times) / 2))]
    return first
