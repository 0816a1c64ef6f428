"""When each person last looked."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

# A pause this long ends a visit, so that reloading a page does not clear what is new.
PAUSE = timedelta(minutes=30)
_PRECISION = timedelta(minutes=1)


class Visit(models.Model):
    """An event is stamped when its run begins, so what was seen goes by runs, not by the clock."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    seen_at = models.DateTimeField()
    seen_up_to = models.DateTimeField(null=True, help_text="The latest finished run, then.")
    new_after = models.DateTimeField(null=True, help_text="The same, of the visit before.")

    @classmethod
    def record(cls, user: User, *, now: datetime, judged_at: datetime) -> datetime | None:
        """Note that the person is looking. Return the time after which an event is new to them."""
        visit, _ = cls.objects.get_or_create(user=user, defaults={"seen_at": now})
        if now - visit.seen_at > PAUSE:
            visit.new_after = visit.seen_up_to
        if now - visit.seen_at > _PRECISION or visit.seen_up_to != judged_at:
            visit.seen_at, visit.seen_up_to = now, judged_at
            visit.save()
        return visit.new_after
