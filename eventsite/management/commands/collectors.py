import getpass
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.conf import settings
from django.utils import timezone

from detection.core.errors import UserError, printable
from detection.models.source import Source
from detection.pipelines.live import setup
from eventsite.management.base import DatabaseCommand, say

_SHOWN_WORDS = 8


class Command(DatabaseCommand):
    help = "List, add, change, pause or remove the collectors that `serve` and `collect` run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action")
        actions.add_parser("list", help="show each one's state, scope and gaps (the default)")
        add = actions.add_parser("add", help="add one; a post must fit each part of its scope")
        add.add_argument("kind", choices=Source.Kind.values)
        add.add_argument("name", nargs="?", help="(default: its kind)")
        _add_settings(add)
        change = actions.add_parser("change", help="change only the settings given")
        change.add_argument("name")
        _add_settings(change)
        for action, does in (
            ("pause", "stop it for now"),
            ("resume", "start it again, catching up where the network allows"),
            ("remove", "stop it for good; its posts stay"),
        ):
            actions.add_parser(action, help=does).add_argument("name")

    def handle(self, **options: Any) -> None:
        action, now = options["action"], timezone.now()
        if action == "add":
            if settings.DEMO:
                raise UserError("the demo holds simulated data only; unset EVENTSITE_DEMO")
            name = options["name"] or options["kind"]
            setup.add(name, options["kind"], now=now, **_settings(options))
        elif action == "change":
            setup.change(setup.find(options["name"]), now=now, **_settings(options))
        elif action in ("pause", "resume"):
            setup.change(setup.find(options["name"]), now=now, is_enabled=action == "resume")
        elif action == "remove":
            setup.remove(setup.find(options["name"]), now=now)
        for source in (sources := Source.objects.current()):
            self.stdout.write("\n  ".join(map(printable, _described(source))))
        if not sources:
            say("No collectors. Try `eventsite collectors add bluesky --places Leeds`.")


def _add_settings(parser: ArgumentParser) -> None:
    def words(option: str, about: str) -> None:
        parser.add_argument(option, type=lambda text: text.split(","), metavar="A,B", help=about)

    words("--keywords", "words or phrases")
    parser.add_argument(
        "--watched-keywords", action="store_true", help="and those of the groups watched now"
    )
    parser.add_argument(
        "--places",
        type=lambda text: text.split(";"),
        metavar="'A;B'",
        help="such as 'Leeds;York, GB'",
    )
    parser.add_argument(
        "--region",
        action=BooleanOptionalAction,
        dest="follows_region",
        help="also the region's places, whenever they change",
    )
    words("--languages", "codes such as en,ar")
    words("--hashtags", "Mastodon: poll these timelines, not the public one")
    parser.add_argument("--query", help="X: a search of your own, not one made from the scope")
    parser.add_argument("--url", help="the Mastodon instance, or another Jetstream")
    parser.add_argument(
        "--token", action="store_true", dest="asks_token", help="read one from standard input"
    )
    parser.add_argument("--disk-cap-mb", type=int, metavar="N", help="(default: 10000)")
    parser.add_argument("--monthly-cap-usd", type=float, metavar="N", help="X: the most to spend")
    parser.add_argument("--usd-per-post", type=float, metavar="N", help="X (default: 0.005)")


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    """A token is never an argument, which other users could see and the shell would remember."""
    names = (*setup.SETTINGS, "follows_region")
    given = {name: options[name] for name in names if options.get(name) is not None}
    if options["watched_keywords"]:
        given["keywords"] = given.get("keywords", []) + setup.watched_keywords()
    if options["asks_token"]:
        given["token"] = getpass.getpass("Token: ") if sys.stdin.isatty() else sys.stdin.readline()
    return given


def _described(source: Source) -> list[str]:
    now, totals = timezone.now(), source.totals()
    lines = [f"{source.name} ({source.url or source.kind}): {source.state(now).label.lower()}"]
    for part in ("keywords", "places", "region", "languages", "hashtags"):
        if words := setup.full_places(source) if part == "places" else list(getattr(source, part)):
            more = f" and {len(words) - _SHOWN_WORDS:,} more" if words[_SHOWN_WORDS:] else ""
            lines.append(f"{part.capitalize()}: {'; '.join(words[:_SHOWN_WORDS])}{more}")
    for label, text in (
        ("Query", source.query),
        ("Problem", source.error),
        ("Deletes are not being checked", source.deletes_error),
        ("Complete to", source.complete_to and f"{source.complete_to:%Y-%m-%dT%H:%M:%SZ}"),
        ("Posts", ", ".join(f"{n:,} {fate.replace('_', ' ')}" for fate, n in totals.items())),
        ("Disk", f"{source.disk_used_mb():,.0f} of {source.disk_cap_mb:,} MB"),
        (
            "Spent",
            source.kind == "x"
            and f"${source.spent_usd(now):,.2f} of ${source.monthly_cap_usd:,.2f} this month",
        ),
    ):
        if text:
            lines.append(f"{label}: {text}")
    return lines + [
        f"Gap: {gap.start:%Y-%m-%dT%H:%M:%SZ} to {gap.stop:%Y-%m-%dT%H:%M:%SZ}, {gap.reason}"
        for gap in source.gaps.all()
    ]
