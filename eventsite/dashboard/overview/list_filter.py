"""The choices above the list of events, which its exports follow."""

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q

from detection.models.event import EventQuerySet
from eventsite.dashboard.overview.ranking import story_leads
from eventsite.events.event_filter import EventFilter
from eventsite.models import Visit


class ListFilter(EventFilter):
    new = forms.BooleanField(required=False)
    unplaced = forms.BooleanField(required=False)

    def events(self, *, on_any_day: bool = False) -> EventQuerySet:
        events = super().events(on_any_day=on_any_day)
        if not self.cleaned_data["unplaced"]:
            return events
        leads = story_leads(events).values("id")
        nowhere = events.filter(id__in=leads, summary__place__isnull=True, area__shape=None)
        return events.filter(
            Q(id__in=nowhere) | Q(in_story__story__in=nowhere.values("in_story__story"))
        )

    def listed(self, user: User) -> EventQuerySet:
        return self.new_to(user) if self.cleaned_data["new"] else self.events()

    def new_to(self, user: User) -> EventQuerySet:
        """Return those found or changed since the person's previous visit."""
        visit = Visit.objects.filter(user=user).values("new_after")
        return self.events().filter(updated_at__gt=visit[:1])
