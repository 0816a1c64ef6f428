"""Days on which a few posts came, although nothing was being collected."""

from collections.abc import Mapping
from datetime import date
from statistics import median_low

_TIMES_FEWER = 10
_LEAST_RUN_DAYS = 3
_LEAST_DAYS_AFTER, _DAYS_AFTER = 7, 14


def trickles(posts: Mapping[date, int], matches: Mapping[date, int]) -> set[date]:
    """Return the runs of days that have a tenth or less of the posts of the days after them.

    The level after a run is the lower quartile of the next 7 to 14 days, so that no burst sets it.
    The quiet days before an outbreak are few too, where posts are collected by keyword, and they
    must stay as its baseline. So a run is a trickle only if the posts that match nothing rose
    too: to ten times all of its posts, or to twice its own if it matches under half as often.
    """
    days, found = sorted(posts), set[date]()
    after: list[date] = []
    while days:
        run: list[date] = []
        if len(after) >= _LEAST_DAYS_AFTER:
            level = sorted(posts[day] for day in after)[len(after) // 4]
            while days and posts[days[-1]] * _TIMES_FEWER <= level:
                run.append(days.pop())
        if len(run) >= _LEAST_RUN_DAYS and _is_unlike(run, after, posts, matches):
            found.update(run)
        else:
            after = [*(run[::-1] or [days.pop()]), *after][:_DAYS_AFTER]
    return found


def _is_unlike(
    run: list[date], after: list[date], posts: Mapping[date, int], matches: Mapping[date, int]
) -> bool:
    def share(days: list[date]) -> float:
        return min(sum(matches.get(day, 0) for day in days) / sum(posts[day] for day in days), 1)

    unmatched = median_low(posts[day] - matches.get(day, 0) for day in after)
    own_unmatched = median_low(posts[day] - matches.get(day, 0) for day in run)
    if unmatched >= _TIMES_FEWER * median_low(posts[day] for day in run):
        return True
    return unmatched >= 2 * own_unmatched and share(run) < share(after) / 2
