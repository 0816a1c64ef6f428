from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import printable
from detection.models.source import AllowedHost
from eventsite.management.base import DatabaseCommand, counted, say
from summaries.models import Feed
from summaries.pipelines.news import articles, polling


class Command(DatabaseCommand):
    help = "List or change the feeds that `serve` polls, and the private hosts that are allowed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--add", metavar="URL", help="read an RSS or Atom feed, and poll it")
        parser.add_argument("--read", metavar="URL", help="read a saved feed now")
        parser.add_argument("--remove", metavar="URL", help="stop polling it; its articles stay")
        parser.add_argument("--watch", metavar="URL", help="let a feed's articles raise events")
        parser.add_argument("--unwatch", metavar="URL", help="let them only explain events")
        parser.add_argument(
            "--shipped", choices=["on", "off"], help="the shipped health and general news feeds"
        )
        parser.add_argument(
            "--allow-host",
            metavar="HOST[:PORT]",
            help="let feeds, collectors and webhooks reach this private host",
        )
        parser.add_argument("--refuse-host", metavar="HOST[:PORT]", help="undo --allow-host")

    def handle(self, **options: Any) -> None:
        for option, change in polling.CHANGES.items():
            if options[option] is not None:
                change(options[option])
        for url in filter(None, (options["add"], options["read"])):
            ids = [feed.id for feed in polling.saved(url.strip())]
            articles.read_feeds(ids, now=timezone.now(), on_rejection=say)
        for feed in (feeds := Feed.objects.order_by("url")):
            polled = f"{feed.polled_at:%Y-%m-%dT%H:%M:%SZ}" if feed.polled_at else "never"
            outcome = feed.error or ("ok" if feed.polled_at else "waiting")
            if feed.is_stale(timezone.now()):
                outcome = f"nothing new since {feed.fresh_at:%Y-%m-%d}"
            cells = str(feed), polled, outcome, counted(len(feed.headlines), "article")
            self.stdout.write("\t".join(map(printable, cells)))
        if not feeds:
            say("No feeds are polled. Try `eventsite feeds --shipped on`, or --add URL.")
        elif watched := [str(feed) for feed in feeds if feed.is_watched]:
            say(printable(f"Watched for outbreaks: {', '.join(watched)}"))
        if hosts := AllowedHost.names():
            say(f"Private hosts allowed: {', '.join(sorted(hosts))}.")
