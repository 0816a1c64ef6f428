"""Recording a person's judgement of an alarm."""

from collections.abc import Mapping
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from detection.models import Action, Event, Label
from detection.pipelines.review.triage import StaleEditError, hold

ANSWERS = ("verdict", "size", "reason", "explanation", "posts_fit", "better_posts", "source")


def version(event: Event, user_id: int) -> int:
    """Return a number that changes whenever this person's label of the event does."""
    return _changes(event, user_id).values_list("id", flat=True).last() or 0


@transaction.atomic
def set_label(
    event: Event,
    user_id: int,
    answers: Mapping[str, str] | None,
    *,
    now: datetime,
    seen_version: int | None = None,
    is_undo: bool = False,
) -> Label | None:
    """Store `ANSWERS` in place of this person's earlier ones; None takes their label back.

    Raises `ValidationError` for bad answers, and `StaleEditError` if `seen_version` is old.
    """
    hold(event)
    if seen_version is not None and seen_version != version(event, user_id):
        raise StaleEditError
    stored = Label.objects.filter(event=event, user=user_id)
    before, after, label = stored.values(*ANSWERS).first(), None, None
    if answers is None:
        stored.delete()
    else:
        after = _checked(answers)
        label, _ = Label.objects.update_or_create(
            event=event, user_id=user_id, defaults={**after, "labelled_at": now}
        )
    if after != before or is_undo:
        change = {"before": before, "after": after, "is_undo": is_undo}
        Action.objects.create(
            event=event, user_id=user_id, at=now, kind=Action.Kind.LABEL, **change
        )
    return label


def undoable(event: Event, user_id: int) -> Action | None:
    """Return this person's latest change of their label that they have not undone."""
    standing: list[Action] = []
    for change in _changes(event, user_id):
        standing = standing[:-1] if change.is_undo else [*standing, change]
    return standing[-1] if standing else None


def undo(event: Event, user_id: int, *, now: datetime, seen_version: int) -> None:
    """Go one change further back each time. Raises `StaleEditError` if none is left."""
    if (change := undoable(event, user_id)) is None:
        raise StaleEditError
    set_label(event, user_id, change.before, now=now, seen_version=seen_version, is_undo=True)


def _changes(event: Event, user_id: int) -> QuerySet[Action]:
    return Action.objects.filter(event=event, user=user_id, kind=Action.Kind.LABEL).order_by("id")


def _checked(answers: Mapping[str, str]) -> dict[str, str]:
    given = {name: answers.get(name, "") for name in ANSWERS}
    Label(**given).clean_fields(exclude={"event", "user", "labelled_at"})
    for name, verdict in (("size", Label.Verdict.EVENT), ("reason", Label.Verdict.NOT_EVENT)):
        if given[name] and given["verdict"] != verdict:
            raise ValidationError({name: f"Only the verdict {verdict} has a {name}."})
    return given
