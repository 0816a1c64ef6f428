"""Detection: from counts to stored alarms and events."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import date, datetime, timedelta

import numpy as np

from detection.core.alarms import succession
from detection.core.calibrated import memory
from detection.core.method import Method
from detection.models import Day, Event, Installation
from detection.models.day import local_day
from detection.models.erasure import first_kept_day
from detection.models.overrule import Overrule
from detection.models.score import Checkpoint, ScoreBlock
from detection.pipelines.alarms import calibrated_events, counts, ears_run, series_limit
from detection.pipelines.alarms.calendars import load_calendars
from detection.pipelines.alarms.today import load_today
from detection.pipelines.alarms.watched import Watched, load_watched
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.events import posts as event_posts
from detection.pipelines.events.reconcile import reconcile
from detection.pipelines.places import local_holidays
from detection.pipelines.review import overrules

# Counted in voices, an alarm that was set aside for one of these may be no rise at all.
_OF_POSTS = (Event.SetAside.FEW_PEOPLE, Event.SetAside.COPIES, Event.SetAside.CAMPAIGN)


def detect_events(method: Method, *, now: datetime, is_thorough: bool = True) -> None:
    """Bring counts and alarms up to date. No score depends on a later day, so alarms that ended
    well before the first changed day are left alone. Today's are provisional.
    """
    today = local_day(now)
    with locked(Lock.POSTS):
        if is_thorough:
            Day.objects.admit_late_changes()
        finished = Day.objects.filter(coverage=Day.Coverage.UNFINISHED).exclude(day=today)
        totals = counts.kept_totals()
        changed_days = [*counts.recount(), *finished.values_list("day", flat=True)]
        installation = Installation.load()
        settings = asdict(method) | {"time_zone": installation.time_zone, "model": memory.VERSION}
        if method.is_best and (holidays := local_holidays.of_region()):
            settings["holidays"] = holidays
        if changed_days or installation.method != settings:
            found, ending_from = _find(
                installation, method, settings, changed_days, today, counts.steady_groups(totals)
            )
            for event in found:
                event.settings, event.is_provisional = settings, event.end == today
            reconcile(found, ending_from=ending_from, starting_from=first_kept_day(), now=now)
        overrules.apply(now=now)


def _find(
    installation: Installation,
    method: Method,
    settings: dict[str, object],
    changed_days: list[date],
    today: date,
    steady: set[int],
) -> tuple[list[Event], date]:
    """Return, as unsaved events, the alarms that end on or after a day, and that day."""
    before = installation.method, installation.definitions
    calendars, trickles = load_calendars()
    watched = next((load_watched(each, installation, steady) for each in calendars.values()), None)
    # Only later days show that a day was a trickle.
    missing = Day.objects.filter(coverage=Day.Coverage.MISSING).values_list("day", flat=True)
    changed_days = [*changed_days, *trickles.symmetric_difference(missing)]
    installation.method = settings
    installation.save(update_fields=["method", "definitions"])
    Day.objects.exclude(coverage=Day.Coverage.COLLECTED).update(coverage=Day.Coverage.COLLECTED)
    Day.objects.filter(day__in=trickles).update(coverage=Day.Coverage.MISSING)
    Day.objects.filter(day=today, post_count__gt=0).update(coverage=Day.Coverage.UNFINISHED)
    if watched and before == (settings, installation.definitions):
        reach_days = (calibrated_events if method.is_best else ears_run).REACH_BACK_DAYS
        ending_from = min(changed_days) - timedelta(reach_days)
    else:
        ending_from = date.min
        Checkpoint.objects.all().delete()
        ScoreBlock.objects.all().delete()
    if not (watched and watched.groups):
        return [], ending_from
    sources = (watched.of_source(*source) for source in calendars.items())
    return [e for each in sources for e in _find_in(each, method, ending_from, today)], ending_from


def _find_in(watched: Watched, method: Method, ending_from: date, today: date) -> list[Event]:
    """Return one source's alarms. Only the main source's unfinished day is judged by the hour."""
    if watched.is_apart and watched.ordinals[-1] < ending_from.toordinal():
        return []
    is_today_open = not watched.is_apart and watched.is_collected(np.array(today.toordinal()))
    if method.is_best:
        series_limit.check()
        so_far = load_today(watched, today) if is_today_open else None
        found = calibrated_events.find_events(watched, method, ending_from, so_far)
    else:
        found = ears_run.find_events(watched, method, ending_from)
    return [*found, *_beyond_judging(watched, method, found, ending_from)]


def _beyond_judging(
    watched: Watched, method: Method, found: list[Event], ending_from: date
) -> Iterator[Event]:
    """Yield the stored alarms that the detector did not find, and yet has no say on.

    An annotator made them events, or their baselines were purged before their groups or areas
    changed. Each stands for as long as half of its excess does.
    """
    overruled = set(Overrule.objects.values_list("event", flat=True))
    areas = {area.name: position for position, area in enumerate(watched.areas)}
    stored = (
        Event.objects.alarms()
        .of_keywords()
        .filter(group__in=watched.group_ids, start__gte=first_kept_day(), end__gte=ending_from)
    )
    if first_kept_day() == date.min:
        stored = stored.filter(id__in=overruled)
    for event in stored.select_related("area").defer("area__shape"):
        group = watched.group_ids.index(event.keyword_group.id)
        # An area that is gone is judged by the youngest of those that replaced it.
        area = areas.get(event.area.name, int(watched.valid_from[group].argmax()))
        is_beyond = (event.id in overruled and event.set_aside in _OF_POSTS) or (
            watched.is_warming_up(group, area, event.start, method.history_days)
        )
        if not is_beyond or any(
            (other.group_id, other.area.name) == (event.group_id, event.area.name)
            and succession.overlap(other, event)
            for other in found
        ):
            continue
        standing, needed = event.standing, (event.post_count + event.expected_count) / 2
        if event.area.name in areas and set(event.neighbour_ids) <= set(watched.area_ids):
            event.area = watched.areas[area]
            event_posts.add_tallies(event.keyword_group.id, [event])
        if event.post_count >= needed:
            event.standing = standing
            yield event
