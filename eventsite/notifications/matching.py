"""Which events a subscription covers."""

from django.db.models import Q

from detection.models import Area, Event, KeywordGroup
from detection.models.event import EventQuerySet
from detection.pipelines.places.place_areas import place_called
from eventsite.events.event_filter import in_places
from eventsite.models import Subscription


def events_for(subscription: Subscription) -> EventQuerySet:
    """An event counts once it has its story, or one happening would be told as several."""
    by_keyword = Q(group__name__in=subscription.groups) if subscription.groups else Q()
    kinds = Q(kind=Event.Kind.ALARM) & by_keyword
    if subscription.wants_topics:
        kinds |= Q(kind=Event.Kind.TOPIC)
    events = Event.objects.events().filter(
        kinds, severity__gte=subscription.min_severity, in_story__isnull=False
    )
    return events if subscription.covers_all_areas else events.filter(_reaches(subscription))


def lapsed_names(subscription: Subscription) -> list[str]:
    """Return its areas and groups that are no longer watched. A place never lapses."""
    areas = Area.objects.current().values_list("name", flat=True)
    groups = KeywordGroup.objects.watched().values_list("name", flat=True)
    gone = {name for name in {*subscription.areas} - {*areas} if place_called(name) is None}
    return sorted(gone | {*subscription.groups} - {*groups})


def _reaches(subscription: Subscription) -> Q:
    """`best` reports a rise in several areas, or in all, in place of each area's own."""
    nationwide = Q(scope=Event.Scope.NATIONWIDE, settings__name="best")
    return in_places(subscription.areas) | (nationwide if subscription.wants_nationwide else Q())
