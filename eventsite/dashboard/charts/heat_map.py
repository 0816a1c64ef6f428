"""A keyword group's counts in each area on each day, shaded by how unusual they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from django.template.defaultfilters import date as format_date
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from detection.pipelines.alarms.series_days import SeriesDays

# The least score, in deviations above the expected count, of each shade after the first.
SHADES = (1.5, 3, 5)


@dataclass(frozen=True)
class HeatMap:
    days: list[date]
    rows: list[tuple[str, SafeString]]  # An area's name, and its table cells.


def heat_map(names: Sequence[str], series: SeriesDays) -> HeatMap:
    """The cells are written here, since a template takes too long over thousands."""
    shades = np.digitize(np.nan_to_num(series.score), SHADES).tolist()
    days = [format_date(day, "D j M") for day in series.days]
    judged, uncollected = _("%(count)s expected"), _("not collected")

    def cell(day: str, count: float, expected: float, shade: int) -> tuple[str, str, str]:
        if np.isnan(count):
            return "gap", f"{day}: {uncollected}", ""
        about = "" if np.isnan(expected) else ", " + judged % {"count": f"{expected:.1f}"}
        shown = f"{count / 1000:.0f}k" if count >= 1000 else f"{count:.0f}" if count else ""
        return f"shade-{shade}", f"{day}: {count:.0f}{about}", shown

    figures = zip(series.count.tolist(), series.expected.tolist(), shades, strict=True)
    cells = (
        format_html_join("", '<td class="{}" title="{}">{}</td>', map(cell, days, *row))
        for row in figures
    )
    return HeatMap(series.days, list(zip(names, cells, strict=True)))
