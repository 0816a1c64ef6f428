"""How well the team agrees, how good the summaries are, and what each threshold would give."""

from django.db.models import TextChoices
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from detection.models import Event, Label
from eventsite.accounts.blindness import reveal_labels, visible_labels
from eventsite.accounts.roles import Role, has_role, person
from eventsite.events.thresholds import current_method
from eventsite.lab.team_evaluation import TeamEvaluation
from eventsite.lab.trials import ask_for_trials

LISTED = 20
# An admin chooses the threshold, so sweeps hidden labels too, if they are of this many alarms.
ENOUGH_TO_HIDE_ONE = 5


@require_safe
def evaluation(request: HttpRequest) -> HttpResponse:
    """The figures are of the labels that the person may see, since even a tally gives one away."""
    user, method = person(request), current_method()
    is_admin = has_role(user, Role.ADMIN)
    labels = (reveal_labels if is_admin and "everyone" in request.GET else visible_labels)(user)
    team, hidden = TeamEvaluation(method, labels), Label.objects.exclude(id__in=labels)
    hidden_alarms = hidden.values("event").distinct().count()
    sweeps_all = is_admin and hidden_alarms >= ENOUGH_TO_HIDE_ONE
    swept = TeamEvaluation(method) if sweeps_all else team
    missed = [
        [pk for pk in setting.outcome.missed if pk in team.verdicts][:LISTED]
        for setting in swept.settings
    ]
    named = Event.objects.select_related("group", "area", "summary").defer("area__shape")
    events = named.in_bulk({*team.disagreements[:LISTED], *(pk for ids in missed for pk in ids)})
    context = {
        "team": team,
        "swept": swept,
        "hidden_alarms": hidden_alarms,
        "trials_job": ask_for_trials(user) if swept.awaits_trials else None,
        "labelled": len({label.event_id for label in team.labels}),
        "disagreements": [(events[pk], team.verdicts[pk]) for pk in team.disagreements[:LISTED]],
        "fit": _shares(team, "posts_fit", Label.Fit),
        "better": _shares(team, "better_posts", Label.Better),
        "reasons": _shares(team, "reason", Label.Reason),
        "settings": [
            (setting, [events[pk] for pk in ids])
            for setting, ids in zip(swept.settings, missed, strict=True)
        ],
    }
    return render(request, "evaluation/page.html", context)


def _shares(
    team: TeamEvaluation, question: str, answers: type[TextChoices]
) -> list[tuple[object, int, int]]:
    """Return each answer's name, how often it was given, and out of how many."""
    tally = team.tally(question)
    return [(answer.label, tally[answer], tally.total()) for answer in answers if tally]
