"""The morning e-mail: a briefing on what one subscription covers."""

from datetime import datetime, timedelta

from django.utils import translation

from detection.models.day import local_day
from eventsite.briefing.contents import Briefing, brief
from eventsite.briefing.period import Period
from eventsite.models import Notice, Subscription
from eventsite.notifications.content import Item
from eventsite.notifications.matching import events_for
from eventsite.notifications.queueing import FRESH, next_morning


def briefing_for(notice: Notice, untold: list[Item], *, now: datetime) -> Briefing | None:
    """Return the briefing, if the notice is an e-mail digest.

    It covers yesterday and today, and what the team did between the last digest and this one.
    """
    subscription = notice.subscription
    is_mail = subscription and subscription.channel == Subscription.Channel.EMAIL
    if not (subscription and is_mail and notice.kind == Notice.Kind.DIGEST):
        return None
    morning = next_morning(notice.created_at)
    earlier = subscription.notice_set.filter(kind=notice.kind, created_at__lt=notice.created_at)
    last = earlier.order_by("created_at").last()
    start = max(next_morning(last.created_at), morning - FRESH) if last else morning - timedelta(1)
    period = Period(local_day(morning) - timedelta(1), local_day(now), start, morning)
    with translation.override(subscription.language):
        return brief(
            period,
            now=now,
            events=events_for(subscription),
            new_ids={report.event.id for item in untold for report in item.reports},
            quotes_people=False,
        )
