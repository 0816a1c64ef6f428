from argparse import ArgumentParser
from typing import Any

from detection.models.gazetteer import OwnPlace
from detection.pipelines.places import region
from eventsite.management.base import DatabaseCommand, add_reading_options, counted, input_file, say


class Command(DatabaseCommand):
    help = (
        "Store your own streets, landmarks and towns, to be found in the text of posts. "
        "Columns: name, lon, lat; optionally other_names and precision."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="drop the places stored before")
        add_reading_options(parser, of_posts=True)

    def handle(self, **options: Any) -> None:
        file = input_file(options["file"], options)
        count = region.import_places(file, replace=options["replace"])
        say(f"{file.name}: {counted(count, 'place')} read, {OwnPlace.objects.count():,} stored.")
        say("They apply to new posts. For stored posts too, run region --place-again.")
