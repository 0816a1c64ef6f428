"""API tokens."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

MAX_NAME_CHARACTERS = 100
_USE_RESOLUTION = timedelta(minutes=1)


def digest(token: str) -> str:
    """A token is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


class TokenQuerySet(models.QuerySet["Token"]):
    def live(self) -> "TokenQuerySet":
        return self.filter(revoked_at=None)

    def revoke(self, *, now: datetime) -> int:
        """End these tokens, and return how many were live."""
        return self.live().update(revoked_at=now)


class Token(models.Model):
    """Only the hash is stored, so a copy of the database gives no access."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    name = models.CharField(
        max_length=MAX_NAME_CHARACTERS, blank=True, default="", help_text="What it is for."
    )
    digest = models.TextField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, help_text="To within a minute.")
    revoked_at = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()

    @classmethod
    def issue(cls, user: User, name: str = "") -> str:
        token = secrets.token_hex(32)
        cls.objects.create(user=user, name=name, digest=digest(token))
        return token

    def note_use(self, now: datetime) -> None:
        if self.last_used_at is None or now - self.last_used_at > _USE_RESOLUTION:
            self.last_used_at = now
            self.save(update_fields=["last_used_at"])
