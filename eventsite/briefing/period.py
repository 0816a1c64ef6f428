"""The days that a briefing covers."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from detection.core.outbreaks.episodes import ONSET
from detection.models import Day, Event
from detection.models.day import local_day, span
from eventsite.events.day_range import DayRangeForm

_YEARS = range(1900, 2200)


@dataclass(frozen=True)
class Period:
    since: date
    until: date
    # What the team did from `start` to before `stop` is this briefing's to tell.
    start: datetime
    stop: datetime

    @classmethod
    def of_days(cls, since: date, until: date) -> "Period":
        return cls(since, until, *span(since, until))

    @property
    def length(self) -> timedelta:
        return self.until - self.since + timedelta(1)

    def sees_begin(self, event: Event) -> bool:
        """An outbreak may be confirmed a day or two after its first report."""
        return event.start >= self.since - (ONSET - timedelta(1)) * event.is_outbreak


def _check_year(day: date) -> None:
    if day.year not in _YEARS:
        raise forms.ValidationError(forms.DateField.default_error_messages["invalid"])


_DAY: dict[str, Any] = {
    "required": False,
    "input_formats": ["%Y-%m-%d"],
    "validators": [_check_year],
}


class PeriodForm(DayRangeForm):
    since = forms.DateField(
        label=_("From"), help_text="The first day. By default, the last.", **_DAY
    )
    until = forms.DateField(
        label=_("To"), help_text="The last day. By default, the last that is stored.", **_DAY
    )

    def period(self, now: datetime) -> Period:
        """Return what a valid form selects."""
        since, until = self.cleaned_data["since"], self.cleaned_data["until"]
        until = until or max(_last_stored_day(local_day(now)), since or date.min)
        return Period.of_days(since or until, until)


def _last_stored_day(today: date) -> date:
    """An installation may have events and no posts."""
    of_posts = Day.objects.filter(day__lte=today).order_by("day").values_list("day", flat=True)
    of_events = Event.objects.events().order_by("end").values_list("end", flat=True)
    return min(max(filter(None, [of_posts.last(), of_events.last()]), default=today), today)
