"""Warning the admins of a problem, once for each spell of it."""

from datetime import datetime

from django.contrib.auth.models import User

from detection.pipelines.db.locks import locked
from eventsite.locks import NOTICES
from eventsite.models import Alert, Notice, Subscription
from eventsite.monitoring import problems


def queue_warnings(*, now: datetime) -> None:
    """A problem must be seen to last, since everything looks stalled just after a restart."""
    with locked(NOTICES):
        found = {problem.name: problem for problem in problems.current(now)}
        Alert.objects.exclude(name__in=found).delete()
        Alert.objects.bulk_create([Alert(name, now) for name in found], ignore_conflicts=True)
        lasting = [
            alert.name
            for alert in Alert.objects.filter(is_told=False).order_by("name")
            if now - alert.first_seen_at >= found[alert.name].patience
        ]
        if lasting and _tell_admins([found[name].message for name in lasting], now):
            Alert.objects.filter(name__in=lasting).update(is_told=True)


def routes(user: User) -> list[Subscription | None]:
    """Return a person's e-mail and webhook subscriptions. None is their account's address."""
    subscriptions = list(
        user.subscription_set.filter(is_gone=False).exclude(channel=Subscription.Channel.ATOM)
    )
    by_address: dict[str, Subscription | None] = {user.email.lower(): None} if user.email else {}
    return list((by_address | {s.address.lower(): s for s in subscriptions}).values())


def _tell_admins(messages: list[str], now: datetime) -> list[Notice]:
    return Notice.objects.bulk_create(
        Notice(
            user=admin,
            subscription=route,
            kind=Notice.Kind.WARNING,
            warnings=messages,
            created_at=now,
            due_at=now,
        )
        for admin in User.objects.filter(is_superuser=True, is_active=True)
        for route in routes(admin)
    )
