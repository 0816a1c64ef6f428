"""Areas for an installation whose posts come from collectors, and where nobody has chosen any.

A stream's first posts show only its busiest town. So these areas are provisional: they are built
again as posts arrive, until there are enough to show every town that a file would.
"""

from dataclasses import asdict
from datetime import date, datetime

from django.db.models import Sum

from detection.core.areas.hulls import Density
from detection.models import Area, AreaSet, Day, Installation
from detection.models.erasure import first_kept_day
from detection.models.source import SourceDay
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.places import areas

DENSITY = Density()
# From here on an area needs a share of the located posts, and more posts give the same areas.
SETTLED_POSTS = DENSITY.min_posts / DENSITY.min_share
SETTLED_DAYS = 14
# Looking reads every post, so a routine run waits for so many times as many.
_LOOK_AFTER_GROWTH = 1.25
# The key, in a provisional set's settings, of how many located posts it was built from.
_PROVISIONAL = "provisional_posts"


def keep_up(*, now: datetime, is_thorough: bool) -> None:
    """Build the first areas, or better ones. Those that a person built or imported always stay."""
    collected = SourceDay.objects.aggregate(posts=Sum("stored", default=0))["posts"]
    looked_at = Installation.load().areas_sought_at_posts
    if collected <= looked_at * (1 if is_thorough else _LOOK_AFTER_GROWTH):
        return
    with locked(Lock.POSTS):
        in_use = AreaSet.in_use()
        # After a purge, new areas would have no counts for the purged days.
        if not in_use or (_PROVISIONAL in in_use.settings and first_kept_day() == date.min):
            _build(in_use, now)
        Installation.objects.update(areas_sought_at_posts=collected)


def _build(in_use: AreaSet | None, now: datetime) -> None:
    """Replace a set only for a new town, or for outlines drawn from twice as many posts."""
    shapes, located = areas.dense_shapes(DENSITY)
    if not shapes:
        return
    is_settled = located >= SETTLED_POSTS and Day.objects.count() >= SETTLED_DAYS
    settings = asdict(DENSITY) | ({} if is_settled else {_PROVISIONAL: located})
    known = set(Area.objects.on_map().values_list("name", flat=True))
    if not in_use or shapes.keys() - known or located >= 2 * in_use.settings[_PROVISIONAL]:
        areas.adopt(shapes, settings, now=now)
    elif is_settled:
        AreaSet.objects.filter(id=in_use.id).update(settings=settings)
