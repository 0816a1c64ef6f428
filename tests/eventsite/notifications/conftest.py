import json

import pytest
from django.contrib.auth.models import User

from detection.models.source import AllowedHost
from eventsite.models import Subscription
from tests import local_server, mail_server


@pytest.fixture
def receiver(db):
    """A webhook's receiver, which answers with its `status`."""
    with local_server.serving(lambda request: (server.status, server.asks, b"thanks")) as server:
        server.status, server.asks = 200, {}
        server.notices = lambda: [json.loads(request.body) for request in server.requests]
        AllowedHost.objects.create(name=server.host)
        yield server


@pytest.fixture
def inbox(settings):
    with mail_server.receiving() as inbox:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", inbox.port
        yield inbox


@pytest.fixture
def subscribe(db, receiver):
    def subscribe(channel="webhook", user=None, **choices):
        subscription = Subscription(
            user=user or User.objects.get_or_create(username="analyst")[0],
            channel=channel,
            **{"address": receiver.url if channel == "webhook" else "analyst@example.org"}
            | choices,
        )
        subscription.key = subscription.make_secret()
        subscription.save()
        return subscription

    return subscribe
