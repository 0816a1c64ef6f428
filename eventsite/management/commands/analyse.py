from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import F, Q

from detection.core.areas.hulls import Density
from detection.core.errors import printable
from detection.models import Area, Event, Stage
from detection.sources.files.input_file import InputFile
from eventsite import cycle
from eventsite.events.reports import Report, reports, with_explanations
from eventsite.management import steps
from eventsite.management.base import (
    DatabaseCommand,
    add_reading_options,
    add_source_option,
    input_file,
    is_address,
    news_source,
    say,
    side_file,
)


class Command(DatabaseCommand):
    help = "Import posts, build areas if there are none, detect, summarise, print the top events."
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "posts", nargs="+", metavar="POSTS", help="tables, exports, zips, folders, or -"
        )
        parser.add_argument(
            "--keywords",
            metavar="FILE",
            help="a table of type,group,alias (default: the shipped groups)",
        )
        parser.add_argument(
            "--news",
            action="append",
            default=[],
            metavar="FILE_OR_URL",
            help="a table of published_at,title,url, or a feed; repeatable",
        )
        parser.add_argument(
            "--areas", metavar="FILE", help="boundaries (default: built from the posts)"
        )
        parser.add_argument("--name-field", metavar="F", help="the field that names the areas")
        parser.add_argument("--top", type=int, default=10, help="events to print (default: 10)")
        add_source_option(parser)
        add_reading_options(parser, of_posts=True)

    def execute(self, *args: Any, **options: Any) -> str | None:
        """A mistyped name costs no wait for the database, and leaves no work half done."""
        news = [name for name in options["news"] if not is_address(name)]
        for name in [*options["posts"], options["keywords"], options["areas"], *news]:
            if name and name != "-":
                with InputFile(Path(name), shown_as=name).naming_failures():
                    Path(name).stat()
        return super().execute(*args, **options)

    def handle(self, **options: Any) -> None:
        if options["keywords"]:
            steps.import_keywords(side_file(options["keywords"], options))
        if options["areas"]:
            boundaries = side_file(options["areas"], options)
            steps.import_areas(boundaries, name_field=options["name_field"])
        for name in options["news"]:
            steps.import_news(news_source(name, options | {"column": None}))
        steps.import_posts(
            *(input_file(name, options) for name in options["posts"]), source=options["source"]
        )
        if not Area.objects.on_map().exists():
            steps.build_areas(Density())
        elif not options["areas"]:
            say("Using the existing areas. For posts from elsewhere, run build_areas.")
        # What only a page shows is left to `serve`, which starts on it at once.
        steps.detect([name for name in cycle.STAGES if name != Stage.Name.DETAILS])
        # Each story once, under its strongest event.
        leads = Event.objects.events().filter(Q(in_story=None) | Q(in_story__story__lead=F("id")))
        strongest = with_explanations(leads.strongest_first())
        for report in reports(strongest[: max(options["top"], 0)]):
            self.stdout.write("\n".join(map(printable, _describe(report))) + "\n\n")
        say(f"Days are in {settings.TIME_ZONE}. To see the map, run the serve command.")


def _describe(report: Report) -> list[str]:
    event = report.event
    days = f"{event.start}" + (f" to {event.end}" if event.end > event.start else "")
    others = report.story.event_count - 1 if report.story else 0
    place = report.place.full_name if report.place else "No particular place"
    return [
        f"{days}  {report.title}",
        f"  {report.summary}",
        f"  {place}; severity {event.severity:.1f}"
        + (f"; {others} more in its story" if others else ""),
        *([f"  Terms: {', '.join(report.terms[:6])}"] if report.terms else []),
    ]
