"""Deciding who is to be told of which stories. Nothing is sent here."""

from collections import defaultdict
from datetime import datetime, time, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from detection.models import Event
from detection.pipelines.db.locks import locked
from eventsite.locks import NOTICES
from eventsite.models import Mention, Notice, Subscription
from eventsite.notifications.matching import events_for

# An event that ended before this is history. It is long enough to outlast a weekend's outage.
FRESH = timedelta(days=3)


def queue_stories(*, now: datetime) -> None:
    """Give each subscription one notice, or one place in its digest, for each story new to it."""
    subscriptions = Subscription.objects.filter(user__is_active=True, is_gone=False)
    with locked(NOTICES):
        for subscription in subscriptions.exclude(channel=Subscription.Channel.ATOM):
            for story_id, event_ids in _untold(subscription, now).items():
                notice = _earlier_notice(subscription, story_id) or _new_notice(subscription, now)
                Mention.objects.bulk_create(Mention(notice=notice, event_id=e) for e in event_ids)
            # A briefing also tells of stories that are not new. An empty one is dropped when due.
            if subscription.gets_briefing and next_morning(now) > now:
                _new_notice(subscription, now)


def next_morning(now: datetime) -> datetime:
    zone = timezone.get_default_timezone()
    today = datetime.combine(now.astimezone(zone).date(), time(settings.DIGEST_HOUR), zone)
    return today if today >= now else today + timedelta(days=1)


def _untold(subscription: Subscription, now: datetime) -> dict[int, list[int]]:
    told = Mention.objects.filter(notice__subscription=subscription, event_id=OuterRef("id"))
    events = events_for(subscription).filter(
        ~Exists(told), end__gte=timezone.localdate(now) - FRESH
    )
    by_story = defaultdict(list)
    for story_id, event_id in events.strongest_first().values_list("in_story__story", "id"):
        by_story[story_id].append(event_id)
    return by_story


def _earlier_notice(subscription: Subscription, story_id: int) -> Notice | None:
    """Stories merge and split, so a story was told if any of its events was, under any story.

    An outbreak's story gains an event only when it flares up again, which is told afresh.
    """
    members = Event.objects.filter(in_story__story=story_id, outbreak__isnull=True).values("id")
    absorbed = Event.objects.filter(merged_into__in=members).values("id")
    mentions = Q(mentions__event_id__in=members) | Q(mentions__event_id__in=absorbed)
    return Notice.objects.filter(mentions, subscription=subscription).order_by("created_at").last()


def _new_notice(subscription: Subscription, now: datetime) -> Notice:
    kind, due_at = Notice.Kind.STORY, now
    if subscription.is_digest:
        kind, due_at = Notice.Kind.DIGEST, next_morning(now)
        untried = subscription.notice_set.filter(kind=kind, due_at=due_at)
        if digest := untried.select_for_update(skip_locked=True).first():
            return digest
    return subscription.notice_set.create(
        user_id=subscription.user_id, kind=kind, created_at=now, due_at=due_at
    )
