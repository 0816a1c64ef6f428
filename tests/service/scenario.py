"""A month of history up to a few days ago, and then the latest days, which hold two stories."""

from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone

from detection.models import Event
from detection.models.source import AllowedHost
from detection.pipelines.review.labels import set_label
from eventsite.models import Notice, Subscription
from tests.study import CARDIFF, KEYWORDS, background, burst, day, posts_on, write_posts

# Fresh enough for notices, and finished, even if midnight passes during a test.
LATEST = (datetime.now(UTC).date() - day(0)).days - 2
OLD = LATEST - 12


def _usual(days):
    coughs = [row for n in days for row in posts_on(n, 2, "a slight cough", CARDIFF)]
    return background(days) + coughs


def set_up(folder, webhook):
    AllowedHost.objects.create(name=urlsplit(webhook).netloc)
    user = User.objects.create(username="analyst")
    Subscription.objects.create(user=user, channel="email", address="analyst@example.org")
    subscription = Subscription(user=user, channel="webhook", address=webhook)
    subscription.make_secret()
    subscription.save()
    keywords = Path(folder, "keywords.csv")
    keywords.write_text(f"{KEYWORDS}complaint,cough,cough\n")
    rows = _usual(range(OLD - 28, LATEST - 1)) + burst(OLD)
    call_command("analyse", write_posts(Path(folder, "history.csv"), rows), keywords=str(keywords))
    for event in Event.objects.events():
        set_label(event, user.id, {"verdict": "event"}, now=timezone.now())
    assert not Notice.objects.exists()


def write_latest(path):
    """Late posts also swell the old, labelled event."""
    coughs = [
        row
        for n in range(60)
        for row in posts_on(LATEST, 1, f"smoke from the tyre depot, cough number{n}", CARDIFF)
    ]
    rows = _usual([LATEST - 1, LATEST]) + burst(LATEST - 1, 80) + coughs + burst(OLD, 10)
    return write_posts(path, rows)


def print_exports():
    call_command("export_events", "--all-alarms")
    call_command("export_events", "--format", "geojson")
    call_command("export_posts")
    call_command("export_keywords")
