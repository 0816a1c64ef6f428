"""When each person last looked."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

# A pause this long ends a visit, so that reloading a page does not clear what is new.
PAUSE = timedelta(minutes=30)
_PRECISION = timedelta(minutes=1)


class Visit(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    seen_at = models.DateTimeField()
    previous_ended_at = models.DateTimeField(null=True)

    @classmethod
    def record(cls, user: User, *, now: datetime) -> datetime | None:
        """Note that the person is looking. Return when their visit before this one ended."""
        visit, _ = cls.objects.get_or_create(user=user, defaults={"seen_at": now})
        if now - visit.seen_at > PAUSE:
            visit.previous_ended_at = visit.seen_at
        if now - visit.seen_at > _PRECISION:
            visit.seen_at = now
            visit.save()
        return visit.previous_ended_at
