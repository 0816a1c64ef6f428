"""One story in a briefing, as it stood on the briefing's last day."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean

import polars as pl
from django.db.models import Q, TextChoices
from django.utils.translation import pgettext_lazy

from detection.core.outbreaks.trend import Trend
from detection.models import Action, Event, Triage
from detection.models.event import EventQuerySet
from eventsite.briefing.past_events import CHART_BARS, PastEvent, past_events
from eventsite.briefing.period import Period
from eventsite.briefing.team import Team, actions_by_event, team_of
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.dashboard.overview.ranking import FINISHED
from eventsite.events.reports import Report
from summaries.core.quotes import cleaned, is_quotable
from summaries.models import Article

MAX_ARTICLES, MAX_QUOTES = 3, 2
# A growing story has this many times the posts a day, and at least so many posts.
_GROWTH, _LEAST_GROWN = 1.5, 3
# An agency publishes late, so a rise in its latest figures goes on for this long after them.
_OFFICIAL_LAG = timedelta(weeks=2)


class Change(TextChoices):
    NEW = "new", pgettext_lazy("story", "New")
    GROWING = "growing", pgettext_lazy("story", "Growing")
    ESCALATED = "escalated", pgettext_lazy("story", "Escalated")
    CLOSED = "closed", pgettext_lazy("story", "Closed")


@dataclass(frozen=True)
class Entry:
    reports: list[Report]  # The first speaks for the story.
    changes: list[Change]  # With none, it merely continues.
    team: Team
    counts: dict[date, int | None]  # The first's, for its chart.
    quotes_people: bool  # If not, no post or comment may be shown.

    @property
    def lead(self) -> Report:
        return self.reports[0]

    @property
    def start(self) -> date:
        return min(report.event.start for report in self.reports)

    @property
    def end(self) -> date:
        return max(report.event.end for report in self.reports)

    @property
    def summary(self) -> str:
        return self.lead.summary if self.quotes_people else self.lead.summary_for_notices

    @property
    def quotes(self) -> list[str]:
        """Posts besides any that the summary quotes."""
        posts = self.lead.top_posts if self.quotes_people else []
        texts = pl.Series([post.text for post in posts], dtype=pl.String)
        fit = dict.fromkeys(cleaned(texts.filter(is_quotable(texts))))
        return [text for text in fit if text not in self.summary][:MAX_QUOTES]

    @property
    def notes(self) -> list[Action]:
        """A comment may quote a post or name a person."""
        return self.team.comments if self.quotes_people else []

    @property
    def articles(self) -> list[Article]:
        linked = (link.article for report in self.reports for link in report.news)
        return list(dict.fromkeys(linked))[:MAX_ARTICLES]


def entries(
    events: EventQuerySet,
    period: Period,
    status: DataStatus,
    *,
    new_ids: Collection[int] | None,
    quotes_people: bool,
) -> list[Entry]:
    """Return the stories of these events that the period saw, strongest first and closed last."""
    members = past_events(_members(events, period, new_ids or ()), period, set(status.days))
    actions = actions_by_event([member.report.event.id for member in members], period)
    stories = defaultdict(list)
    for member in sorted(members, key=lambda member: _strength(member.report)):
        stories[member.report.story_id or -member.report.event.id].append(member)
    found = []
    for story in stories.values():
        team = team_of([actions[member.report.event.id] for member in story], period)
        story.sort(key=lambda member: not _goes_on(member.report.event, period))
        lead, own = story[0], [member.report for member in story]
        if new_ids is None:
            is_new = all(period.sees_begin(report.event) for report in own)
        else:
            is_new = any(report.event.id in new_ids for report in own)
        goes_on = _goes_on(lead.report.event, period)
        is_growing = goes_on and not is_new and _grows(lead, period, status.today)
        changes = _changes(team, is_new=is_new, is_growing=is_growing)
        if changes or (goes_on and team.state not in FINISHED):
            charted = dict(list(lead.counts.items())[-CHART_BARS:])
            found.append(Entry(own, changes, team, charted, quotes_people))
    return sorted(found, key=lambda e: (Change.CLOSED in e.changes, *_strength(e.lead)))


def _members(events: EventQuerySet, period: Period, new_ids: Collection[int]) -> EventQuerySet:
    """Return the events of the stories that may have a place."""
    begun = events.filter(start__lte=period.until)
    moves = Action.objects.filter(kind=Action.Kind.STATE, at__range=(period.start, period.stop))
    seen = begun.filter(
        Q(end__gte=period.since)
        | Q(series__isnull=False, end__gte=period.since - _OFFICIAL_LAG)
        | Q(id__in=moves.values("event"))
        | Q(id__in=new_ids)
    )
    return begun.filter(
        Q(id__in=seen.values("id")) | Q(in_story__story__in=seen.values("in_story__story"))
    )


def _strength(report: Report) -> tuple[float, int, int]:
    return -report.event.severity, -report.event.post_count, report.event.id


def _goes_on(event: Event, period: Period) -> bool:
    awaits_figures = event.is_official and event.is_provisional
    return event.end >= period.since - _OFFICIAL_LAG * awaits_figures


def _changes(team: Team, *, is_new: bool, is_growing: bool) -> list[Change]:
    """A closed story comes back if it grows, but a dismissed one does not."""
    holds = {
        Change.NEW: is_new and team.state not in FINISHED,
        Change.GROWING: is_growing and team.state != Triage.State.DISMISSED,
        Change.ESCALATED: team.is_state_new and team.state == Triage.State.ESCALATED,
        Change.CLOSED: team.is_state_new and team.state in FINISHED,
    }
    return [change for change, is_so in holds.items() if is_so]


def _grows(lead: PastEvent, period: Period, today: date) -> bool:
    """Hold the period's collected days against as many before. Today may only speak for growth.

    Official counts grow if a new period is their highest yet. An outbreak's own trend counts too.
    """
    event, outbreak = lead.report.event, lead.report.outbreak
    if outbreak and outbreak.trend == Trend.GROWING:
        return True
    if event.is_official:
        return date.fromisoformat(event.rise["peak_day"]) >= period.since
    known = {day: count for day, count in lead.counts.items() if count is not None}
    for last in {period.until, min(period.until, today - timedelta(1))}:
        first = period.since - (last - period.since + timedelta(1))
        before = [count for day, count in known.items() if first <= day < period.since]
        during = [count for day, count in known.items() if period.since <= day <= last]
        if before and sum(during) >= _LEAST_GROWN and fmean(during) >= _GROWTH * fmean(before):
            return True
    return False
