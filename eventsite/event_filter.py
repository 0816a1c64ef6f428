"""Choosing events by area, keyword group and dates, for the map and the API alike."""

from typing import Any

from django import forms

from detection.models import Event
from detection.models.event import EventQuerySet

_DATE: dict[str, Any] = {"required": False, "input_formats": ["%Y-%m-%d"]}


class EventFilter(forms.Form):
    area = forms.CharField(required=False, help_text="An area's name.")
    keyword_group = forms.CharField(required=False, help_text="A keyword group's name.")
    since = forms.DateField(help_text="Only events that last to this day or later.", **_DATE)
    until = forms.DateField(help_text="Only events that begin on or before this day.", **_DATE)
    all_alarms = forms.BooleanField(
        required=False, help_text="`true` includes alarms that do not meet the event rule."
    )

    def clean(self) -> dict[str, Any]:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "The last day is before the first.")
        return self.cleaned_data

    def events(self) -> EventQuerySet:
        """Return what a valid form selects."""
        chosen = self.cleaned_data
        lookups = {
            "area__name__iexact": chosen["area"],
            "group__name__iexact": chosen["keyword_group"],
            "end__gte": chosen["since"],
            "start__lte": chosen["until"],
        }
        events = Event.objects.alarms() if chosen["all_alarms"] else Event.objects.events()
        return events.filter(**{name: value for name, value in lookups.items() if value})
