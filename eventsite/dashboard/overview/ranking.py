"""The order in which events deserve attention, with each story once."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Case, F, Q, When, Window
from django.db.models.functions import Coalesce, FirstValue, RowNumber

from detection.models import Event, Triage
from detection.models.event import EventQuerySet
from eventsite.events.reports import Report, reports, with_explanations

ROWS_A_PAGE = 25
CURRENT_DAYS = 7
FINISHED = (Triage.State.DISMISSED, Triage.State.CLOSED)
ORDERS = {
    "urgent": ("-is_current", "-severity", "-post_count", "id"),
    "strongest": ("-severity", "-post_count", "id"),
    "newest": ("-end", "-severity", "id"),
}
_STORY = Coalesce("in_story__story_id", -F("id"))


@dataclass(frozen=True)
class Row:
    report: Report
    others: list[Event]  # Of the same story, among those chosen.
    is_current: bool

    @property
    def start(self) -> date:
        return min(event.start for event in (self.report.event, *self.others))

    @property
    def end(self) -> date:
        return max(event.end for event in (self.report.event, *self.others))


def story_leads(events: EventQuerySet) -> EventQuerySet:
    """Return the strongest of each story among these events, which speaks for the story."""
    rank = Window(RowNumber(), partition_by=_STORY, order_by=ORDERS["strongest"])
    return events.annotate(rank=rank).filter(rank=1)


def ranked(events: EventQuerySet, order: str, today: date) -> EventQuerySet:
    """An event is current if it reaches into the last week and nobody has finished with it."""
    is_current = Case(
        When(triage__state__in=FINISHED, then=False),
        When(Q(end__gt=today - timedelta(CURRENT_DAYS)), then=True),
        default=False,
    )
    return events.annotate(is_current=is_current).order_by(*ORDERS[order])


def story_page(
    events: EventQuerySet, order: str, today: date, number: str | None
) -> tuple[Page[Any], list[Row]]:
    """Return a page of stories, each ranked by its first event and led by its strongest."""
    leads = (
        ranked(events, order, today)
        .annotate(
            rank=Window(RowNumber(), partition_by=_STORY, order_by=ORDERS[order]),
            lead=Window(FirstValue("id"), partition_by=_STORY, order_by=ORDERS["strongest"]),
        )
        .filter(rank=1)
        .values_list("lead", "is_current")
    )
    page = Paginator(leads, ROWS_A_PAGE).get_page(number)
    is_current = dict(page)
    found = {r.event.id: r for r in reports(with_explanations(events.filter(id__in=is_current)))}
    stories = {report.story_id for report in found.values()} - {None}
    others = defaultdict(list)
    members = events.filter(in_story__story__in=stories).exclude(id__in=found).strongest_first()
    for event in members.select_related(
        "group", "area", "in_story", "summary", "triage__owner"
    ).defer("area__shape", "summary__profile", "summary__lowest_ids"):
        others[event.in_story.story_id].append(event)
    rows = [
        Row(found[pk], others[found[pk].story_id or 0], is_current[pk])
        for pk in is_current
        if pk in found
    ]
    return page, rows
