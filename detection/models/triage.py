"""What the team is doing about an event, and everything that anyone has done to it."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class TriageQuerySet(models.QuerySet["Triage"]):
    def in_hand(self) -> "TriageQuerySet":
        """Those that are escalated, monitored or owned."""
        states = Triage.State.ESCALATED, Triage.State.MONITORING
        return self.filter(models.Q(state__in=states) | models.Q(owner__isnull=False))


class Triage(models.Model):
    """An event with no row is new, and has no owner."""

    class State(models.TextChoices):
        NEW = "new", _("New")
        MONITORING = "monitoring", _("Monitoring")
        ESCALATED = "escalated", _("Escalated")
        DISMISSED = "dismissed", _("Dismissed")
        CLOSED = "closed", _("Closed")

    event = models.OneToOneField("Event", models.PROTECT, primary_key=True)
    state = models.TextField(choices=State, default=State.NEW)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    given_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The colleague who gave it to its owner, until the owner has opened it.",
    )
    is_owner_told = models.BooleanField(
        default=False, db_default=False, help_text="Notices of that have been queued."
    )
    version = models.IntegerField(default=0, help_text="An edit must name the one that it saw.")

    objects = TriageQuerySet.as_manager()


class Action(models.Model):
    """One line of an event's history. The database refuses to change or delete one."""

    class Kind(models.TextChoices):
        LABEL = "label"
        STATE = "state"
        OWNER = "owner"
        COMMENT = "comment"
        NOTE = "note"  # Any other change, described in `after`.

    event = models.ForeignKey("Event", models.PROTECT, related_name="actions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    at = models.DateTimeField()
    kind = models.TextField(choices=Kind)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    is_undo = models.BooleanField(
        default=False, db_default=False, help_text="Whether it took back a change of label."
    )
