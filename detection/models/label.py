"""People's verdicts on alarms and on their summaries."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Label(models.Model):
    """One person's judgement of one alarm. Only the verdict is required."""

    class Verdict(models.TextChoices):
        EVENT = "event", _("An event")
        NOT_EVENT = "not_event", _("Not an event")
        UNSURE = "unsure", _("Unsure")

    class Size(models.TextChoices):
        MAJOR = "major", _("Major")
        MINOR = "minor", _("Minor")

    class Reason(models.TextChoices):
        CHANCE = "chance", _("A chance rise")
        OFF_TOPIC = "off_topic", _("The words mean something else")
        CAMPAIGN = "campaign", _("Spam or a campaign")
        ELSEWHERE = "elsewhere", _("Talk about somewhere else")
        DATA_FAULT = "data_fault", _("A fault in collection")

    class Fit(models.TextChoices):
        FULLY = "fully", _("Fully")
        PARTLY = "partly", _("Partly")
        NOT = "not", _("Not at all")

    class Better(models.TextChoices):
        STT = "stt", _("Those with a term (STT)")
        GTT = "gtt", _("Those from all posts (GTT)")
        SAME = "same", _("Neither")

    event = models.ForeignKey("Event", models.PROTECT, related_name="labels")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    verdict = models.TextField(choices=Verdict)
    size = models.TextField(choices=Size, blank=True, default="", help_text="Of an event.")
    reason = models.TextField(choices=Reason, blank=True, default="", help_text="Why it is none.")
    explanation = models.CharField(max_length=500, blank=True, default="")
    posts_fit = models.TextField(choices=Fit, blank=True, default="")
    better_posts = models.TextField(choices=Better, blank=True, default="")
    source = models.CharField(max_length=500, blank=True, default="", help_text="What verifies it.")
    labelled_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "user"], name="one_label_a_person")]
