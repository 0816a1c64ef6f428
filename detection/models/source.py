"""Where live posts come from, and when each source was collecting.

A source holds everything in its scope from `started_at` to `complete_to`, but for its gaps.
"""

from datetime import UTC, datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _

# Unheard, or behind, for longer than this is more than a reconnection or a pause between polls.
PATIENCE = timedelta(minutes=15)
# A client of the API may well send once a day.
API_PATIENCE = timedelta(hours=26)


class SourceQuerySet(models.QuerySet["Source"]):
    def current(self) -> "SourceQuerySet":
        return self.filter(removed_at=None).order_by("name")

    def enabled(self) -> "SourceQuerySet":
        return self.current().filter(is_enabled=True)

    def failing(self, now: datetime) -> list["Source"]:
        """Those that should be collecting and are not."""
        return [source for source in self.enabled() if source.state(now) in Source.FAILING]


class Source(models.Model):
    """A collector with one scope. A new scope is a new row of the same name; no row is deleted."""

    class Kind(models.TextChoices):
        BLUESKY = "bluesky", "Bluesky"
        MASTODON = "mastodon", "Mastodon"
        X = "x", "X"
        API = "api", "API"

    class State(models.TextChoices):
        STARTING = "starting", _("Starting")
        COLLECTING = "collecting", _("Collecting")
        BEHIND = "behind", _("Catching up")
        RETRYING = "retrying", _("Trying again")
        SILENT = "silent", _("Silent")
        CAPPED = "capped", _("Stopped at its cap")
        PAUSED = "paused", _("Paused")

    FAILING = (State.SILENT, State.CAPPED)

    id = models.SmallAutoField(primary_key=True)
    name = models.TextField()
    kind = models.TextField(choices=Kind)
    url = models.TextField(default="")
    token = models.TextField(default="", help_text="Never shown or logged.")

    keywords = ArrayField(models.TextField(), default=list)
    places = ArrayField(models.TextField(), default=list)
    region = models.JSONField(default=dict, help_text="If it follows the region, a copy of that.")
    languages = ArrayField(models.TextField(), default=list)
    hashtags = ArrayField(models.TextField(), default=list, help_text="Mastodon's timelines.")
    query = models.TextField(default="", help_text="X's search, if not made from the scope.")

    disk_cap_mb = models.IntegerField(default=10_000)
    monthly_cap_usd = models.FloatField(default=0)
    usd_per_post = models.FloatField(default=0.005)

    is_enabled = models.BooleanField(default=True)
    configured_at = models.DateTimeField(help_text="When its settings last changed.")
    removed_at = models.DateTimeField(null=True)

    cursor = models.JSONField(default=dict, help_text="Stored in one transaction with the posts.")
    started_at = models.DateTimeField(null=True, help_text="Null until heard, and for the API.")
    complete_to = models.DateTimeField(null=True)
    heard_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why it is not collecting, if it knows.")
    is_capped = models.BooleanField(default=False)
    deletes_error = models.TextField(default="", help_text="Why deletes could not be asked for.")

    objects = SourceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(removed_at=None), name="one_source_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def all_days(self) -> models.QuerySet["SourceDay"]:
        """With those of its earlier scopes, so that a new scope does not reset a cap."""
        return SourceDay.objects.filter(source__name=self.name)

    def totals(self) -> dict[str, int]:
        fates = ("stored", "out_of_scope", "backdated", "rejected", "deleted")
        return self.all_days.aggregate(**{fate: Sum(fate, default=0) for fate in fates})

    def disk_used_mb(self) -> float:
        stored = self.all_days.aggregate(used=Sum("stored_bytes", default=0))
        waiting = self.waiting.aggregate(used=Sum(Length("contents"), default=0))
        return float(stored["used"] + waiting["used"]) / 1e6

    def spent_usd(self, now: datetime) -> float:
        """In this calendar month, by UTC."""
        days = self.all_days.filter(day__gte=now.astimezone(UTC).date().replace(day=1))
        return float(days.aggregate(posts=Sum("billed", default=0))["posts"]) * self.usd_per_post

    def state(self, now: datetime) -> "Source.State":
        patience = API_PATIENCE if self.kind == Source.Kind.API else PATIENCE
        if not self.is_enabled:
            return Source.State.PAUSED
        if self.is_capped:
            return Source.State.CAPPED
        # Only hearing from it ends a silence: saving or resuming it proves nothing.
        if now - (self.heard_at or self.configured_at) > patience:
            return Source.State.SILENT
        if self.error:
            return Source.State.RETRYING
        if self.heard_at is None:
            return Source.State.STARTING
        if self.complete_to and now - self.complete_to > patience:
            return Source.State.BEHIND
        return Source.State.COLLECTING


class WaitingDelivery(models.Model):
    """What the API was sent, or a collector got while other work held the posts."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="waiting")
    contents = models.BinaryField(help_text="A packed `inbox.Received`.")
    post_ids = ArrayField(models.BigIntegerField())

    class Meta:
        indexes = [GinIndex(fields=["post_ids"], name="waiting_posts", fastupdate=False)]


class Gap(models.Model):
    """A stretch whose posts a source could not get, and never will."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="gaps")
    start = models.DateTimeField()
    stop = models.DateTimeField()
    reason = models.TextField()

    class Meta:
        ordering = ["start"]


class SourceDay(models.Model):
    """What became of the posts that a source delivered on a local day."""

    pk = models.CompositePrimaryKey("source", "day")
    source = models.ForeignKey(Source, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField()
    stored = models.BigIntegerField(default=0)
    out_of_scope = models.BigIntegerField(default=0)
    backdated = models.BigIntegerField(default=0)
    rejected = models.BigIntegerField(default=0, help_text="Empty, malformed or opted out.")
    deleted = models.BigIntegerField(default=0, help_text="Stored posts that were withdrawn.")
    billed = models.BigIntegerField(default=0, help_text="Posts paid for on this UTC day.")
    stored_bytes = models.BigIntegerField(default=0, help_text="An estimate; 0 once purged.")


class Recheck(models.Model):
    """A stored Mastodon post, and when to ask its instance whether it is still there."""

    external_id = models.TextField(primary_key=True)
    created_at = models.DateTimeField()
    instance = models.TextField()
    local_id = models.TextField(help_text="Its id on that instance.")
    due_at = models.DateTimeField(db_index=True)


class AllowedHost(models.Model):
    """A private host that feeds, collectors and webhooks may reach."""

    name = models.TextField(primary_key=True, help_text="`host`, for any port, or `host:port`.")

    @classmethod
    def names(cls) -> frozenset[str]:
        return frozenset(cls.objects.values_list("name", flat=True))
