"""The paper's evaluation, on the team's own labels."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import QuerySet

from detection.core.alarms.ears_alarms import is_event
from detection.core.method import Method
from detection.models import Action, Day, Event, Label
from eventsite.lab import agreement
from eventsite.lab.sweep import MU_MAX_STEPS, Outcome, best, outcome
from eventsite.lab.trials import current_trials
from eventsite.models import Unblinding


@dataclass(frozen=True)
class _Listing:
    """The stored alarms, by id, that one value of the threshold lists, and those that it raises."""

    value: float
    event_count: int
    listed: set[int]
    raised: set[int]


@dataclass(frozen=True)
class Setting:
    """What one value of the threshold would give."""

    value: float
    outcome: Outcome
    events_a_day: float
    is_current: bool
    is_best: bool


class TeamEvaluation:
    def __init__(self, method: Method, labels: QuerySet[Label] | None = None) -> None:
        """Evaluate on these labels, or on all."""
        labels = Label.objects.all() if labels is None else labels
        self.method = method
        self.threshold_name = "false_events_per_month" if method.is_best else "min_mu_max"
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
    def judged(self) -> dict[int, bool]:
        """Whether each keyword alarm that some threshold raises is real, by most of its annotators.

        Labels stay with their own alarm here, since a threshold can merge alarms or part them.
        """
        own = _sure({(label.event_id, label.user.username): label.verdict for label in self.labels})
        raised = {pk for listing in self._listings for pk in listing.raised}
        majorities = {pk: agreement.majority(by.values()) for pk, by in own.items() if pk in raised}
        return {pk: is_real for pk, is_real in majorities.items() if is_real is not None}

    @property
    def awaits_trials(self) -> bool:
        return bool(self.labels) and not self._listings

    @cached_property
    def settings(self) -> list[Setting]:
        """From the most lenient to the strictest."""
        current = getattr(self.method, self.threshold_name)
        outcomes = [outcome(each.value, self.judged, each.listed) for each in self._listings]
        days, winner = Day.objects.count() or 1, best(outcomes, current)
        return [
            Setting(
                listing.value,
                result,
                events_a_day=listing.event_count / days,
                is_current=listing.value == current,
                is_best=result is winner,
            )
            for listing, result in zip(self._listings, outcomes, strict=True)
        ]

    @cached_property
    def _listings(self) -> list[_Listing]:
        if not self.method.is_best:
            return _by_the_papers_rule(self.method)
        return [
            _Listing(t.false_events_per_month, t.event_count, set(t.listed_ids), set(t.raised_ids))
            for t in current_trials(self.method)
        ]


def _by_the_papers_rule(method: Method) -> list[_Listing]:
    """EARS raises the same alarms at any threshold, so the rule is simply applied to them."""
    alarms = Event.objects.of_keywords().alarms()
    rows = list(alarms.values_list("id", "severity", "posts_per_author"))
    overruled = alarms.exclude(set_aside="").filter(overrule__isnull=False)
    forced = set(overruled.values_list("id", flat=True))
    successors = dict(Event.objects.filter(merged_into__in=alarms).values_list("id", "merged_into"))
    raised = {*(pk for pk, *_ in rows), *successors}
    listings = []
    for value in sorted({method.min_mu_max, *MU_MAX_STEPS}):
        rule = replace(method, min_mu_max=value)
        events = forced | {pk for pk, mu_max, ratio in rows if is_event(mu_max, ratio, rule)}
        merged = {pk for pk, successor in successors.items() if successor in events}
        listings.append(_Listing(value, len(events), events | merged, raised))
    return listings


def stands_for(label: Label) -> int:
    return label.event.merged_into_id or label.event_id


def _sure(verdicts: dict[tuple[int, str], str]) -> dict[int, dict[str, bool]]:
    by_event: dict[int, dict[str, bool]] = defaultdict(dict)
    for (event_id, name), verdict in verdicts.items():
        if verdict != Label.Verdict.UNSURE:
            by_event[event_id][name] = verdict == Label.Verdict.EVENT
    return by_event
