"""The three steps of severity that the map, the timeline and the list share."""

from bisect import bisect_right

from django.utils.translation import gettext_lazy as _

STEPS = (8, 20)
NAMES = {1: _("Small rise"), 2: _("Large rise"), 3: _("Very large rise")}


def level(severity: float) -> int:
    return bisect_right(STEPS, severity) + 1
