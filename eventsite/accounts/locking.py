"""Ending every way in that a person has, so that unlocking them later brings none back."""

from datetime import datetime

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from eventsite.models import Subscription, Token


def end_access(user: User, *, now: datetime) -> None:
    """End their sessions, their API tokens and their Atom feeds, whose addresses are secrets."""
    Token.objects.filter(user=user).revoke(now=now)
    Subscription.objects.filter(user=user, channel=Subscription.Channel.ATOM).delete()
    live = Session.objects.filter(expire_date__gt=now)
    own = [each.pk for each in live if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()
