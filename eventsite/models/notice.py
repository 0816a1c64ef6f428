"""Subscriptions and their notices."""

import base64
import secrets
import uuid
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from detection.models import EVERYWHERE
from eventsite.models.token import digest

SECRET_PREFIX = "whsec_"


class Subscription(models.Model):
    """What one person wants to be told of, and how. Names outlast a new set of areas."""

    class Channel(models.TextChoices):
        EMAIL = "email", _("E-mail")
        WEBHOOK = "webhook", _("Webhook")
        ATOM = "atom", _("Atom feed")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    channel = models.TextField(choices=Channel)
    address = models.TextField(default="", help_text="Where e-mail or a webhook goes.")
    secret = models.TextField(default="", help_text="A webhook's key, or the hash of a feed's.")
    areas = ArrayField(models.TextField(), default=list, help_text="None means all.")
    groups = ArrayField(models.TextField(), default=list, help_text="None means all.")
    wants_topics = models.BooleanField(default=True)
    wants_nationwide = models.BooleanField(
        default=True, db_default=True, help_text="Whether a rise everywhere reaches its `areas`."
    )
    min_severity = models.FloatField(default=0)
    is_digest = models.BooleanField(default=False)
    language = models.TextField(default="en-gb")
    is_gone = models.BooleanField(default=False, help_text="Its receiver answered 410 Gone.")
    resumes_at = models.DateTimeField(null=True, help_text="Its receiver's `Retry-After`.")

    @property
    def destination(self) -> str:
        """The address, fit to show: of a webhook's, only the host, as the rest may be a key."""
        is_web = self.channel == Subscription.Channel.WEBHOOK
        return (urlsplit(self.address).hostname or "") if is_web else self.address

    @property
    def covers_all_areas(self) -> bool:
        return not self.areas or EVERYWHERE in self.areas

    @property
    def gets_briefing(self) -> bool:
        return self.is_digest and self.channel == Subscription.Channel.EMAIL

    def make_secret(self) -> str:
        """Give a webhook or a feed a new secret, and return what its owner needs to know."""
        if self.channel == Subscription.Channel.ATOM:
            key = secrets.token_urlsafe(32)
            self.secret = digest(key)
            return key
        self.secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
        return self.secret


class NoticeQuerySet(models.QuerySet["Notice"]):
    def waiting(self) -> "NoticeQuerySet":
        return self.filter(due_at__isnull=False, user__is_active=True)

    def abandoned(self) -> "NoticeQuerySet":
        return self.filter(due_at=None, sent_at=None)


class Notice(models.Model):
    """One message to one address. It is worded as it is sent, from the events as they then are."""

    class Kind(models.TextChoices):
        STORY = "story", _("Story")
        DIGEST = "digest", _("Digest")
        WARNING = "warning", _("Warning")
        HANDOVER = "handover", _("An event given to you")
        TEST = "test", _("Test")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, help_text="The same on every try.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    subscription = models.ForeignKey(
        Subscription, models.CASCADE, null=True, help_text="Null sends it to the user's e-mail."
    )
    kind = models.TextField(choices=Kind)
    warnings = ArrayField(models.TextField(), default=list)
    event_id = models.BigIntegerField(null=True, help_text="The event that was handed over.")
    given_by = models.TextField(default="", db_default="", help_text="Who handed it over.")
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, help_text="Null once it is sent or given up.")
    sent_at = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)
    error = models.TextField(default="", help_text="Why the latest try failed, if it did.")

    objects = NoticeQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="notices_due")
        ]


class Mention(models.Model):
    """An event that a notice stands for, so that its subscription is not told of it again."""

    pk = models.CompositePrimaryKey("notice", "event_id")
    notice = models.ForeignKey(Notice, models.CASCADE, related_name="mentions", db_index=False)
    event_id = models.BigIntegerField(db_index=True)


class Alert(models.Model):
    """A problem that is going on. It is deleted when the problem ends."""

    name = models.TextField(primary_key=True)
    first_seen_at = models.DateTimeField()
    is_told = models.BooleanField(default=False)
