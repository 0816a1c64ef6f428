"""Adding, changing and removing collectors."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from django.db import IntegrityError, transaction

from detection.core.aliases import EXCEPT, plain_words
from detection.core.errors import UserError, printable
from detection.models.source import AllowedHost, Source
from detection.pipelines.keywords.keyword_groups import watched_groups
from detection.pipelines.live.scope import places_of
from detection.pipelines.places import namesakes, region
from detection.sources.http import guard
from detection.sources.live import bluesky, x

SCOPE = ("keywords", "places", "region", "languages", "hashtags", "query")
SETTINGS = ("url", "token", *SCOPE, "disk_cap_mb", "monthly_cap_usd", "usd_per_post", "is_enabled")
# Each is a timeline to poll, and an instance allows 300 requests in 5 minutes.
MAX_HASHTAGS = 20
MAX_DISK_CAP_MB = 100_000_000
_DEFAULT_URLS = {"bluesky": bluesky.DEFAULT_URL, "x": x.DEFAULT_URL}
_ONLY_FOR = {"hashtags": ["mastodon"], "query": ["x"], "token": ["mastodon", "x"]}


def find(name: str) -> Source:
    if source := Source.objects.current().filter(name=printable(name)).first():
        return source
    raise UserError(f"{name}: no collector has this name")


def add(name: str, kind: str, *, now: datetime, **settings: Any) -> Source:
    source = _checked(Source(name=name, kind=kind, configured_at=now, **_placed(settings)))
    try:
        with transaction.atomic():
            source.save()
    except IntegrityError as error:
        raise UserError(f"{name}: a collector has this name already") from error
    return source


@transaction.atomic
def change(source: Source, *, now: datetime, **changes: Any) -> Source:
    """Change its settings. With another scope it gathers other posts, so it is a new source."""
    source.refresh_from_db(from_queryset=Source.objects.select_for_update())
    old = {name: getattr(source, name) for name in SETTINGS}
    changes = _placed(changes, source.places)
    new = _checked(Source(name=source.name, kind=source.kind, **old | changes), old_url=source.url)
    settings = {name: getattr(new, name) for name in SETTINGS}
    has_moved, is_mastodon = new.url != source.url, source.kind == Source.Kind.MASTODON
    if has_moved and source.token and "token" not in changes:
        raise UserError("a token is not sent to another address; give it again")
    if any(settings[name] != old[name] for name in SCOPE) or (has_moved and is_mastodon):
        # The others can resume at a time, so that no post or delete falls between the two.
        handover = None if is_mastodon else source.complete_to
        settings |= {"started_at": handover, "complete_to": handover, "heard_at": source.heard_at}
        remove(source, now=now)
        return Source.objects.create(name=new.name, kind=new.kind, configured_at=now, **settings)
    settings |= {"cursor": {}} if has_moved else {}  # A cursor belongs to one host.
    Source.objects.filter(id=source.id).update(
        **settings, configured_at=now, error="", is_capped=False
    )
    return find(source.name)


def remove(source: Source, *, now: datetime) -> None:
    """Its posts and its record stay."""
    Source.objects.filter(id=source.id).update(removed_at=now, configured_at=now, token="")


@contextmanager
def changing_region(*, now: datetime) -> Iterator[None]:
    """Give the collectors that follow the region its new scope. If one refuses, nothing changes."""
    with transaction.atomic():
        yield
        for source in Source.objects.current().exclude(region={}):
            if source.region != region.snapshot():
                try:
                    change(source, now=now, follows_region=True)
                except UserError as error:
                    cause = f"the collector {source} follows the region, and would fail: {error}"
                    raise UserError(cause) from error


def full_places(source: Source) -> list[str]:
    """Return its own places in full. One saved by an earlier release may have a short name."""
    with suppress(UserError):
        return region.full_names(source.places) if source.places else []
    return list(source.places)


def watched_keywords() -> list[str]:
    """Return the aliases of the groups watched now. A scope does not follow later changes."""
    groups = watched_groups()
    return [alias for group in groups for alias in group.aliases if not alias.startswith(EXCEPT)]


def x_query(source: Source) -> str:
    if source.query:
        return source.query
    words = plain_words(source.keywords)
    places = places_of(source)
    names = list(places.keywords) if places else []
    forms = x.other_forms(words)
    # Each place's English and Arabic names come first. Its towns and the forms share what is left.
    while True:
        query = x.make_query([*words, *forms], names, source.languages)
        towns = len(names) - 2 * (len(source.places) + len(source.region))
        if len(query) <= x.MAX_QUERY_CHARACTERS or (towns <= 0 and not forms):
            return query
        (names if towns > len(forms) else forms).pop()


def _placed(settings: dict[str, Any], old_places: Sequence[str] = ()) -> dict[str, Any]:
    """Give `places` their full names, and turn `follows_region` into a copy of the region."""
    settings = dict(settings)
    if (follows := settings.pop("follows_region", None)) is not None:
        settings["region"] = region.snapshot() if follows else {}
        if follows and not settings["region"]:
            raise UserError("the region has no places")
    if typed := _tidy(settings.get("places", ())):
        settings["places"] = _tidy(map(namesakes.full_name_of, typed))
        with suppress(UserError):  # The same places under fuller names are no new scope.
            if settings["places"] == _tidy(region.full_names(old_places)):
                settings["places"] = old_places
    return settings


def _checked(source: Source, old_url: str = "") -> Source:
    if not re.fullmatch(r"\w[\w.-]{0,39}", source.name):
        raise UserError("a name is up to 40 letters, digits, dots and hyphens")
    for setting, kinds in _ONLY_FOR.items():
        if getattr(source, setting) and source.kind not in kinds:
            raise UserError(f"a collector for {source.get_kind_display()} takes no {setting}")
    if not 1 <= source.disk_cap_mb <= MAX_DISK_CAP_MB:
        raise UserError(f"the disk cap is from 1 to {MAX_DISK_CAP_MB:,} MB")
    source.token = source.token.strip()
    if not re.fullmatch(r"[!-~]*", source.token):
        raise UserError("the token holds spaces or unusual characters; copy it again")
    _check_scope(source)
    if source.kind == Source.Kind.X:
        _check_x(source)
    if source.kind != Source.Kind.API:
        source.url = _address(source.url.strip() or _DEFAULT_URLS.get(source.kind, ""), old_url)
    elif source.url:
        raise UserError("a collector for API takes no address")
    return source


def _check_scope(source: Source) -> None:
    source.keywords, source.places = _tidy(source.keywords), _tidy(source.places)
    source.languages = _tidy(code.lower() for code in source.languages)
    source.hashtags = _tidy(tag.strip().lstrip("#").lower() for tag in source.hashtags)
    source.query = printable(source.query).strip()
    if not any(getattr(source, name) for name in SCOPE):
        raise UserError("a collector needs a scope: keywords, places or languages")
    for code in source.languages:
        if not re.fullmatch(r"[a-z]{2,3}", code):
            raise UserError(f"{code!r} is not a language code, such as en or ar")
    if len(source.hashtags) > MAX_HASHTAGS or any(re.search(r"[\s/.]", t) for t in source.hashtags):
        raise UserError(f"give at most {MAX_HASHTAGS} hashtags, each one word")


def _check_x(source: Source) -> None:
    if not source.token:
        raise UserError("X needs a bearer token")
    if not all(0 < usd < math.inf for usd in (source.monthly_cap_usd, source.usd_per_post)):
        raise UserError("X charges for each post, so it needs a monthly cap and a price above 0")
    if (length := len(x_query(source))) > x.MAX_QUERY_CHARACTERS:
        raise UserError(
            f"the search has {length:,} characters and X takes {x.MAX_QUERY_CHARACTERS}; "
            "give fewer keywords, or a query of your own"
        )


def _address(given: str, old_url: str) -> str:
    if not given:
        raise UserError("Mastodon needs an instance's address, such as mastodon.social")
    address = re.sub(r"^ws(s?)://", r"http\1://", given if "://" in given else f"https://{given}")
    url = guard.parse(address)
    if url.userinfo or url.query or url.fragment:
        raise UserError("give the address without a password or parameters")
    if (address := str(url).rstrip("/")) != old_url:
        guard.check(address, AllowedHost.names())
    return address


def _tidy(words: Iterable[str]) -> list[str]:
    return sorted({" ".join(printable(word).split()) for word in words} - {""})
