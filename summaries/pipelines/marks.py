"""Marking a summary or a link as right or wrong."""

from datetime import datetime

from django.db import transaction

from detection.models import Event
from detection.pipelines.review.triage import StaleEditError, hold, note
from summaries.models import LinkMark, NewsLink, Summary, SummaryMark


@transaction.atomic
def mark_summary(event: Event, user_id: int, is_right: bool, *, seen: str, now: datetime) -> None:
    """`seen` is the digest of the summary that the person read."""
    hold(event)
    summary = Summary.objects.filter(event=event).first()
    if summary is None or summary.digest != seen:
        raise StaleEditError
    verdict = {"is_right": is_right, "seen": seen, "marked_at": now}
    SummaryMark.objects.update_or_create(event=event, user_id=user_id, defaults=verdict)
    note(event, user_id, f"marked the summary as {_word(is_right)}", now=now)


@transaction.atomic
def mark_link(
    event: Event, article_id: int, user_id: int, is_right: bool, *, now: datetime
) -> None:
    hold(event)
    link = NewsLink.objects.filter(summary__event=event, article=article_id).first()
    if link is None:
        raise StaleEditError
    verdict = {"is_right": is_right, "marked_at": now}
    LinkMark.objects.update_or_create(
        event=event, article_id=article_id, user_id=user_id, defaults=verdict
    )
    note(event, user_id, f"marked the link to “{link.article.title}” as {_word(is_right)}", now=now)


def _word(is_right: bool) -> str:
    return "right" if is_right else "wrong"
