"""What a briefing says. The page, the file, the e-mail and the API all start here."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from detection.models import Event
from detection.models.event import EventQuerySet
from eventsite.briefing import uncollected
from eventsite.briefing.entries import Change, Entry, entries
from eventsite.briefing.period import Period
from eventsite.dashboard.overview.data_status import DataStatus


@dataclass(frozen=True)
class Briefing:
    period: Period
    entries: list[Entry]
    not_collected: list[str]
    made_at: datetime

    @property
    def has_changes(self) -> bool:
        return any(entry.changes for entry in self.entries)

    @property
    def counts(self) -> dict[Change, int]:
        found = Counter(change for entry in self.entries for change in entry.changes)
        return {change: found[change] for change in Change}

    @property
    def tally(self) -> str:
        """As in "New 2, Escalated 1"."""
        return _(", ").join(f"{change.label} {n}" for change, n in self.counts.items() if n)


def brief(
    period: Period,
    *,
    now: datetime,
    events: EventQuerySet | None = None,
    new_ids: Collection[int] | None = None,
    quotes_people: bool = True,
) -> Briefing:
    """Return the briefing on these events, or on all, in the active language.

    A story is new if it began in the period or, given `new_ids`, if it has one of those events.
    """
    status = DataStatus(now)
    events = Event.objects.events() if events is None else events
    found = entries(events, period, status, new_ids=new_ids, quotes_people=quotes_people)
    return Briefing(period, found, uncollected.sentences(period, status), now)
