"""A briefing laid out for reading: a first page, then each story with its map and chart."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from eventsite.briefing import maps
from eventsite.briefing.contents import Briefing
from eventsite.briefing.entries import Entry
from eventsite.briefing.period import Period

ON_FIRST_PAGE = 7
IN_FULL = 40  # Weaker stories get a line each.
_STYLES = ("css/base.css", "css/briefing.css")
_CHART_WIDTH, _CHART_HEIGHT = 200, 40


@dataclass(frozen=True)
class Chart:
    """SVG paths of the bars before the period and in it, and of the days not collected."""

    before: str
    during: str
    missing: str
    highest: int
    first: date
    last: date


@dataclass(frozen=True)
class Card:
    number: int
    entry: Entry
    map: maps.Map | None
    chart: Chart | None


def context(briefing: Briefing) -> dict[str, Any]:
    """Return what `briefing/body.html` needs."""
    shown = briefing.entries[:IN_FULL]
    spots = dict(enumerate(maps.spots([entry.lead for entry in shown]), start=1))
    cards = [
        Card(n, entry, _own_map(spot), _chart(entry, briefing.period))
        for entry, (n, spot) in zip(shown, spots.items(), strict=True)
    ]
    leading = {n: spot for n, spot in spots.items() if spot and n <= ON_FIRST_PAGE}
    return {
        "briefing": briefing,
        "cards": cards,
        "leading": cards[:ON_FIRST_PAGE],
        "more": len(briefing.entries[ON_FIRST_PAGE:]),
        "rest": briefing.entries[IN_FULL:],
        "map": maps.drawn(leading, 720, 250) if leading else None,
        "phone_map": maps.drawn(leading, 320, 200) if leading else None,
        "is_demo": settings.DEMO,
        "time_zone": settings.TIME_ZONE,
    }


def as_file(briefing: Briefing) -> str:
    """Return HTML that loads nothing else."""
    styles = (Path(str(finders.find(name))).read_text(encoding="utf-8") for name in _STYLES)
    own = {"styles": "".join(styles), "root": settings.SITE_URL}
    return render_to_string("briefing/file.html", context(briefing) | own)


def file_name(briefing: Briefing) -> str:
    return f"briefing-{briefing.period.until}.html"


def _own_map(spot: maps.Spot | None) -> maps.Map | None:
    return maps.drawn({1: spot}, 200, 110) if spot else None


def _chart(entry: Entry, period: Period) -> Chart | None:
    if not (highest := max(filter(None, entry.counts.values()), default=0)):
        return None
    slot = _CHART_WIDTH / len(entry.counts)
    paths = {"before": "", "during": "", "missing": ""}
    for i, (day, count) in enumerate(entry.counts.items()):
        if count != 0:
            kind = "missing" if count is None else "before" if day < period.since else "during"
            height = max(_CHART_HEIGHT * (count or highest) / highest, 1)
            paths[kind] += f"M{i * slot:.1f},0v-{height:.1f}h{0.8 * slot:.1f}V0"
    return Chart(**paths, highest=highest, first=min(entry.counts), last=max(entry.counts))
