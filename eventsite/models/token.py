"""API tokens."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models


def digest(token: str) -> str:
    """A token is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


class Token(models.Model):
    """Only the hash is stored, so a copy of the database gives no access."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    digest = models.TextField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @classmethod
    def issue(cls, user: User) -> str:
        token = secrets.token_hex(32)
        cls.objects.create(user=user, digest=digest(token))
        return token
