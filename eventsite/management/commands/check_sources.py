from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.conf import settings
from django.utils import timezone

from detection.core.errors import UserError, printable
from detection.models.source import Source
from detection.pipelines.live.collector import Pace
from detection.pipelines.live.trial import try_collector
from eventsite.management.base import DatabaseCommand, counted, say
from eventsite.notifications import mail
from summaries.models import Feed
from summaries.pipelines.news.feed_reading import try_feed

# A check returns what came back, a line for each thing, or raises a `UserError`.
Check = Callable[[], list[str]]
_SHOWN = 3
_SHOWN_CHARACTERS = 120


class Command(DatabaseCommand):
    help = (
        "Try each collector, each feed and the mail server, and show what came back. "
        "Nothing is stored and no cursor moves. X bills for up to 10 posts."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names",
            nargs="*",
            metavar="NAME",
            help="only these: a collector's name, even if it is paused; a feed's address; or mail",
        )
        parser.add_argument("--mail-to", metavar="ADDRESS", help="also send a test message there")

    def handle(self, **options: Any) -> None:
        names = options["names"] and options["names"] + (["mail"] if options["mail_to"] else [])
        checks = list(_checks(names, options["mail_to"]))
        if unknown := set(names) - {name for name, _ in checks}:
            raise UserError(f"{min(unknown)}: not a collector, a saved feed or mail")
        if not checks:
            say("There is nothing to try: no collector, feed or mail server is set up.")
        if failed := sum(not self._passes(name, check) for name, check in checks):
            raise UserError(f"{failed} of {counted(len(checks), 'source')} failed")

    def _passes(self, name: str, check: Check) -> bool:
        try:
            verdict, lines = "ok", check()
        except UserError as error:
            verdict, lines = "FAILED", [str(error).removeprefix(f"{name}: ")]
        self.stdout.write("\n  ".join(map(printable, [f"{name}: {verdict}", *lines])))
        self.stdout.flush()
        return verdict == "ok"


def _checks(names: list[str], mail_to: str | None) -> Iterator[tuple[str, Check]]:
    for source in Source.objects.current():
        if source.name in names if names else source.is_enabled:
            yield source.name, partial(_collector, source)
    for feed in Feed.objects.order_by("url"):
        if not names or str(feed) in names:
            yield str(feed), partial(_feed, feed)
    if "mail" in names if names else settings.EMAIL_HOST or mail_to:
        yield "mail", partial(_mail, mail_to)


def _collector(source: Source) -> list[str]:
    if source.kind == Source.Kind.API:
        heard = f"{source.heard_at:%Y-%m-%dT%H:%M:%SZ}" if source.heard_at else "never"
        if (state := source.state(timezone.now())) in Source.FAILING:
            raise UserError(f"{state.label.lower()}; its client was last heard: {heard}")
        return [f"Its client sends to this site, so nothing was asked. Last heard: {heard}."]
    trial = try_collector(source, Pace(), now=timezone.now())
    lines = [
        f"{source.url} sent {counted(trial.received, 'post')}: "
        f"{len(trial.usable):,} usable, {len(trial.in_scope):,} in its scope."
    ]
    if trial.billed:
        lines.append(f"X bills for {counted(trial.billed, 'post')}, outside the monthly cap.")
    shown, label = (trial.in_scope, "In scope") if trial.in_scope else (trial.usable, "Outside it")
    return lines + [f"{label}: {_shortened(text)}" for text in shown[:_SHOWN]]


def _feed(feed: Feed) -> list[str]:
    articles, rejections = try_feed(feed, now=timezone.now())
    latest = articles.head(_SHOWN).select("published_at", "title").iter_rows()
    return [
        f"{counted(len(articles), 'article')}, {len(rejections):,} rejected.",
        *(f"{at:%Y-%m-%dT%H:%M:%SZ} {_shortened(title)}" for at, title in latest),
        *rejections[:_SHOWN],
    ]


def _mail(to: str | None) -> list[str]:
    mail.try_server(to)
    is_encrypted = settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL
    return [
        f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT} takes mail from {settings.DEFAULT_FROM_EMAIL}"
        f", {'with' if is_encrypted else 'without'} TLS"
        f" and {'with' if settings.EMAIL_HOST_PASSWORD else 'without'} a password.",
        f"It took a test message for {to}." if to else "Nothing was sent; see --mail-to.",
    ]


def _shortened(text: str) -> str:
    return " ".join(text.split())[:_SHOWN_CHARACTERS]
