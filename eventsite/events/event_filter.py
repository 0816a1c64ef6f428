"""Choosing events, for the pages, the exports and the API alike."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.contrib.gis.geos import GEOSGeometry, MultiPolygon, Polygon
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext_lazy as _

from detection.core.geo.precision import LOCAL, Precision
from detection.models import Area, Event, Triage
from detection.models.event import EventQuerySet
from detection.pipelines.places.place_areas import outline_of
from eventsite.events.day_range import DayRangeForm
from eventsite.events.search import found_events, search_field

# No username holds a bracket.
NO_OWNER = "(none)"
_DATE: dict[str, Any] = {"required": False, "input_formats": ["%Y-%m-%d"]}

# An area's name also means the place so called, but no namesake farther from it than this.
_NAMESAKE_DEGREES = 1
_PLACED_IN = """
    WITH wanted AS (SELECT lower(unnest(%s::text[])) AS name),
    counted AS MATERIALIZED (
        SELECT wanted.name, shape, is_part_of_town
        FROM detection_area area JOIN wanted ON lower(area.name) = wanted.name
        WHERE area_set_id IS NOT NULL AND shape IS NOT NULL
    )
    SELECT event_id
    FROM summaries_summary, ST_Point((place->>'lon')::float, (place->>'lat')::float, 4326) AS point
    WHERE EXISTS (
        SELECT FROM counted WHERE place->>'precision' = ANY(%s) AND ST_Intersects(shape, point)
            AND NOT (is_part_of_town AND place->>'precision' = %s)
    ) OR EXISTS (
        SELECT FROM unnest(lies_in) AS full_name
        JOIN wanted ON name IN (lower(full_name), lower(split_part(full_name, ', ', 1)))
        WHERE coalesce(
            (SELECT bool_or(ST_DWithin(shape, point, %s)) FROM counted WHERE name = wanted.name),
            true
        )
    )
"""


class EventFilter(DayRangeForm):
    area = forms.CharField(
        label=_("Area"),
        required=False,
        help_text="An area where it was counted, or a town, region or country where it happened.",
    )
    bbox = forms.CharField(
        required=False,
        help_text="`west,south,east,north` in degrees: its place or its area touches this box.",
    )
    event_type = forms.CharField(
        label=_("Event type"), required=False, help_text="An event type's name, such as `symptom`."
    )
    keyword_group = forms.CharField(
        label=_("Keyword group"), required=False, help_text="A keyword group's name."
    )
    kind = forms.ChoiceField(
        label=_("Found by"),
        choices=Event.Kind.choices,
        required=False,
        help_text="`alarm` from keyword or official counts, `topic` from clustering.",
    )
    state = forms.ChoiceField(
        label=_("State"),
        choices=Triage.State.choices,
        required=False,
        help_text="What the team is doing about it.",
    )
    owner = forms.CharField(
        label=_("Owner"), required=False, help_text=f"Its owner's username, or `{NO_OWNER}`."
    )
    min_severity = forms.FloatField(required=False, help_text="Only events at least this severe.")
    since = forms.DateField(
        label=_("From"), help_text="Only events that last to this day or later.", **_DATE
    )
    until = forms.DateField(
        label=_("To"), help_text="Only events that begin on or before this day.", **_DATE
    )
    q = search_field(
        "Words that must each be in its title, terms, group, area, place or headlines."
    )
    all_alarms = forms.BooleanField(
        required=False, help_text="`true` includes alarms that do not meet the event rule."
    )

    def clean_bbox(self) -> MultiPolygon | None:
        if not (text := self.cleaned_data["bbox"]):
            return None
        try:
            west, south, east, north = map(float, text.split(","))
        except ValueError:
            west = south = east = north = math.nan
        if not (abs(west) <= 180 and abs(east) <= 180 and -90 <= south <= north <= 90):
            raise forms.ValidationError("Expected west,south,east,north in degrees.")
        spans = [(west, east)] if west <= east else [(west, 180), (-180, east)]
        return MultiPolygon([Polygon.from_bbox((w, south, e, north)) for w, e in spans], srid=4326)

    def events(self, *, on_any_day: bool = False) -> EventQuerySet:
        """Return what a valid form selects."""
        chosen = self.cleaned_data
        lookups = {
            "group__event_type__name__iexact": chosen["event_type"],
            "group__name__iexact": chosen["keyword_group"],
            "kind": chosen["kind"],
            "severity__gte": chosen["min_severity"],
        }
        if not on_any_day:
            lookups |= {"end__gte": chosen["since"], "start__lte": chosen["until"]}
        events = Event.objects.alarms() if chosen["all_alarms"] else Event.objects.events()
        events = events.filter(**{name: v for name, v in lookups.items() if v not in (None, "")})
        if chosen["bbox"]:
            events = events.filter(_in_box(chosen["bbox"]))
        if chosen["area"]:
            events = events.filter(in_places([chosen["area"]]))
        if state := chosen["state"]:
            untouched = Q(triage=None) if state == Triage.State.NEW else Q()
            events = events.filter(Q(triage__state=state) | untouched)
        if (owner := chosen["owner"]) == NO_OWNER:
            events = events.filter(triage__owner=None)
        elif owner:
            events = events.filter(triage__owner__username__iexact=owner)
        return events.filter(id__in=self._found) if chosen["q"] else events

    @cached_property
    def _found(self) -> list[int]:
        """A page asks for its events several times, and their texts are searched once."""
        is_wide = self.cleaned_data["all_alarms"]
        events = Event.objects.alarms() if is_wide else Event.objects.events()
        return found_events(events, self.cleaned_data["q"])


def within(areas: QuerySet[Area]) -> Q:
    """An event that spreads over neighbouring areas is in each of them."""
    return Q(area__in=areas) | Q(neighbour_ids__overlap=ArraySubquery(areas.values("id")))


def in_places(names: Sequence[str]) -> Q:
    """Select what happened in any of these areas, towns, regions or countries, or rose there.

    A place goes by its name ("Scotland") or its full name ("Scotland, United Kingdom").
    """
    areas = Area.objects.filter(Q(*(Q(name__iexact=name) for name in names), _connector=Q.OR))
    values = [list(names), LOCAL, Precision.CITY.value, _NAMESAKE_DEGREES]
    found = within(areas) | Q(id__in=RawSQL(_PLACED_IN, values))
    for full_name in (name for name in names if ", " in name):
        found |= ~Q(neighbour_ids=[]) & within(_areas_for(full_name))
    return found


def _areas_for(full_name: str) -> QuerySet[Area]:
    """An event in several areas has one place at most, so its other towns are known by these."""
    if (outline := outline_of(full_name)) is None:
        return Area.objects.filter(place=full_name)
    there = Q(shape__intersects=GEOSGeometry(outline.wkb_hex, srid=4326))
    return Area.objects.filter(there, name__iexact=full_name.partition(", ")[0])


def _in_box(box: MultiPolygon) -> Q:
    found = within(Area.objects.filter(shape__intersects=box))
    for west, south, east, north in (part.extent for part in box):
        found |= Q(
            summary__place__lon__gte=west,
            summary__place__lon__lte=east,
            summary__place__lat__gte=south,
            summary__place__lat__lte=north,
        )
    return found
