"""The paper's evaluation, on the team's own labels."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from detection.core.calibrated.watch import WEAK_TIMES
from detection.core.method import Method
from detection.models import Action, Day, Event, Label
from eventsite.lab import agreement
from eventsite.lab.sweep import MU_MAX_STEPS, Judged, Outcome, best, sweep
from eventsite.models import Unblinding

FALSE_EVENT_STEPS = (10, 5, 2, 1, 0.5, 0.2, 0.1, 0.01, 0.001)
# Such an alarm only repeats another, so no threshold catches or misses it.
_REPEATS = (Event.SetAside.LOCAL, Event.SetAside.NATIONWIDE)


@dataclass(frozen=True)
class Setting:
    """What one value of the threshold would give."""

    value: float
    outcome: Outcome
    events_a_day: float
    is_floor: bool  # The weakest alarms that it would raise are not stored.
    is_current: bool
    is_best: bool


class TeamEvaluation:
    def __init__(self, method: Method, labels: QuerySet[Label] | None = None) -> None:
        """Evaluate on these labels, or on all."""
        labels = Label.objects.all() if labels is None else labels
        self.method = method
        self.threshold_name = "false_events_per_month" if method.is_best else "min_mu_max"
        # Fewer false events is stricter, so that figure is swept with its sign changed.
        self._sign = -1 if method.is_best else 1
        self.labels = list(labels.select_related("user", "event").order_by("id"))

    @cached_property
    def verdicts(self) -> dict[int, dict[str, bool]]:
        """For each alarm, who says that it is an event or that it is not.

        A label passes to the alarm that its own merged into, unless the person labelled that too.
        """
        in_order = sorted(self.labels, key=lambda label: label.event.merged_into_id is None)
        return _sure(
            {(stands_for(label), label.user.username): label.verdict for label in in_order}
        )

    @cached_property
    def pairs(self) -> list[agreement.Pair]:
        """Agreement is of blind verdicts alone."""
        actions = Action.objects.filter(kind=Action.Kind.LABEL).order_by("id")
        rows = actions.values_list("id", "event", "user__username", "after__verdict")
        changes = [agreement.Change(*row) for row in rows]
        unblindings = defaultdict(list)
        for name, at in Unblinding.objects.values_list("user__username", "last_action_id"):
            unblindings[name].append(at)
        blind = agreement.blind_verdicts(changes, unblindings)
        shown = {label.event_id for label in self.labels}
        return agreement.pairs(by for pk, by in _sure(blind).items() if pk in shown)

    @cached_property
    def disagreements(self) -> list[int]:
        """The alarms on which people differ, those that are evenly split first."""
        split = [pk for pk, by in self.verdicts.items() if len(set(by.values())) > 1]
        return sorted(
            split, key=lambda pk: agreement.majority(self.verdicts[pk].values()) is not None
        )

    def tally(self, answer: str) -> Counter[str]:
        return Counter(getattr(label, answer) for label in self.labels if getattr(label, answer))

    @cached_property
    def judged(self) -> list[Judged]:
        """The standing keyword alarms that most of their annotators agree on."""
        return [
            Judged(pk, self._figures[pk], is_real)
            for pk, by in self.verdicts.items()
            if pk in self._figures and (is_real := agreement.majority(by.values())) is not None
        ]

    @cached_property
    def settings(self) -> list[Setting]:
        """From the most lenient to the strictest."""
        current = getattr(self.method, self.threshold_name)
        steps = FALSE_EVENT_STEPS if self.method.is_best else MU_MAX_STEPS
        values = {current, *steps}
        outcomes = sweep(self.judged, sorted(self._sign * value for value in values))
        days, winner = Day.objects.count() or 1, best(outcomes, self._sign * current)
        return [
            Setting(
                self._sign * outcome.threshold,
                outcome,
                events_a_day=sum(f >= outcome.threshold for f in self._figures.values()) / days,
                is_floor=self.method.is_best and -outcome.threshold > WEAK_TIMES * current,
                is_current=self._sign * outcome.threshold == current,
                is_best=outcome is winner,
            )
            for outcome in outcomes
        ]

    @cached_property
    def _figures(self) -> dict[int, float]:
        """Each standing alarm's strength; minus infinity if another rule bars it."""
        counted = ~Q(standing=Event.Standing.WITHDRAWN)
        if self.method.is_best:
            # A strict setting withdraws weak alarms. What it misses must stay in sight.
            too_weak = WEAK_TIMES * self.method.false_events_per_month
            counted |= Q(
                false_events_per_month__gt=too_weak, merged_into=None, group__is_watched=True
            )
        alarms = Event.objects.of_keywords().filter(counted).exclude(set_aside__in=_REPEATS)
        figure = "false_events_per_month" if self.method.is_best else "mu_max"
        rows = alarms.values_list("id", figure, "set_aside", "posts_per_author")
        most = math.inf if self.method.is_best else self.method.max_posts_per_author
        return {
            pk: -math.inf if set_aside or (ratio or 0) > most else self._sign * value
            for pk, value, set_aside, ratio in rows
            if value is not None
        }


def stands_for(label: Label) -> int:
    return label.event.merged_into_id or label.event_id


def _sure(verdicts: dict[tuple[int, str], str]) -> dict[int, dict[str, bool]]:
    by_event: dict[int, dict[str, bool]] = defaultdict(dict)
    for (event_id, name), verdict in verdicts.items():
        if verdict != Label.Verdict.UNSURE:
            by_event[event_id][name] = verdict == Label.Verdict.EVENT
    return by_event
