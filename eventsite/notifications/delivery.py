"""Sending the notices that are due, at least once each.

A notice's row is locked while it is sent and marked in the same transaction. So any number of
senders can work at once, and one that dies leaves the notice to be sent again under the same id.
"""

import logging
from datetime import datetime, timedelta

from django.db import DatabaseError, transaction
from django.utils import timezone

from detection.core.errors import UserError, printable
from detection.models import Event
from detection.sources.http import web
from eventsite.briefing.contents import Briefing
from eventsite.models import Notice, Subscription
from eventsite.models.notice import NoticeQuerySet
from eventsite.notifications import content, digest, mail, webhook

logger = logging.getLogger(__name__)

LONGEST_WAIT_MINUTES = 60
LONGEST_ASKED_WAIT = timedelta(days=1)
MAX_FAILURES = 78  # About three days.


def deliver_due(*, now: datetime) -> None:
    """An address that fails is not tried again in this run, so that it holds nobody else up."""
    due = Notice.objects.waiting().filter(due_at__lte=now).exclude(subscription__resumes_at__gt=now)
    while notice := _deliver_first(due, now=now):
        if notice.error:
            due = due.exclude(user=notice.user_id, subscription=notice.subscription_id)


def send_test(subscription: Subscription, *, now: datetime) -> str:
    """Try once, now, and return why it failed, if it did."""
    notice = Notice(
        user=subscription.user, subscription=subscription, kind=Notice.Kind.TEST, created_at=now
    )
    if not (failure := _failure_of_sending(notice, [], now)):
        Subscription.objects.filter(id=subscription.id).update(is_gone=False, resumes_at=None)
    return failure


@transaction.atomic
def _deliver_first(notices: NoticeQuerySet, *, now: datetime) -> Notice | None:
    """Try to send the first of these that nobody else is sending, and return it."""
    claimable = notices.select_for_update(skip_locked=True, no_key=True, of=["self"])
    if not (notice := claimable.order_by("due_at", "created_at").first()):
        return None
    items = _still_standing(notice)
    briefing = digest.briefing_for(notice, items, now=now)
    if not (briefing.has_changes if briefing else items) and notice.kind in (
        Notice.Kind.STORY,
        Notice.Kind.DIGEST,
        Notice.Kind.HANDOVER,
    ):
        notice.delete()
        return notice
    notice.error = _failure_of_sending(notice, items, now, briefing)
    if notice.error:
        _put_off(notice, now)
    else:
        notice.sent_at, notice.due_at = timezone.now(), None
    notice.save()
    return notice


def _still_standing(notice: Notice) -> list[content.Item]:
    """Forget the events that have been withdrawn meanwhile. If one returns, it is news again."""
    if notice.kind == Notice.Kind.HANDOVER:  # It lapses if the event has another owner by now.
        owned = Event.objects.filter(triage__owner=notice.user_id)
        return content.items(owned.filter(id=notice.event_id or 0))
    mentioned = list(notice.mentions.values_list("event_id", flat=True))
    items = content.items(Event.objects.events().filter(id__in=mentioned))
    standing = {report.event.id for item in items for report in item.reports}
    notice.mentions.filter(event_id__in=set(mentioned) - standing).delete()
    return items


def _failure_of_sending(
    notice: Notice, items: list[content.Item], now: datetime, briefing: Briefing | None = None
) -> str:
    subscription = notice.subscription
    try:
        if subscription and subscription.channel == Subscription.Channel.WEBHOOK:
            webhook.send(notice, items, subscription)
        else:
            mail.send(notice, items, briefing)
    except DatabaseError:
        raise
    except Exception as error:  # One notice that cannot be worded must not block the rest.
        if subscription and isinstance(error, webhook.ReceiverError):
            _heed(subscription, error, now)
        is_expected = isinstance(error, UserError)
        logger.warning("notice %s was not sent: %s", notice.id, error, exc_info=not is_expected)
        return printable(str(error) if is_expected else repr(error))[:500]
    return ""


def _heed(subscription: Subscription, error: webhook.ReceiverError, now: datetime) -> None:
    """Stop at 410, and pause for `Retry-After`, as the Standard Webhooks specification asks."""
    asked = web.retry_after(error.reply.headers, now)
    subscription.is_gone |= error.is_gone
    subscription.resumes_at = asked and min(asked, now + LONGEST_ASKED_WAIT)
    subscription.save(update_fields=["is_gone", "resumes_at"])
    if error.is_gone:
        waiting = subscription.notice_set.exclude(due_at=None).select_for_update(skip_locked=True)
        Notice.objects.filter(id__in=waiting.values("id")).update(due_at=None, error=str(error))


def _put_off(notice: Notice, now: datetime) -> None:
    wait = timedelta(minutes=min(2**notice.failures, LONGEST_WAIT_MINUTES))
    notice.failures += 1
    subscription = notice.subscription or Subscription()
    is_given_up = subscription.is_gone or notice.failures >= MAX_FAILURES
    notice.due_at = None if is_given_up else max(now + wait, subscription.resumes_at or now)
