"""The method in force: the environment's, with the thresholds that an admin has applied."""

from dataclasses import replace

from django.conf import settings

from detection.core.method import Method
from detection.models import Installation


def current_method() -> Method:
    return replace(settings.METHOD, **Installation.load().thresholds)


def apply(thresholds: dict[str, float]) -> None:
    """Put these in force, in place of any applied before. The next detection run uses them."""
    Installation.objects.filter(pk=Installation.load().pk).update(thresholds=thresholds)
