from argparse import ArgumentParser
from typing import Any

from detection.core.areas.hulls import Density
from detection.core.errors import UserError
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, say

MAX_EPS_KM = 50


class Command(DatabaseCommand):
    help = "Make areas from where the stored posts are dense (DBSCAN), and print their names."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--eps-km",
            type=float,
            default=Density.eps_km,
            help="the radius within which posts are neighbours (default: %(default)s)",
        )
        parser.add_argument(
            "--min-share",
            type=float,
            default=Density.min_share,
            help="the share of located posts that an area needs within it (default: %(default)s)",
        )
        parser.add_argument(
            "--min-posts",
            type=int,
            default=Density.min_posts,
            help="the least number of posts that will do (default: %(default)s)",
        )

    def handle(self, **options: Any) -> None:
        density = Density(options["eps_km"], options["min_share"], options["min_posts"])
        if not (0 < density.eps_km <= MAX_EPS_KM and 0 <= density.min_share <= 1):
            raise UserError(f"--eps-km is above 0 and up to {MAX_EPS_KM}; --min-share is 0 to 1")
        if density.min_posts < 1:
            raise UserError("--min-posts is 1 or more")
        if built := steps.build_areas(density):
            self.stdout.write("\n".join(area.name for area in built))
            say("Events move to new areas at the next detection: run detect, or let serve do it.")
