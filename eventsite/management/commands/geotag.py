import sys
from argparse import ArgumentParser
from typing import Any

from detection.core.geo import placer
from detection.core.geo.scope import Scope, look_up
from detection.sources.gazetteer import world
from detection.sources.own_places import read_places
from detection.sources.texts import read_texts
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import PlainCommand, add_reading_options, input_file, side_file


class Command(PlainCommand):
    help = (
        "Print place, lon, lat, precision and placed_by for each row of a table with a text "
        "column. Columns named place and profile_location are used too."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument(
            "--region",
            action="append",
            default=[],
            metavar="PLACE",
            help="prefer places in this town, region or country to their namesakes; repeatable",
        )
        parser.add_argument("--places", metavar="FILE", help="your own gazetteer: name,lon,lat")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        posts = read_texts(input_file(options["file"], options), "place", "profile_location")
        gazetteer = world()
        if options["places"]:
            gazetteer = gazetteer.with_places(read_places(side_file(options["places"], options)))
        scope = Scope(gazetteer, [look_up(name, gazetteer) for name in options["region"]])
        placed = placer.place(posts, lambda: scope.geotagger)
        write_csv(placed.select("place", "lon", "lat", "precision", "placed_by"), sys.stdout.buffer)
