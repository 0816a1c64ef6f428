from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from detection.core.areas import Density
from detection.core.errors import printable
from detection.models import AreaSet, Event
from eventsite.management import steps
from eventsite.management.base import (
    DatabaseCommand,
    add_reading_options,
    input_file,
    news_source,
    say,
)
from eventsite.reports import Report, reports, with_explanations


class Command(DatabaseCommand):
    help = "Import posts, build areas if there are none, detect, summarise, print the top events."
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "posts", nargs="+", metavar="POSTS", help="tables, exports, zips, folders, or -"
        )
        parser.add_argument("--keywords", metavar="FILE", help="default: the shipped groups")
        parser.add_argument("--news", action="append", default=[], metavar="FILE_OR_URL")
        parser.add_argument("--top", type=int, default=10, help="events to print (default: 10)")
        add_reading_options(parser, of_posts=True)

    def handle(self, **options: Any) -> None:
        if options["keywords"]:
            steps.import_keywords(input_file(options["keywords"], options))
        for name in options["news"]:
            steps.import_news(news_source(name, options))
        steps.import_posts(*(input_file(name, options) for name in options["posts"]))
        if AreaSet.objects.exists():
            say("Using the existing areas. For posts from elsewhere, run build_areas.")
        else:
            steps.build_areas(Density())
        steps.detect()
        strongest = with_explanations(Event.objects.events().strongest_first())
        for report in reports(strongest[: max(options["top"], 0)]):
            self.stdout.write("\n".join(map(printable, _describe(report))) + "\n\n")
        say(f"Days are in {settings.TIME_ZONE}. To see the map, run the serve command.")


def _describe(report: Report) -> list[str]:
    event = report.event
    days = f"{event.start}" + (f" to {event.end}" if event.end > event.start else "")
    size = f"{event.post_count:,} posts, {event.expected_count:,.0f} expected"
    return [
        f"{days}  {report.title}",
        f"  {size}, severity {event.severity:.1f}",
        *(f'  Post: "{post.text[:200]}"' for post in report.top_posts[:1]),
        *(f"  News: {link.article.title}" for link in report.news[:1]),
    ]
