"""However posts arrive, the counts and the keyword events come out the same."""

import os
import random
from itertools import pairwise

import pytest
from django.db import transaction
from django.forms import model_to_dict

from detection.core.method import Method
from detection.models import DailyCount, Day, Event
from detection.pipelines.alarms.detecting import detect_events
from tests.study import CARDIFF, LEEDS, NOW, background, burst, posts_on

SEEDS = int(os.environ.get("ORDER_SEEDS", 1))
DAYS = 40
NOWHERE = {"lon": "", "lat": ""}
HISTORY = ("id", "merged_into", "revision", "created_at", "updated_at")


def random_posts(chance):
    """Noise with outages, over two months, and bursts that touch and overlap."""
    days = sorted(set(range(DAYS)) - set(chance.sample(range(3, DAYS), 2)))
    rows = background(days)
    for number in days:
        for where in (LEEDS, CARDIFF, NOWHERE):
            rows += posts_on(number, chance.randrange(4), "a flood of work", where)
    for number in chance.sample(days[-16:], 5):
        rows += burst(number, chance.randint(10, 60), where=chance.choice([LEEDS, CARDIFF]))
    return rows + burst(days[-8], 30, author="spammer")


def in_batches(rows, chance):
    """Every post twice: some batches are stretches of time, and the others are shuffled."""
    by_time = sorted(rows, key=lambda row: row["created_at"])
    batches = []
    for ordered in (by_time, chance.sample(rows, len(rows))):
        cuts = [0, *sorted(chance.sample(range(1, len(rows)), 2)), len(rows)]
        batches += [ordered[start:stop] for start, stop in pairwise(cuts)]
    return chance.sample(batches, len(batches))


def outcome(study, batches, method):
    with transaction.atomic():
        for batch in batches:
            study.add(batch)
            detect_events(method, now=NOW)
        alarms = Event.objects.alarms().order_by("area", "start")
        found = {
            "days": dict(Day.objects.values_list("day", "post_count")),
            "counts": set(DailyCount.objects.values_list("group", "area", "day", "post_count")),
            "alarms": [model_to_dict(alarm, exclude=HISTORY) for alarm in alarms],
        }
        transaction.set_rollback(True)
    return found


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("method", ["best", "paper"])
def test_any_order_in_any_batches_twice_over(study, method, seed):
    chance, method = random.Random(f"{method} {seed}"), Method(method)
    study.watch()
    study.add(background(range(10)))
    study.build_areas()
    rows = random_posts(chance)
    at_once = outcome(study, [rows], method)
    assert any(alarm["standing"] == "event" for alarm in at_once["alarms"])
    assert outcome(study, in_batches(rows, chance), method) == at_once
