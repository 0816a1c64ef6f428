import random
from datetime import UTC, date, datetime, timedelta

import polars as pl

from detection.core.outbreaks.episodes import Mention, find_episodes
from detection.core.outbreaks.trend import trend

FIRST = date(2021, 3, 1)
_PLAIN = {"group_id": 1, "post_id": 1, "country": "Mali", "is_report": True, "is_firm": True}


def episodes(*given):
    """Each mention is its day's number, its source and any other fields."""
    rows = []
    for n, (number, source, fields) in enumerate(given):
        day = FIRST + timedelta(number)
        row = dict.fromkeys(Mention._fields) | _PLAIN | {"is_background": False}
        row |= {"id": n, "wording": n, "source": source, "day": day} | fields
        at = datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(seconds=n)
        rows.append(row | {"created_at": at, "site": row["site"] or row["country"]})
    return list(find_episodes(pl.DataFrame(rows, infer_schema_length=None)))


def test_a_first_report_needs_a_second_voice_or_a_trusted_one():
    assert not episodes((0, 1, {}), (0, 1, {}), (1, 1, {}))
    assert not episodes((0, 1, {"wording": 7}), (0, 2, {"wording": 7}))
    assert not episodes((0, 1, {}), (3, 2, {}))
    assert [e.opened for e in episodes((0, 1, {}), (2, 2, {}))] == [date(2021, 3, 3)]
    assert [e.opened for e in episodes((0, 1, {"trusted_id": 1}))] == [FIRST]


def test_a_region_carries_on_what_was_just_told_of_its_country():
    ohio = {"country": "US", "site": "Ohio", "region": "Ohio"}
    texas = ohio | {"site": "Texas", "region": "Texas"}
    country = {"country": "US"}
    found = episodes(
        *[(0, n, country) for n in (1, 2)],
        *[(1, n, ohio) for n in (1, 2, 3)],
        *[(5, n, texas) for n in (1, 2)],
    )
    assert [(e.site, e.place) for e in found] == [("US", "Ohio"), ("Texas", "Texas")]


def test_later_days_change_nothing_that_was_known():
    rng = random.Random(1)
    given = sorted(
        (
            (
                rng.randrange(90),
                rng.randrange(5),
                {"country": "US", "site": rng.choice(["US", "Ohio", "Texas"])}
                | {"is_report": (is_report := rng.random() < 0.4), "is_firm": is_report},
            )
            for _ in range(70)
        ),
        key=lambda each: each[0],
    )
    whole = episodes(*given)
    assert len(whole) > 3
    for last in range(10, 90, 7):
        so_far = episodes(*(each for each in given if each[0] <= last))
        known = [e for e in whole if e.opened <= FIRST + timedelta(last)]
        assert [(e.site, e.opened, min(e.tallies)) for e in so_far] == [
            (e.site, e.opened, min(e.tallies)) for e in known
        ]


def test_an_outbreak_is_new_then_grows_fades_and_goes_quiet():
    voices = {FIRST + timedelta(n): count for n, count in enumerate([2, 1, 1, 4, 5, 6, 1])}
    collected = [FIRST + timedelta(n) for n in range(15)]
    trends = [trend(voices, FIRST + timedelta(n), collected) for n in (2, 5, 8, 14)]
    assert trends == ["new", "growing", "fading", "quiet"]


def test_an_outage_neither_fades_an_outbreak_nor_makes_it_quiet():
    voices = {FIRST + timedelta(n): 4 for n in (*range(7), 20)}
    trends = [trend(voices, FIRST + timedelta(n), list(voices)) for n in (8, 9, 19, 20)]
    assert trends == ["steady", "unknown", "unknown", "steady"]
