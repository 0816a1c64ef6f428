"""Recording a person's verdict on an alarm."""

from datetime import datetime

from detection.models import Event, Label


def set_label(event: Event, user_id: int, verdict: Label.Verdict, *, now: datetime) -> None:
    """Store the verdict in place of any that this person gave before."""
    Label.objects.update_or_create(
        event=event, user_id=user_id, defaults={"verdict": verdict, "labelled_at": now}
    )
