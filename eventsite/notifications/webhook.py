"""A notice as a webhook, signed as the Standard Webhooks specification lays down."""

import base64
import hmac
import time
from typing import Any

from django.conf import settings
from rest_framework.renderers import JSONRenderer

from detection.core.errors import UserError
from detection.models.source import AllowedHost
from detection.sources.http import web
from eventsite.api.serializers import EventSerializer
from eventsite.models import Notice, Subscription
from eventsite.models.notice import SECRET_PREFIX
from eventsite.notifications.content import Item

DEADLINE_SECONDS = 15
_QUOTING_POSTS = ("top_posts", "gist_top_posts")


class ReceiverError(UserError):
    def __init__(self, reply: web.Reply) -> None:
        self.reply, self.is_gone = reply, reply.status == 410
        stopped = ", so nothing more is sent until a test succeeds" if self.is_gone else ""
        super().__init__(f"the receiver answered {reply.status}{stopped}")


def send(notice: Notice, items: list[Item], subscription: Subscription) -> None:
    body = JSONRenderer().render(_payload(notice, items))
    timestamp = str(int(time.time()))
    reply = web.request(
        "POST",
        subscription.address,
        allowed_hosts=AllowedHost.names(),
        headers={
            "Content-Type": "application/json",
            "webhook-id": str(notice.id),
            "webhook-timestamp": timestamp,
            "webhook-signature": signature(subscription.secret, str(notice.id), timestamp, body),
        },
        body=body,
        deadline_seconds=DEADLINE_SECONDS,
        max_bytes=0,
    )
    if not 200 <= reply.status < 300:
        raise ReceiverError(reply)


def signature(secret: str, notice_id: str, timestamp: str, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signed = hmac.digest(key, f"{notice_id}.{timestamp}.".encode() + body, "sha256")
    return "v1," + base64.b64encode(signed).decode()


def _payload(notice: Notice, items: list[Item]) -> dict[str, Any]:
    return {
        "id": notice.id,
        "type": notice.kind,
        "timestamp": notice.created_at,
        "simulated": settings.DEMO,
        "data": {"stories": [_story(item) for item in items], "warnings": notice.warnings},
    }


def _story(item: Item) -> dict[str, Any]:
    events = [
        {name: value for name, value in event.items() if name not in _QUOTING_POSTS}
        | {"summary": report.summary_for_notices}
        for report, event in zip(
            item.reports, EventSerializer(item.reports, many=True).data, strict=True
        )
    ]
    lead = {name: events[0][name] for name in ("title", "summary", "place")}
    return {"id": item.lead.story_id, **lead, "url": item.url, "events": events}
