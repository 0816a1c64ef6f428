"""The method in force: the environment's, with the thresholds that an admin has applied."""

from dataclasses import replace
from typing import Any

from django.conf import settings

from detection.core.method import Method
from detection.models import Installation


def current_method() -> Method:
    return replace(settings.METHOD, **applied())


def applied() -> dict[str, Any]:
    return Installation.objects.values_list("thresholds", flat=True).first() or {}


def apply(thresholds: dict[str, float]) -> None:
    """Put these fields of `Method` in force. The next detection run uses them."""
    _store(applied() | thresholds)


def reset() -> None:
    _store({})


def _store(thresholds: dict[str, float]) -> None:
    Installation.objects.filter(pk=Installation.load().pk).update(thresholds=thresholds)
