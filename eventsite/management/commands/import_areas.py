from argparse import ArgumentParser
from typing import Any

from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, add_reading_options, input_file, say


class Command(DatabaseCommand):
    help = (
        "Take the areas from GeoJSON, TopoJSON, KML, a GeoPackage or a shapefile, zipped or not, "
        "in any projection, and print their names."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument(
            "--name-field",
            metavar="F",
            help="the field of names (default: the likeliest); neighbours of one name are joined",
        )
        parser.add_argument("--layer", help="where the file has several")
        parser.add_argument("--crs", help="where the file states none or a wrong one: EPSG:27700")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        choices = {name: options[name] for name in ("name_field", "layer", "crs")}
        report = steps.import_areas(input_file(options["file"], options), **choices)
        self.stdout.write("\n".join(area.name for area in report.areas))
        if report.is_new:
            say("Events move to new areas at the next detection: run detect, or let serve do it.")
