"""The most series, groups times areas, that the calibrated detector will watch."""

from django.conf import settings

from detection.core.errors import UserError
from detection.models import Area, KeywordGroup

# It needs about 8 kB of memory for each, and PostgreSQL limits a row's size.
MAX_SERIES = 500_000


def check() -> None:
    """Called inside the transaction that adds groups or areas, so that a refusal undoes it."""
    groups, areas = KeywordGroup.objects.counted().count(), Area.objects.on_map().count()
    if settings.METHOD.is_best and groups * (areas + 1) > MAX_SERIES:
        raise UserError(
            f"{groups:,} keyword groups in {areas:,} areas are over "
            f"{MAX_SERIES:,} series; watch fewer groups, or import larger areas"
        )
