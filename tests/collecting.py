"""Running collectors in tests, an attempt at a time."""

from django.utils import timezone

from detection.models import Post
from detection.models.source import AllowedHost, Source
from detection.pipelines.live import setup
from detection.pipelines.live.collector import Collector, Pace

# Only a stalled server is waited for, so only tests of one shorten the patience.
QUICK = {"batch": 0.2, "poll": 0.05, "first_retry": 0.05, "look_for_changes": 0.05}


def add(kind, network, **settings):
    AllowedHost.objects.get_or_create(name=network.url.removeprefix("http://"))
    settings = {"url": network.url, "keywords": ["flood"]} | settings
    return setup.add(kind, kind, now=timezone.now(), **settings)


def attempts(source, how_many=1, **pace):
    """Return how long the collector would have waited after each."""
    collector = Collector(source.id, Pace(**QUICK | pace))
    waits = [collector.attempt() for _ in range(how_many)]
    source.refresh_from_db()
    return waits


def rewind(source, to):
    """Make it as if the collector had started then, and been stopped at once."""
    Source.objects.filter(id=source.id).update(started_at=to, complete_to=to)


def texts():
    return sorted(Post.objects.values_list("text", flat=True))


def floods(how_many, prefix="flood"):
    return [f"{prefix} {n:04}" for n in range(how_many)]
