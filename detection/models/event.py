"""Alarms and events."""

import re
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from detection.models.keyword_group import KeywordGroup
from detection.models.official import OfficialSeries


class EventQuerySet(models.QuerySet["Event"]):
    def alarms(self) -> "EventQuerySet":
        """Every alarm that still stands, whether or not it is an event."""
        return self.exclude(standing=Event.Standing.WITHDRAWN)

    def events(self) -> "EventQuerySet":
        return self.filter(standing=Event.Standing.EVENT)

    def topics(self) -> "EventQuerySet":
        return self.filter(kind=Event.Kind.TOPIC)

    def of_keywords(self) -> "EventQuerySet":
        return self.filter(kind=Event.Kind.ALARM, series=None, outbreak__isnull=True)

    def outbreaks(self) -> "EventQuerySet":
        return self.filter(outbreak__isnull=False)

    def strongest_first(self) -> "EventQuerySet":
        return self.order_by("-severity", "-post_count", "id")

    def newest_first(self) -> "EventQuerySet":
        return self.order_by("-end", "-severity", "id")


class Event(models.Model):
    """An alarm, which is an event if it meets the rule. Its row and its id last for good."""

    class Kind(models.TextChoices):
        ALARM = "alarm"
        TOPIC = "topic"

    class Standing(models.TextChoices):
        EVENT = "event"
        ALARM = "alarm"
        WITHDRAWN = "withdrawn"

    class Scope(models.TextChoices):
        LOCAL = "local", _("One area")
        CLUSTER = "cluster", _("Neighbouring areas")
        NATIONWIDE = "nationwide", _("Everywhere")

    class SetAside(models.TextChoices):
        FEW_PEOPLE = "few_people", _("A few accounts wrote most of the rise")
        COPIES = "copies", _("Most of the rise is copied text")
        CAMPAIGN = "campaign", _("Most of the rise is a coordinated campaign")
        UNSIGNED = "unsigned", _("One or two people may have written these unsigned posts")
        NO_SUBJECT = "no_subject", _("The rise is weak, and its posts share only the keyword")
        HOLIDAY = "holiday", _("Its posts only mark a public holiday")
        LOCAL = "local", _("Local events account for the rise")
        NATIONWIDE = "nationwide", _("It is part of a rise everywhere")

    kind = models.TextField(choices=Kind, default=Kind.ALARM)
    standing = models.TextField(choices=Standing)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")
    group = models.ForeignKey("KeywordGroup", models.PROTECT, null=True)
    series = models.ForeignKey(
        OfficialSeries, models.PROTECT, null=True, help_text="If it is in an agency's own counts."
    )
    rise = models.JSONField(default=dict, db_default={}, help_text="If so, a `Rise`'s figures.")
    outbreak = models.JSONField(
        null=True, help_text="If it is a disease at a place that texts name: what is reported."
    )
    area = models.ForeignKey("Area", models.PROTECT)
    scope = models.TextField(choices=Scope, default=Scope.LOCAL)
    neighbour_ids = ArrayField(
        models.BigIntegerField(), default=list, help_text="A cluster's other areas."
    )
    start = models.DateField()
    end = models.DateField(db_index=True)
    risen_days = ArrayField(models.DateField(), help_text="The days that the summary draws on.")

    post_count = models.IntegerField()
    author_count = models.IntegerField(null=True)
    posts_per_author = models.FloatField(null=True)
    expected_count = models.FloatField()
    severity = models.FloatField(
        default=0, help_text="Ranks events of both kinds: about how many deviations above usual."
    )
    is_provisional = models.BooleanField(default=False, help_text="Its last day is unfinished.")
    set_aside = models.TextField(
        choices=SetAside, default="", help_text="Why the alarm is no event however strong, if so."
    )
    voice_count = models.IntegerField(
        null=True, help_text="Posts, counting each author, copied text and campaign once."
    )
    probability = models.FloatField(
        null=True, help_text="That an ordinary day of this series looks so unusual."
    )
    false_events_per_month = models.FloatField(
        null=True, help_text="How often chance gives an alarm this strong, in any series."
    )
    c2 = models.FloatField(null=True)
    c3 = models.FloatField(null=True)
    mu_max = models.FloatField(null=True)

    post_digest = models.BigIntegerField(help_text="Changes when the set of posts does.")
    settings = models.JSONField(help_text="The method and thresholds that produced it.")
    revision = models.IntegerField(default=0, help_text="Rises with every change to the row.")
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    objects = EventQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lte=F("end")), name="ends_last")]

    def __str__(self) -> str:
        where = "everywhere" if self.area.is_everywhere else f"in {self.area.name}"
        where = re.sub("^in Near ", "near ", where)
        what = self.rise.get("series") or (self.group.name if self.group else "topic")
        # Titles are stored, so the name's language decides, not the reader's.
        if any("ء" <= letter <= "ي" for letter in what):
            where = "في كل المناطق" if self.area.is_everywhere else f"في {self.area.name}"
            where = re.sub("^في Near ", "قرب ", where)
        return f"{what[:1].upper()}{what[1:]} {where}"

    @property
    def is_topic(self) -> bool:
        """Whether clustering found it. Any other is from counts, of posts or official."""
        return self.kind == Event.Kind.TOPIC

    @property
    def is_outbreak(self) -> bool:
        """Whether texts that name a disease with a place raised it. They may all be articles."""
        return self.outbreak is not None

    @property
    def outbreak_findings(self) -> dict[str, Any]:
        return self.outbreak or {}

    @property
    def is_official(self) -> bool:
        """Whether it is in an agency's own counts. It then has no posts, and perhaps no group."""
        return self.series_id is not None

    @property
    def official_series(self) -> OfficialSeries:
        if self.series is None:
            raise ValueError(f"event {self.id} is in posts")
        return self.series

    @property
    def keyword_group(self) -> KeywordGroup:
        """The group of an event of kind `alarm`. A topic has none."""
        if self.group is None:
            raise ValueError(f"event {self.id} is a topic")
        return self.group
