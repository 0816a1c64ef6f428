from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError
from detection.models.gazetteer import FollowedPlace
from detection.pipelines.live import setup
from detection.pipelines.places import placing, region
from eventsite.management.base import DatabaseCommand, say


class Command(DatabaseCommand):
    help = (
        "Show or set the region: the towns, regions and countries that collectors can follow, "
        "and whose places are preferred to their namesakes."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "places", nargs="*", metavar="PLACE", help='the whole region: Kuwait "Boston, England"'
        )
        parser.add_argument("--add", action="append", default=[], metavar="PLACE")
        parser.add_argument("--remove", action="append", default=[], metavar="PLACE")
        parser.add_argument("--clear", action="store_true", help="follow no region")
        parser.add_argument(
            "--keyword",
            action="append",
            default=[],
            metavar="WORD",
            help="another name or a hashtag for the one place that is given; repeatable",
        )
        parser.add_argument(
            "--place-again",
            action="store_true",
            help="redo the stored posts that were placed by their text, or not at all",
        )

    def handle(self, **options: Any) -> None:
        added = options["places"] + options["add"]
        if options["keyword"] and len(added) != 1:
            raise UserError("--keyword goes with one place, as in --add Leeds --keyword '#lufc'")
        with setup.changing_region(now=timezone.now()):
            for name in options["remove"]:
                region.unfollow(name)
            kept = [region.follow(name, options["keyword"]).id for name in added]
            if options["places"] or options["clear"]:
                FollowedPlace.objects.exclude(id__in=kept).delete()
        self._show()
        if options["place_again"]:
            say(f"{placing.place_again():,} stored posts changed place. Run detect to count them.")

    def _show(self) -> None:
        followed = region.followed()
        for place, is_known in followed:
            words = f" ({', '.join(place.keywords)})" if place.keywords else ""
            self.stdout.write(place.name + words + ("" if is_known else ": no longer known"))
        if followed:
            say(f"Networks are asked for: {', '.join(region.load_scope().keywords)}.")
        else:
            say("No region is set. Give one, as in: region Wales")
