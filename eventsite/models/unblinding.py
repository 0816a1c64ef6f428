"""When an admin chose to see labels that were hidden from them."""

from django.conf import settings
from django.db import models


class Unblinding(models.Model):
    """Their later verdicts on alarms that others had labelled by then count in no agreement."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    last_action_id = models.BigIntegerField(help_text="The latest change of any label, then.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "last_action_id"], name="one_unblinding")
        ]
