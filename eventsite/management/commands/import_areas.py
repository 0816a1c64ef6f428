from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import printable
from detection.pipelines import areas
from detection.sources.files import InputFile
from eventsite.management.base import DatabaseCommand, add_reading_options, input_file, say

_SHOWN_NAMES = 3


class Command(DatabaseCommand):
    help = (
        "Take the areas from GeoJSON, TopoJSON, a GeoPackage or a shapefile, zipped or not, "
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
        report = import_and_tell(input_file(options["file"], options), **choices)
        self.stdout.write("\n".join(area.name for area in report.areas))
        if report.is_new:
            say("Events move to new areas at the next detection: run detect, or let serve do it.")


def import_and_tell(file: InputFile, **choices: str | None) -> areas.AreaReport:
    report = areas.import_areas(file, **choices, now=timezone.now())
    examples = ", ".join(area.name for area in report.areas[:_SHOWN_NAMES])
    naming = f"named by {report.name_field}" if report.name_field else "numbered"
    counts = f"{len(report.areas):,} areas from {report.features:,} features, {naming}: {examples}"
    say(printable(f"{file.name}: {counts}{', ...' if len(report.areas) > _SHOWN_NAMES else '.'}"))
    if report.mended or report.skipped:
        say(f"  Invalid shapes mended: {report.mended:,}. Not polygons: {report.skipped:,}.")
    if parts := sum(area.is_part_of_town for area in report.areas):
        say(f"  {parts:,} are small parts of a town: posts placed only in that town land in none.")
    if not report.is_new:
        say("  These areas were already in use.")
    return report
