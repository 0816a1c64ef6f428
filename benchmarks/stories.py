"""Time the placing of made-up events in stories, as history grows: `python -m benchmarks.stories`.

It needs a new home in `EVENTSITE_HOME`, and leaves it empty.
"""

import os
import random
import sys
import time
from datetime import UTC, date, datetime, timedelta

import django

FIRST_DAY = date(2021, 1, 1)
EVENTS_A_DAY = 30
HISTORIES = 36, 360


def profile(rng: random.Random, day: int) -> dict[str, float]:
    """A third of the events are of one story that never ends. The other stories last three days."""
    story = "running" if rng.random() < 1 / 3 else f"{day // 3} {rng.randrange(8)}"
    words = {f"{story} {word}": rng.random() for word in rng.sample(range(30), 20)}
    return words | {str(rng.randrange(5_000)): 0.1 for _ in range(20)}


def add_day(rng: random.Random, number: int) -> None:
    from detection.models import Area, Event
    from summaries.models import Summary

    day, now = FIRST_DAY + timedelta(number), datetime.now(UTC)
    when = {"start": day, "end": day, "risen_days": [day], "created_at": now, "updated_at": now}
    size = {"post_count": 100, "expected_count": 5, "post_digest": 0, "settings": {}}
    area = Area.objects.everywhere()
    events = Event.objects.bulk_create(
        Event(kind="topic", standing="event", area=area, severity=rng.random(), **when, **size)
        for _ in range(EVENTS_A_DAY)
    )
    Summary.objects.bulk_create(
        Summary(
            event=event,
            event_revision=0,
            gist_size=100,
            terms=[{"gist_share": 0.5, "baseline_share": 0, "p_value": 0}] * 8,
            profile=profile(rng, number),
            lowest_ids=[rng.getrandbits(60) for _ in range(100)],
            gist_top=[],
            summary_top=[],
        )
        for event in events
    )


def seconds_to_place(rng: random.Random, days: range) -> float:
    from detection.pipelines.db import bulk
    from summaries.pipelines.stories.grouping import update_stories

    for day in days:
        add_day(rng, day)
    bulk.execute("ANALYZE detection_event, summaries_summary, summaries_storyevent")
    started = time.perf_counter()
    update_stories()
    return time.perf_counter() - started


def measure() -> None:
    from django.db import transaction

    from detection.models import Event
    from eventsite.storage import database

    database.prepare()
    if Event.objects.exists():
        sys.exit("this home holds events; set EVENTSITE_HOME to a new folder")
    for days in HISTORIES:
        with transaction.atomic():
            rng = random.Random(0)
            first = seconds_to_place(rng, range(days))
            later = sorted(seconds_to_place(rng, range(n, n + 1)) for n in range(days, days + 3))
            print(f"{days * EVENTS_A_DAY:,} events: {first:.2f} s; one more day: {later[1]:.2f} s")
            transaction.set_rollback(True)


if __name__ == "__main__":
    if not os.environ.get("EVENTSITE_HOME"):
        sys.exit("set EVENTSITE_HOME to a new folder")
    os.environ["DJANGO_SETTINGS_MODULE"] = "eventsite.settings"
    django.setup()
    measure()
