"""The choices above the list of events, which its exports follow."""

from django import forms
from django.contrib.auth.models import User

from detection.models.event import EventQuerySet
from eventsite.events.event_filter import EventFilter
from eventsite.models import Visit


class ListFilter(EventFilter):
    new = forms.BooleanField(required=False)

    def listed(self, user: User) -> EventQuerySet:
        return self.new_to(user) if self.cleaned_data["new"] else self.events()

    def new_to(self, user: User) -> EventQuerySet:
        """Return those found or changed since the person's previous visit."""
        visit = Visit.objects.filter(user=user).values("new_after")
        return self.events().filter(updated_at__gt=visit[:1])
