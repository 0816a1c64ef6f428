"""Who did what to an event, in words, without giving away a label that is still hidden."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from detection.models import Action, Event, Label, Triage
from detection.pipelines.review.labels import undoable
from eventsite.accounts.blindness import visible_labels
from eventsite.accounts.roles import Role, has_role


@dataclass(frozen=True)
class Line:
    who: str
    at: datetime
    what: str
    comment: str


@dataclass(frozen=True)
class Labels:
    shown: list[Label]
    hidden: int
    can_undo: bool


def labels(event: Event, user: User) -> Labels:
    shown = list(visible_labels(user).filter(event=event).select_related("user").order_by("id"))
    return Labels(shown, event.labels.count() - len(shown), bool(undoable(event, user.id)))


def lines(event: Event, user: User) -> list[Line]:
    """Return its history, and that of events that merged into it, newest first."""
    own = set(
        Label.objects.filter(user=user).filter(_family(event)).values_list("event", flat=True)
    )
    sees_all = not has_role(user, Role.ANNOTATOR)
    return [
        Line(
            action.user.username,
            action.at,
            _what(action, is_shown=sees_all or action.user == user or action.event_id in own),
            str(action.after) if action.kind == Action.Kind.COMMENT else "",
        )
        for action in Action.objects.filter(_family(event)).select_related("user").order_by("-id")
    ]


def _family(event: Event) -> Q:
    return Q(event__in=[event.id, *event.merged.values_list("id", flat=True)])


def _what(action: Action, *, is_shown: bool) -> str:
    after: Any = action.after
    match action.kind, after:
        case Action.Kind.COMMENT, _text:
            return _("commented")
        case Action.Kind.STATE, state:
            return _("set the state: %(state)s") % {"state": Triage.State(state).label}
        case Action.Kind.OWNER, None:
            return _("left it without an owner")
        case Action.Kind.OWNER, owner:
            return _("made %(owner)s the owner") % {"owner": owner}
        case Action.Kind.LABEL, None:
            return _("took a label back")
        case Action.Kind.LABEL, answers if is_shown:
            return _("labelled it: %(verdict)s") % {
                "verdict": Label.Verdict(answers["verdict"]).label
            }
        case Action.Kind.LABEL, _answers:
            return _("labelled it")
    return str(action.after)
