"""What the team had done about a story by the end of a briefing's period. Labels are never read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from detection.models import Action, Triage
from eventsite.briefing.period import Period


@dataclass(frozen=True)
class Team:
    state: Triage.State
    is_state_new: bool  # Whether it was set in the period.
    owner: str | None
    comments: list[Action]  # Newest first.


def actions_by_event(event_ids: Sequence[int], period: Period) -> dict[int, list[Action]]:
    """Return them oldest first. An event also has the comments on those that merged into it."""
    kinds = Action.Kind
    own = Q(event__in=event_ids, kind__in=[kinds.STATE, kinds.OWNER, kinds.COMMENT])
    inherited = Q(event__merged_into__in=event_ids, kind=kinds.COMMENT)
    actions = Action.objects.filter(own | inherited, at__lt=period.stop).select_related("user")
    found: dict[int, list[Action]] = defaultdict(list)
    for action in actions.annotate(holder=Coalesce("event__merged_into", F("event"))).order_by(
        "id"
    ):
        found[action.holder].append(action)
    return found


def team_of(histories: Sequence[list[Action]], period: Period) -> Team:
    """`histories` has each event's actions, the strongest event first.

    A story is escalated if any of its events is. Otherwise its state is its strongest event's.
    """
    states = [_latest(history, Action.Kind.STATE) for history in histories]
    escalations = [each for each in states if each and each.after == Triage.State.ESCALATED]
    state = max(escalations, key=lambda action: action.at, default=states[0])
    owners = (_latest(history, Action.Kind.OWNER) for history in histories)
    comments = (a for history in histories for a in history if a.kind == Action.Kind.COMMENT)
    return Team(
        Triage.State(str(state.after)) if state else Triage.State.NEW,
        is_state_new=state is not None and state.at >= period.start,
        owner=next((each.after for each in owners if each and each.after), None),
        comments=sorted(comments, key=lambda action: (action.at, action.id), reverse=True),
    )


def _latest(history: list[Action], kind: Action.Kind) -> Action | None:
    return next((action for action in reversed(history) if action.kind == kind), None)
