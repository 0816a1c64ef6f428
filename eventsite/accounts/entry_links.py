"""The links that a terminal prints: to create the first admin, and to enter the demo."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core import signing
from django.urls import reverse

LINK_LIFETIME = timedelta(days=1)
FIRST_ADMIN = "first_admin"
DEMO_SIGN_IN = "demo_sign_in"


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def is_genuine(token: str, purpose: str) -> bool:
    try:
        signing.loads(token, salt=purpose, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return True


def signed_path(purpose: str) -> str:
    return reverse(purpose, args=[signing.dumps("", salt=purpose)])
